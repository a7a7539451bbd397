"""Difference within range: the value, less that of another property, lies between two ends."""

from decimal import Decimal

from wikimend.constraints.measures import QuantityRange, measure, timestamp, years_between
from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site, lacking
from wikimend.wikibase.values import QuantityValue, TimeValue


class DifferenceWithinRange(Rule):
    name = "differenceWithinRange"
    skips_valueless = True
    other_property: str

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self._range = QuantityRange(parameters)
        self.other_property = parameters.other_property()
        self._year, self._second = parameters.settings.items["year"], parameters.settings.items["second"]

    def check(self, site: Site, reader: Reader) -> Outcome:
        # Only the other property's first value counts.
        other = next((snak for snak in site.beside(self.other_property) if snak.datavalue), None)
        if other is None:
            return None
        left, right = site.snak.datavalue, other.datavalue
        difference: tuple[Decimal, str] | None
        if isinstance(left, QuantityValue) and isinstance(right, QuantityValue):
            difference = self._range.units.subtract(measure(left.value), measure(right.value), reader)
        elif not (isinstance(left, TimeValue) and isinstance(right, TimeValue)):
            return Breach(f"{self.property_id} and {self.other_property} should both be dates or quantities.")
        elif self._range.in_years:
            difference = years_between(right.value, left.value), self._year
        else:
            difference = Decimal(timestamp(left.value) - timestamp(right.value)), self._second
        inside = None if difference is None else self._range.contains(difference, reader)
        if inside is None:
            return lacking("a unit's conversion")
        if inside:
            return None
        statements = site.entity.claims.get(self.other_property, ())
        rivals = (Site(site.entity, rival, other) for rival in statements if rival.mainsnak is other)
        message = f"{self.property_id} less {self.other_property} should be {self._range.text}."
        return Breach(message, next(rivals, None))
