"""Type: the subject belongs to one of the classes."""

from collections.abc import Iterator

from wikimend.constraints.classes import ClassRule, class_additions
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Outcome, Site, Support
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Context

_CONTEXTS: dict[Context, Support] = {"statement": "default", "qualifier": "on request", "reference": "never"}


class SubjectType(ClassRule):
    name = "type"
    contexts = _CONTEXTS

    def check(self, site: Site, reader: Reader) -> Outcome:
        return self.check_membership(site.entity, reader)

    @staticmethod
    def additions(case: Case) -> Iterator[Repair]:
        return class_additions(case, case.triples[0][0])
