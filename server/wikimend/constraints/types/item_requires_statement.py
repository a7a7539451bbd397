"""Item requires statement: the subject also has another property, perhaps with one of some values."""

from collections.abc import Iterator

from wikimend.constraints.parameters import Parameters, item_token, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import ELSEWHERE_TODO, Breach, Outcome, Rule, Site
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Entity


class ItemRequiresStatement(Rule):
    name = "itemRequiresStatement"
    contexts = ELSEWHERE_TODO
    other_property: str

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.other_property = parameters.other_property()
        self.items = parameters.items(required=False)
        self._demand = f"{self.other_property} = {listed(self.items)}" if self.items else self.other_property

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self.check_entity(site.entity)

    def check_entity(self, entity: Entity) -> Outcome:
        # Even a deprecated statement meets the requirement.
        for statement in entity.claims.get(self.other_property, ()):
            if not self.items or item_token(statement.mainsnak) in self.items:
                return None
        return Breach(f"{entity.id} should have a statement {self._demand}.")

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        subject, predicate = case.triples[0][0], case.constraint.other_predicate
        return (Repair(add=(subject, predicate, value)) for value in case.constraint.values if predicate)
