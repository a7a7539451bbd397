"""Inverse: the value points back to the subject with another property."""

from collections.abc import Iterator

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import ELSEWHERE_TODO, Breach, Outcome, Site, ValueEntityRule
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Entity


class Inverse(ValueEntityRule):
    name = "inverse"
    contexts = ELSEWHERE_TODO

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.other_property = self.read_other_property(parameters)

    def read_other_property(self, parameters: Parameters) -> str | None:
        return parameters.other_property()

    def check_value(self, site: Site, value: Entity, reader: Reader) -> Outcome:
        back, subject_id = self.other_property or self.property_id, site.entity.id
        # Even a deprecated statement meets the requirement.
        for statement in value.claims.get(back, ()):
            if statement.mainsnak.entity_id == subject_id:
                return None
        return Breach(f"{value.id} should have the statement {back} = {subject_id}.")

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        subject, predicate, value = case.triples[0]
        if back := predicate if case.constraint.type == "symmetric" else case.constraint.other_predicate:
            yield Repair(add=(value, back, subject))
