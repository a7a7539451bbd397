"""No bounds: a quantity is exact."""

from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site
from wikimend.wikibase.values import QuantityValue


class NoBounds(Rule):
    name = "noBounds"
    skips_deprecated = False
    yields_cases = False

    def check(self, site: Site, reader: Reader) -> Outcome:
        value = site.snak.datavalue
        if isinstance(value, QuantityValue) and value.value.upper_bound is not None:
            return Breach(f"The value of {self.property_id} should have no bounds.")
        return None
