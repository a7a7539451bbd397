"""Type: the subject belongs to one of the classes."""

from collections.abc import Iterator

from wikimend.constraints.classes import ClassRule, class_additions
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import ELSEWHERE_ON_REQUEST, Outcome, Site
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair


class SubjectType(ClassRule):
    name = "type"
    contexts = ELSEWHERE_ON_REQUEST

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self.check_membership(site.entity, reader)

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        return class_additions(case, case.triples[0][0])
