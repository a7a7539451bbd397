"""Value type: the value belongs to one of the classes."""

from collections.abc import Iterator

from wikimend.constraints.classes import ClassRule, class_additions
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Outcome, Site, ValueEntityRule
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Entity


class ValueType(ClassRule, ValueEntityRule):
    name = "valueType"

    def check_value(self, site: Site, value: Entity, reader: Reader) -> Outcome:
        return self.check_membership(value, reader)

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        return class_additions(case, case.triples[0][2])
