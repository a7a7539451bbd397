"""Value requires statement: the value has a property, perhaps with one of some values."""

from collections.abc import Iterator

from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import EVERYWHERE, Outcome, Site, ValueEntityRule
from wikimend.constraints.types.item_requires_statement import ItemRequiresStatement
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Entity


class ValueRequiresStatement(ValueEntityRule, ItemRequiresStatement):
    name = "valueRequiresStatement"
    contexts = EVERYWHERE

    def check_value(self, site: Site, value: Entity, reader: Reader) -> Outcome:
        return self.check_entity(value)

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        target, predicate = case.triples[0][2], case.constraint.other_predicate
        return (Repair(add=(target, predicate, value)) for value in case.constraint.values if predicate)
