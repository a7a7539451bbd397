"""`Miner`: turns each edit in an archive into the past repairs that it made."""

from collections import Counter

from msgspec import structs

from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import findings_of
from wikimend.constraints.settings import ConstraintSettings
from wikimend.repairs.case import Case
from wikimend.repairs.projection import triple_of
from wikimend.repairs.repair import PastRepair, Repair
from wikimend.repairs.terms import Triple, id_of
from wikimend.scanning.history.archive import Archive, PastEdit
from wikimend.scanning.history.attribution import EditAnalysis, Removal
from wikimend.scanning.history.changes import Change
from wikimend.scanning.history.past_wiki import PastWiki
from wikimend.wikibase.entities import Entity

_LACKED_IDS_KEPT = 10_000


class Miner:
    """Takes the edits in the order in which they were made."""

    def __init__(self, archive: Archive, wiki: PastWiki, settings: ConstraintSettings) -> None:
        self.checker = Checker(wiki, settings)
        self.reverted_edits = 0
        self.doubtful_edits = 0
        self.lacked: Counter[str] = Counter()  # Entities, by the number of doubtful edits that need them.
        self._archive = archive
        self._wiki = wiki

    def repairs_by(self, edit: PastEdit) -> list[PastRepair]:
        if edit.entity_id.startswith("P"):
            return []
        self._wiki.now = edit.id - 1
        self._wiki.lacked.clear()
        before, after = self._wiki.entity(edit.entity_id), self._archive.entity_at(edit.entity_id, edit.id)
        # An edit that undoes a merge starts from a redirect.
        if not (isinstance(before, Entity) and after and before.id == after.id):
            return []
        analysis = EditAnalysis(self._wiki, self.checker, before, after)
        self._wiki.recall(analysis.values_to_judge(), edit)
        removals = analysis.removals()
        while self._wiki.recall((each for removal in removals for each in _involved(removal)), edit):
            removals = analysis.removals()
        lasting = [removal for removal in removals if not _was_undone(removal, edit)]
        dated = [removal for removal in lasting if self._is_dated(removal)]
        self.reverted_edits += len(lasting) < len(removals)
        if analysis.is_doubtful or len(dated) < len(lasting):
            self._count_doubt()
        return self._past_repairs(dated, edit)

    def _is_dated(self, removal: Removal) -> bool:
        """Whether the violation's statements are known to have been there before the edit."""
        sites = filter(None, (removal.verdict.site, removal.verdict.rival))
        return not any(self._wiki.is_from_the_future(site.entity.id) for site in sites)

    def _count_doubt(self) -> None:
        self.doubtful_edits += 1
        for entity_id in sorted(self._wiki.lacked):
            if entity_id in self.lacked or len(self.lacked) < _LACKED_IDS_KEPT:
                self.lacked[entity_id] += 1

    def _past_repairs(self, removals: list[Removal], edit: PastEdit) -> list[PastRepair]:
        by_violation = {
            (each.verdict.statement.id, each.verdict.definition.constraint): each for each in removals
        }
        repairs = []
        for finding in findings_of(self.checker, [removal.verdict for removal in removals]):
            removal = by_violation[finding.statement_ids[0], finding.case.constraint]
            repair = Repair(self._triple(edit, removal.added), self._triple(edit, removal.deleted))
            repairs.append(PastRepair(self._without_hindsight(finding.case), repair, edit.id))
        return repairs

    def _triple(self, edit: PastEdit, change: Change | None) -> Triple | None:
        if change is None:
            return None
        self.checker.definitions([change.property_id])  # Reads its datatype, which revisions lack.
        return triple_of(edit.entity_id, change.statement, self.checker.datatypes)

    def _without_hindsight(self, case: Case) -> Case:
        known = {
            term: description
            for term, description in case.entities.items()
            if not self._wiki.is_from_the_future(id_of(term) or "")
        }
        return structs.replace(case, entities=known)


def _involved(removal: Removal) -> list[str]:
    sites = filter(None, (removal.verdict.site, removal.verdict.rival))
    return [entity_id for site in sites for entity_id in (site.entity.id, site.snak.entity_id) if entity_id]


def _was_undone(removal: Removal, edit: PastEdit) -> bool:
    return any(change.fact in edit.undone for change in (removal.added, removal.deleted) if change)
