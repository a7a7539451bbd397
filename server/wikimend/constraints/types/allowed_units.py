"""Allowed units: a quantity has one of the units, or one that converts to it."""

from wikimend.constraints.measures import Units, unit_of
from wikimend.constraints.parameters import Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site, lacking
from wikimend.wikibase.values import NO_UNIT, QuantityValue


class AllowedUnits(Rule):
    name = "allowedUnits"
    skips_deprecated = False
    yields_cases = False

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.items = parameters.items()
        if "somevalue" in self.items:
            raise parameters.error("item", "must be a unit or 'no value'")
        self._units = Units(parameters)
        self._allowed = [NO_UNIT if item == "novalue" else item for item in self.items]
        names = listed("none" if item == "novalue" else item for item in self.items)
        self._breach = Breach(f"The unit of {self.property_id} should be {names}.")

    def check(self, site: Site, reader: Reader) -> Outcome:
        value = site.snak.datavalue
        if value is None:
            return None
        if not isinstance(value, QuantityValue):
            return Breach(f"This constraint needs {self.property_id} to have a quantity as its value.")
        unit = unit_of(value.value)
        if unit in self._allowed:
            return None
        convertible = [allowed for allowed in self._allowed if allowed != NO_UNIT]
        if unit == NO_UNIT or not convertible:
            return self._breach
        own, *others = [self._units.standard(each, reader) for each in (unit, *convertible)]
        if own and any(other and other[1] == own[1] for other in others):
            return None
        return self._breach if own and all(others) else lacking("a unit's conversion")
