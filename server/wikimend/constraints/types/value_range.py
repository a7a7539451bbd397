"""Range: a quantity or date lies between two ends."""

from wikimend.constraints.measures import QuantityRange, TimeRange, measure
from wikimend.constraints.parameters import ParameterError, Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site, lacking
from wikimend.wikibase.values import QuantityValue, TimeValue

_NOT_MEASURABLE = "A range needs a property whose values are quantities or dates."


class Range(Rule):
    name = "range"
    skips_valueless = True

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self._parameters = parameters
        self._ranges: dict[bool, QuantityRange | TimeRange] = {}

    def late_problems(self) -> list[str]:
        if self._parameters.datatype not in ("time", "quantity"):
            return [_NOT_MEASURABLE]
        try:
            self._range(of_times=self._parameters.datatype == "time")
        except ParameterError as error:
            return [str(error)]
        return []

    def check(self, site: Site, reader: Reader) -> Outcome:
        # The type of the value decides which pair of parameters applies.
        value = site.snak.datavalue
        allowed = self._range(of_times=isinstance(value, TimeValue))
        if isinstance(value, TimeValue) and isinstance(allowed, TimeRange):
            inside: bool | None = allowed.contains(value.value)
        elif isinstance(value, QuantityValue) and isinstance(allowed, QuantityRange):
            inside = allowed.contains(measure(value.value), reader)
        else:
            raise ParameterError(_NOT_MEASURABLE)
        if inside is None:
            return lacking("a unit's conversion")
        return None if inside else Breach(f"The value of {self.property_id} should be {allowed.text}.")

    def _range(self, *, of_times: bool) -> QuantityRange | TimeRange:
        if of_times not in self._ranges:
            self._ranges[of_times] = (TimeRange if of_times else QuantityRange)(self._parameters)
        return self._ranges[of_times]
