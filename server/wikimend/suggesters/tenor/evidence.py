"""The reasons shown with a suggestion. Their words are in `frontend/messages/tenor/`."""

import numpy as np

from wikimend.repairs.suggestion import Evidence
from wikimend.suggesters.tenor.candidates import Candidate, Slate
from wikimend.suggesters.tenor.clues import LEVELS
from wikimend.suggesters.tenor.memory import Memory
from wikimend.suggesters.tenor.recall import SUPPORT
from wikimend.suggesters.tenor.rivalry import MERITS, advantages, contenders
from wikimend.suggesters.tenor.templates import COPY, LABEL, REWRITE, roles_of
from wikimend.suggesters.tenor.view import View

_CONSTRAINT, _VALUE, _FOCUS = map(LEVELS.index, ("constraint", "value", "focus"))
_LORE = SUPPORT.index("lore_sure")
_NEAREST_SHOWN = 3
_NEAREST_CONSIDERED = 10


class Reasons:
    """The evidence for the candidates of one slate."""

    def __init__(self, memory: Memory, slate: Slate) -> None:
        self._memory, self._slate = memory, slate
        neighbours = slate.recall.neighbours
        self._neighbour_starts = np.searchsorted(neighbours.cases, np.arange(len(slate.starts))).tolist()
        self._witnesses = np.rint(np.expm1(slate.case_features[:, : len(LEVELS)])).astype(int).tolist()

    def has_history(self, case: int) -> bool:
        return bool(self._witnesses[case][_CONSTRAINT])

    def votes(self, case: int, place: int) -> tuple[float, int]:
        """How many incidents of the case's constraint were repaired in this way, and how many there were."""
        return float(np.expm1(self._slate.candidate_features[place, _CONSTRAINT])), self._witnesses[case][
            _CONSTRAINT
        ]

    def for_candidate(self, view: View, case: int, place: int) -> list[Evidence]:
        candidate, features = self._slate.candidates[place], self._slate.candidate_features[place]
        templates = self._slate.recall.templates[candidate.rows].tolist()
        votes, witnesses = np.rint(np.expm1(features[: len(LEVELS)])).tolist(), self._witnesses[case]
        found = []
        if votes[_CONSTRAINT]:
            found.append(Evidence("tenor-past-fixes", (int(votes[_CONSTRAINT]), witnesses[_CONSTRAINT])))
        if votes[_VALUE] and witnesses[_VALUE] < witnesses[_CONSTRAINT]:
            found.append(
                Evidence("tenor-same-value", (int(votes[_VALUE]), witnesses[_VALUE], view.triples[0][2]))
            )
        elif votes[_FOCUS]:
            found.append(Evidence("tenor-same-entity", (int(votes[_FOCUS]), witnesses[_FOCUS], view.focus)))
        if revision_ids := self._nearest(case, set(templates)):
            found.append(Evidence("tenor-nearest", (len(revision_ids),), revision_ids))
        found += self._origin(view, templates)
        if candidate.repair.add and features[_LORE] >= 0.5:
            found.append(Evidence("tenor-similar-entities", (view.focus, *candidate.repair.add[1:])))
        found += _comparison(view, candidate)
        if candidate.guess:
            found.append(candidate.guess.evidence)
        return found or [Evidence("tenor-other-constraints" if any(votes) else "tenor-faint-likeness")]

    def _nearest(self, case: int, templates: set[int]) -> tuple[int, ...]:
        memory = self._memory
        start, end = self._neighbour_starts[case : case + 2]
        found = []
        for precedent in self._slate.recall.neighbours.precedents[start:end][:_NEAREST_CONSIDERED].tolist():
            first, last = memory.explanation_starts[precedent : precedent + 2].tolist()
            if not templates.isdisjoint(memory.explanations[first:last].tolist()):
                found.append(int(memory.revision_ids[precedent]))
                if len(found) == _NEAREST_SHOWN:
                    break
        return tuple(found)

    def _origin(self, view: View, templates: list[int]) -> list[Evidence]:
        for template in templates:
            kind, *arguments = self._memory.templates[template].split("\t")[2].split(" ", 2)
            if kind == COPY:
                return [Evidence("tenor-copied", (arguments[1], roles_of(view)[arguments[0]]))]
            if kind == LABEL:
                return [Evidence("tenor-from-label", (roles_of(view)[arguments[0]],))]
            if kind == REWRITE:
                return [Evidence("tenor-rewritten", (view.triples[0][2],))]
        return []


def _comparison(view: View, candidate: Candidate) -> list[Evidence]:
    """What speaks for the triple that is kept."""
    if not view.rival or candidate.repair.delete is None or view.triples[0][1] != view.triples[1][1]:
        return []
    kept = 1 - view.triples.index(candidate.repair.delete)
    winner, loser = contenders(view)[kept], contenders(view)[1 - kept]
    ahead = {merit for merit, lead in zip(MERITS, advantages(view), strict=True) if lead * (1 - 2 * kept) > 0}
    found = []
    if "on_page" in ahead:
        found.append(Evidence("tenor-page-agrees", (winner, loser)))
    if "linked_back" in ahead:
        found.append(Evidence("tenor-linked-back", (winner, loser)))
    if "facts" in ahead and loser in view.case.entities:
        found.append(Evidence("tenor-better-described", (winner, loser)))
    return found
