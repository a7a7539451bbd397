"""Mines one constraint's rules, from the simple to the specific.

The search runs over rule bodies, so one pass over a body's rows refines the rules of every repair at once.
A refinement is kept if it passes the paper's pruning and is the best one for some past repair.
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from wikimend.repairs.repair import PastRepair, Repair, generalise
from wikimend.repairs.terms import Term
from wikimend.suggesters.corhist.rules import IS, Pattern, Rule, patterns_of, visible_part
from wikimend.suggesters.ragged import Ragged

MIN_GAIN = 0.05
# Bodies refined further per level. Trying all of them would take time exponential in the depth.
_BEAM = 16

Rows = NDArray[np.int64]


@dataclass(frozen=True)
class _Body:
    patterns: tuple[int, ...]
    rows: Rows
    to_beat: NDArray[np.float64]  # Per row, the best confidence so far of a rule for that row's repair.


@dataclass(frozen=True)
class _Refinement:
    body: _Body
    pattern: int
    promise: int


class ConstraintHistory:
    """The past repairs of one constraint, as numbers. A *link* is a pattern together with a repair."""

    def __init__(
        self, constraint: Term, repairs: Iterable[PastRepair], incidents: NDArray[np.int32], plus: bool
    ) -> None:
        self._constraint, self._incidents = constraint, incidents.astype(np.int64)
        self._max_context = 3 if plus else 1
        pattern_numbers: defaultdict[Pattern, int] = defaultdict(count().__next__)
        template_numbers: defaultdict[Repair, int] = defaultdict(count().__next__)
        entries, ends, row_templates = array("i"), array("q", [0]), array("q")
        for past in repairs:
            case = visible_part(past.case, plus)
            entries.extend(set(map(pattern_numbers.__getitem__, patterns_of(case))))
            ends.append(len(entries))
            row_templates.append(template_numbers[generalise(past.repair, case)])
        self._patterns, self._templates = list(pattern_numbers), list(template_numbers)
        self._is_context = np.array([pattern[1] != IS for pattern in self._patterns])
        self._row_templates = np.asarray(row_templates)
        self._row_patterns = Ragged(np.asarray(entries), np.asarray(ends))
        codes = self._row_patterns.values * np.int64(len(self._templates)) + np.repeat(
            row_templates, np.diff(ends)
        )
        links, row_links = np.unique(codes, return_inverse=True)
        self._link_patterns, self._link_templates = np.divmod(links, len(self._templates))
        self._row_links = Ragged(row_links, self._row_patterns.offsets)

    def patterns_of(self, row: int) -> set[Pattern]:
        start, end = self._row_patterns.offsets[row : row + 2]
        return set(map(self._patterns.__getitem__, self._row_patterns.values[start:end].tolist()))

    def template_of(self, row: int) -> Repair:
        return self._templates[int(self._row_templates[row])]

    def mine(self, rows: Rows, min_support: int) -> list[Rule]:
        templates = self._row_templates[rows]
        supports = np.bincount(templates)
        frequent = np.flatnonzero(supports >= min_support)
        if not len(frequent):
            return []
        incidents = _distinct_per_group(templates, self._incidents[rows])
        rules = [
            Rule(
                self._constraint,
                (),
                self._templates[number],
                len(rows),
                int(supports[number]),
                int(incidents[number]),
            )
            for number in frequent
        ]
        bodies = [_Body((), rows, supports[templates] / len(rows))]
        while bodies:
            refinements = [found for body in bodies for found in self._refine(body, min_support, rules)]
            bodies = list(self._most_promising(refinements))
        # The same patterns can be reached in several orders.
        return list({(frozenset(rule.when), rule.then): rule for rule in rules}.values())

    def _refine(self, body: _Body, min_support: int, rules: list[Rule]) -> Iterator[_Refinement]:
        """Add the body's good refinements to `rules`, and yield those that could be refined again."""
        if body.to_beat.min() > 1 - MIN_GAIN:
            return
        links, owners = self._row_links.take(body.rows)
        supports = np.bincount(links, minlength=len(self._link_patterns))
        matches = np.bincount(self._link_patterns, supports)[self._link_patterns].astype(np.int64)
        allowed = supports >= min_support
        if self._is_context[list(body.patterns)].sum() == self._max_context:
            allowed &= ~self._is_context[self._link_patterns]
        confidences = np.where(allowed, supports / np.maximum(matches, 1), 0)
        good = confidences[links] >= body.to_beat[owners] + MIN_GAIN - 1e-9
        links, owners = links[good], owners[good]
        if not len(links):
            return
        # Among equals, wide support wins, and then a fixed value over a pattern that happens to go with it.
        merits = supports / (matches + 1) + 1e-9 * ~self._is_context[self._link_patterns]
        kept = np.zeros(len(supports), bool)
        kept[_best_per_owner(links, owners, merits)] = True
        chosen = kept[links]
        incidents = _distinct_per_group(links[chosen], self._incidents[body.rows[owners[chosen]]])
        when = tuple(self._patterns[number] for number in body.patterns)
        promises: defaultdict[int, int] = defaultdict(int)
        for link in np.flatnonzero(kept).tolist():
            pattern, support, matched = (
                int(self._link_patterns[link]),
                int(supports[link]),
                int(matches[link]),
            )
            template = self._templates[self._link_templates[link]]
            rules.append(
                Rule(
                    self._constraint,
                    (*when, self._patterns[pattern]),
                    template,
                    matched,
                    support,
                    int(incidents[link]),
                )
            )
            if support / matched <= 1 - MIN_GAIN:
                promises[pattern] += min(support, matched - support)
        yield from (_Refinement(body, pattern, promise) for pattern, promise in promises.items())

    def _most_promising(self, refinements: list[_Refinement]) -> Iterator[_Body]:
        seen = set()
        for refinement in sorted(refinements, key=lambda refinement: -refinement.promise)[:_BEAM]:
            parent = refinement.body
            patterns, owners = self._row_patterns.take(parent.rows)
            matched = owners[patterns == refinement.pattern]
            rows = parent.rows[matched]
            if rows.tobytes() not in seen:
                seen.add(rows.tobytes())
                templates = self._row_templates[rows]
                to_beat = np.maximum(parent.to_beat[matched], np.bincount(templates)[templates] / len(rows))
                yield _Body((*parent.patterns, refinement.pattern), rows, to_beat)


def _best_per_owner(links: Rows, owners: Rows, merits: NDArray[np.float64]) -> Rows:
    """Each owner's link of highest merit, and of lowest number among those. Owners are in order."""
    starts = np.flatnonzero(np.diff(owners, prepend=-1))
    scores = merits[links]
    best = np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(owners)))
    return np.minimum.reduceat(np.where(scores == best, links, len(merits)), starts)


def _distinct_per_group(groups: Rows, values: Rows) -> Rows:
    span = values.max() + 1
    return np.bincount(np.unique(groups * span + values) // span)
