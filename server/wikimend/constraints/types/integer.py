"""Integer: a quantity and its bounds are whole numbers."""

from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site
from wikimend.wikibase.values import QuantityValue


class Integer(Rule):
    name = "integer"
    skips_deprecated = False

    def check(self, site: Site, reader: Reader) -> Outcome:
        if isinstance(value := site.snak.datavalue, QuantityValue):
            numbers = (value.value.amount, value.value.lower_bound, value.value.upper_bound)
            if any(number and number.partition(".")[2].strip("0") for number in numbers):
                return Breach(f"The value of {self.property_id} and its bounds should be whole numbers.")
        return None
