"""Contemporary: the subject and the value existed at the same time."""

from collections.abc import Collection, Sequence
from math import inf

from wikimend.constraints.measures import timestamp
from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import STATEMENTS_ONLY, Breach, Outcome, Site, ValueEntityRule
from wikimend.wikibase.entities import Entity
from wikimend.wikibase.values import TimeValue


class Contemporary(ValueEntityRule):
    name = "contemporary"
    contexts = STATEMENTS_ONLY

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self._starts = parameters.settings.start_properties
        self._ends = parameters.settings.end_properties

    def other_properties_read(self) -> Collection[str]:
        return (*self._starts, *self._ends)

    def check_value(self, site: Site, value: Entity, reader: Reader) -> Outcome:
        (subject_start, subject_end), (value_start, value_end) = self._span(site.entity), self._span(value)
        # An entity that ends before it starts has a different fault.
        if subject_start > subject_end or value_start > value_end:
            return None
        if subject_end < value_start:
            return Breach(f"{site.entity.id} ended before {value.id} began.")
        if value_end < subject_start:
            return Breach(f"{value.id} ended before {site.entity.id} began.")
        return None

    def _span(self, entity: Entity) -> tuple[float, float]:
        return min(_times(entity, self._starts), default=-inf), max(_times(entity, self._ends), default=inf)


def _times(entity: Entity, property_ids: Sequence[str]) -> list[int]:
    """Empty if any of them is unknown or has no value, which leaves that end open."""
    values = [
        statement.mainsnak.datavalue
        for property_id in property_ids
        for statement in entity.claims.get(property_id, ())
        if statement.rank != "deprecated"
    ]
    times = [timestamp(value.value) for value in values if isinstance(value, TimeValue)]
    return times if len(times) == len(values) else []
