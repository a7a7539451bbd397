"""Tenor as a `Suggester`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from wikimend.batching import batched
from wikimend.errors import WikimendError
from wikimend.repairs.case import Case
from wikimend.repairs.suggestion import Evidence, Suggestion
from wikimend.suggesters.runtime import Graph
from wikimend.suggesters.tenor.candidates import CANDIDATE_FEATURES, CASE_FEATURES, Slate, draw_up
from wikimend.suggesters.tenor.definition import LAST_RESORT
from wikimend.suggesters.tenor.evidence import Reasons
from wikimend.suggesters.tenor.memory import Memory
from wikimend.suggesters.tenor.ranker import RANKER_FILE, SETTINGS_FILE, Settings, ranker_inputs
from wikimend.suggesters.tenor.recall import query_of
from wikimend.suggesters.tenor.view import view_of

MAX_SUGGESTIONS = 3
UNSURE = 0.6  # The most that is claimed for a type without enough history.
_MIN_GUESS = 0.2
_MIN_ALTERNATIVE = 0.02
_PRIOR_WEIGHT = 2  # The definition counts as this many incidents.
_BATCH = 128


class Tenor:
    def __init__(self, folder: Path) -> None:
        self._settings = msgspec.json.decode((folder / SETTINGS_FILE).read_bytes(), type=Settings)
        if self._settings.features != [*CANDIDATE_FEATURES, *CASE_FEATURES]:
            raise WikimendError(f"{folder} is from another version of wikimend. Train the model again.")
        self._memory = Memory.load(folder)
        self._ranker = Graph(folder / RANKER_FILE) if self._settings.ranked_families else None

    def suggest(self, cases: Sequence[Case]) -> list[list[Suggestion]]:
        return [suggestions for batch in batched(cases, _BATCH) for suggestions in self._suggest(batch)]

    def _suggest(self, cases: list[Case]) -> Iterator[list[Suggestion]]:
        views = [view_of(case) for case in cases]
        slate = draw_up(self._memory, [query_of(view) for view in views])
        reasons = Reasons(self._memory, slate)
        ranked = self._rank(slate)
        starts = slate.starts.tolist()
        for number, view in enumerate(views):
            places = range(starts[number], starts[number + 1])
            calibrated = view.case.constraint.family in self._settings.ranked_families
            if calibrated:
                chances = dict(zip(places, ranked[number], strict=False))
            else:
                chances = {place: _rough_chance(slate, reasons, number, place) for place in places}
            best = sorted(places, key=chances.__getitem__, reverse=True)[:MAX_SUGGESTIONS]
            doubts = []
            if not reasons.has_history(number):
                doubts.append(Evidence("tenor-new-constraint"))
            elif not calibrated:
                doubts.append(Evidence("tenor-little-history"))
            # With no history to say otherwise, what the definition asks for is worth showing.
            guess = slate.candidates[best[0]].guess
            by_definition = doubts and guess and guess.prior > LAST_RESORT
            if (
                chances[best[0]] < (self._settings.cut_off if calibrated else _MIN_GUESS)
                and not by_definition
            ):
                best = []
            yield [
                Suggestion(
                    slate.candidates[place].repair,
                    chances[place],
                    (*doubts, *reasons.for_candidate(view, number, place)),
                    calibrated,
                )
                for place in best
                if place == best[0] or chances[place] >= _MIN_ALTERNATIVE
            ]

    def _rank(self, slate: Slate) -> list[list[float]]:
        if self._ranker is None:
            return []
        cases = np.arange(len(slate.case_features))
        inputs = ranker_inputs(slate.candidate_features, slate.case_features, slate.starts, cases)
        chances: list[list[float]] = self._ranker.run(inputs)[0].tolist()
        return chances


def _rough_chance(slate: Slate, reasons: Reasons, case: int, place: int) -> float:
    """The definition's own weight, moved by what few repairs the constraint has had."""
    guess = slate.candidates[place].guess
    votes, witnesses = reasons.votes(case, place)
    share = (votes + _PRIOR_WEIGHT * (guess.prior if guess else 0)) / (witnesses + _PRIOR_WEIGHT)
    return min(share, UNSURE)
