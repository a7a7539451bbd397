"""Comparing times and quantities as Wikidata's checker does."""

from calendar import isleap, leapdays
from decimal import Decimal
from time import time

from wikimend.constraints.parameters import ParameterError, Parameters
from wikimend.constraints.reader import Reader
from wikimend.wikibase.ids import entity_id_of_iri
from wikimend.wikibase.knowledge import Absent
from wikimend.wikibase.values import NO_UNIT, Quantity, QuantityValue, Time, TimeValue

_DAYS_BEFORE_MONTH = (0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334)
_DAY_SECONDS = 86_400


def timestamp(moment: Time) -> int:
    """Seconds since 1970. Precision and calendar are ignored, and there is no year 0."""
    year = moment.parts[0]
    year += year < 0
    days = 365 * (year - 1970) + leapdays(1970, year)
    return days * _DAY_SECONDS + _seconds_into_year(moment, isleap(year)) - 60 * moment.timezone


def years_between(earlier: Time, later: Time) -> Decimal:
    """Whole years, and a half for any part of one."""
    start, end = earlier.parts[0], later.parts[0]
    years = end - start - (start < 0 < end) + (end < 0 < start)
    rest = _seconds_into_year(later, leap=False) - _seconds_into_year(earlier, leap=False)
    return years + Decimal((rest > 0) - (rest < 0)) / 2


def _seconds_into_year(moment: Time, leap: bool) -> int:
    _, month, day, hour, minute, second = moment.parts
    days = _DAYS_BEFORE_MONTH[min(max(month, 1), 12) - 1] + (leap and month > 2) + max(day, 1) - 1
    return days * _DAY_SECONDS + 3600 * hour + 60 * minute + second


def unit_of(quantity: Quantity) -> str:
    """The unit's item id, or `NO_UNIT`."""
    return entity_id_of_iri(quantity.unit)


class Units:
    """Converts by the units' own "conversion to SI unit" statements."""

    def __init__(self, parameters: Parameters) -> None:
        self._conversion = parameters.settings.properties["unit_conversion"]

    def standard(self, unit: str, reader: Reader) -> tuple[Decimal, str] | None:
        """The factor and the unit that it leads to; `None` if the source lacks the unit."""
        entity = Absent.MISSING if unit == NO_UNIT else reader.outline(unit)
        if entity is Absent.UNKNOWN:
            return None
        for statement in () if isinstance(entity, Absent) else entity.best(self._conversion):
            if isinstance(value := statement.mainsnak.datavalue, QuantityValue):
                return Decimal(value.value.amount), unit_of(value.value)
        return Decimal(1), unit

    def subtract(
        self, left: tuple[Decimal, str], right: tuple[Decimal, str], reader: Reader
    ) -> tuple[Decimal, str] | None:
        """Each is an amount with its unit."""
        if left[1] == right[1]:
            return left[0] - right[0], left[1]
        first, second = self.standard(left[1], reader), self.standard(right[1], reader)
        if first is None or second is None:
            return None
        return left[0] * first[0] - right[0] * second[0], first[1]


class QuantityRange:
    def __init__(self, parameters: Parameters) -> None:
        self.units = Units(parameters)
        ends = [self._end(parameters, name) for name in ("minimum_value", "maximum_value")]
        if ends[0] == ends[1]:
            raise ParameterError("The minimum and the maximum must differ.")
        in_years = {unit_of(end) == parameters.settings.items["year"] for end in ends if end}
        if len(in_years) > 1:
            raise ParameterError("Either both ends of the range are in years, or neither is.")
        self.in_years = in_years.pop()
        self._ends = [(measure(end), sign) for end, sign in zip(ends, (-1, 1), strict=True) if end]
        self.text = range_text(*(end.amount.removeprefix("+") if end else None for end in ends))

    def contains(self, value: tuple[Decimal, str], reader: Reader) -> bool | None:
        """`None` if a unit is unknown."""
        known = True
        for end, sign in self._ends:
            # Zero is zero in every unit, which spares most ranges a look at the unit.
            excess = self.units.subtract(value, end, reader) if end[0] else value
            if excess is None:
                known = False
            elif excess[0] * sign > 0:
                return False
        return known or None

    @staticmethod
    def _end(parameters: Parameters, name: str) -> Quantity | None:
        snak = parameters.snak(name)
        if isinstance(snak.datavalue, QuantityValue):
            return snak.datavalue.value
        if snak.snaktype != "novalue":
            raise parameters.error(name, "must be a quantity or 'no value'")
        return None


class TimeRange:
    """An unknown value as an end means now."""

    def __init__(self, parameters: Parameters) -> None:
        snaks = [parameters.snak(name) for name in ("minimum_date", "maximum_date")]
        if (snaks[0].snaktype, snaks[0].datavalue) == (snaks[1].snaktype, snaks[1].datavalue):
            raise ParameterError("The minimum and the maximum must differ.")
        self._ends: list[tuple[int | None, int]] = []
        texts: list[str | None] = []
        for snak, sign in zip(snaks, (-1, 1), strict=True):
            if isinstance(snak.datavalue, TimeValue):
                self._ends.append((timestamp(snak.datavalue.value), sign))
                texts.append(snak.datavalue.value.time.removeprefix("+").partition("T")[0])
            elif snak.snaktype == "somevalue":
                self._ends.append((None, sign))
                texts.append("now")
            elif snak.snaktype == "novalue":
                texts.append(None)
            else:
                raise ParameterError("The ends of a range of dates must be dates.")
        self.text = range_text(*texts)

    def contains(self, moment: Time) -> bool:
        seconds = timestamp(moment)
        return all((seconds - (time() if end is None else end)) * sign <= 0 for end, sign in self._ends)


def measure(quantity: Quantity) -> tuple[Decimal, str]:
    return Decimal(quantity.amount), unit_of(quantity)


def range_text(minimum: str | None, maximum: str | None) -> str:
    if minimum and maximum:
        return f"between {minimum} and {maximum}"
    return f"at least {minimum}" if minimum else f"at most {maximum}"
