"""Asks, just before an edit, whether the violation is still there."""

from collections.abc import Collection, Mapping, Sequence

from wikimend.constraints.checker import VIOLATED, Checker
from wikimend.editing.choices import EditChoices
from wikimend.editing.planning import Draft, Stop, draft
from wikimend.repairs.finding import Finding
from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import id_of
from wikimend.settings import Settings
from wikimend.wikibase.entities import Entity, Snak
from wikimend.wikibase.knowledge import Absent, Holders, KnowledgeBase


class _AmongSubjects(KnowledgeBase):
    """A clash is between the case's own entities, so the query service, which may lag, is not asked."""

    def __init__(self, knowledge: KnowledgeBase, subject_ids: tuple[str, ...]) -> None:
        self._knowledge = knowledge
        self._holders = Holders(subject_ids, complete=True)

    def entities(self, ids: Collection[str]) -> Mapping[str, Entity | Absent]:
        return self._knowledge.entities(ids)

    def holders(self, snaks: Sequence[Snak]) -> list[Holders]:
        return [self._holders] * len(snaks)


def checked_draft(
    knowledge: KnowledgeBase, finding: Finding, repair: Repair, choices: EditChoices, settings: Settings
) -> Draft:
    """The edit to save now, or why there is none."""
    planned = draft(knowledge, finding, repair, choices, settings)
    if planned.stop in ("already-fixed", "unknown-entity"):
        return planned
    stop = _recheck(knowledge, finding, settings) or planned.objection(choices)
    return Draft(stop=stop) if stop else planned


def _recheck(knowledge: KnowledgeBase, finding: Finding, settings: Settings) -> Stop | None:
    subject_ids = tuple(id_of(subject) or "" for subject, _, _ in finding.case.triples)
    subject = knowledge.entity(subject_ids[0])
    statement = subject.statement(finding.statement_ids[0]) if isinstance(subject, Entity) else None
    if statement is None or not isinstance(subject, Entity):
        return "cannot-check"
    checker = Checker(_AmongSubjects(knowledge, subject_ids), settings.constraints)
    property_id = statement.mainsnak.property
    verdicts = checker.judge(
        (subject, statement, definition)
        for definition in checker.definitions([property_id])[property_id]
        if definition.constraint.id == finding.case.constraint.id
    )
    statuses = {verdict.status for verdict in verdicts}
    if statuses & VIOLATED:
        return None
    return "cannot-check" if "unknown" in statuses or checker.unknown_properties else "already-fixed"
