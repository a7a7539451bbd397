"""Multi-value: the property has several values."""

from wikimend.constraints.counting import CountingRule
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Site


class MultiValue(CountingRule):
    name = "multiValue"

    def check(self, site: Site, reader: Reader) -> Outcome:
        return None if self.count(site) > 1 else Breach(f"{self.property_id} should have several values.")
