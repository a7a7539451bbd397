"""Single value: the property has one value, unless separators tell its values apart."""

from wikimend.constraints.counting import CountingRule
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Outcome, Site


class SingleValue(CountingRule):
    name = "single"

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self.at_most_one(site, f"{self.property_id} should have only one value.")
