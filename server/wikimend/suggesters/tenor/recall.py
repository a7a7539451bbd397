"""What the memory says of a batch of cases: the templates that it brings up, and the support for each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from wikimend.suggesters.ragged import Ragged
from wikimend.suggesters.tenor.clues import KINDS, LEVELS, case_clues, entity_clues, level_keys, scoped
from wikimend.suggesters.tenor.memory import Memory
from wikimend.suggesters.tenor.tables import Floats, Integers, Table, best_of_each, ranks_in_runs, rarity
from wikimend.suggesters.tenor.view import View

MAX_TEMPLATES = 24
_SHORTLIST = 80
_NEIGHBOURS = 30
_LEVELS, _RULES, _LORE, _NEAREST = range(4)  # The sources of votes.
# The best clue, with three degrees of doubt about small counts; two weighted means of all clues; their
# naive Bayes odds; and the best clue of each kind.
_CLUE_VOTES = ("surest", "sure", "purest", "blend", "sharp", "odds", *KINDS)

SUPPORT = (
    *(f"{level}_votes" for level in LEVELS),
    *(f"{level}_share" for level in LEVELS),
    *(f"rules_{name}" for name in _CLUE_VOTES),
    *(f"lore_{name}" for name in _CLUE_VOTES),
    *(f"neighbours_{name}" for name in ("nearest", "soft", "sharp", "sharpest", "rank")),
)
# Their sum decides which templates are worth trying on the case.
_PROMISE = [column for column, name in enumerate(SUPPORT) if not name.endswith(("votes", "odds", *KINDS[1:]))]
FAMILIARITY = (*(f"{level}_witnesses" for level in LEVELS), "nearest", "fifth_nearest", "known_clues")


class Query(Struct, frozen=True, gc=False):
    """A case's keys into the memory."""

    view: View
    levels: list[int]
    clues: list[int]
    lore: list[int]


def query_of(view: View) -> Query:
    focus_clues = entity_clues(view, view.focus)
    lore = scoped("".join(view.lore_scope), focus_clues) if view.lore_scope else []
    return Query(view, level_keys(view), scoped(view.goal, case_clues(view, focus_clues)), lore)


@dataclass(frozen=True)
class Neighbours:
    """By case, nearest first, and one from each incident."""

    cases: Integers
    precedents: Integers
    similarities: Floats


@dataclass(frozen=True)
class Recall:
    cases: Integers  # One row per case and template: by case, then most promising first.
    templates: Integers
    support: Floats  # Columns as in SUPPORT.
    familiarity: Floats  # One row per case, with columns as in FAMILIARITY.
    neighbours: Neighbours


class _Votes:
    """Gathers columns of support, each from votes for (case, template) pairs."""

    def __init__(self, sources: Sequence[tuple[Integers, Integers]]) -> None:
        pairs = [cases.astype(np.int64) << 32 | templates for cases, templates in sources]
        self.pairs, rows = np.unique(np.concatenate(pairs), return_inverse=True)
        self.rows = np.split(rows, np.cumsum([len(part) for part in pairs[:-1]]))
        self.cases = self.pairs >> 32

    def highest(self, source: int, values: Floats) -> Floats:
        column = np.zeros(len(self.pairs), np.float32)
        np.maximum.at(column, self.rows[source], values.astype(np.float32))
        return column

    def share(self, source: int, values: Floats, totals: Floats | Integers) -> Floats:
        sums = np.bincount(self.rows[source], values, len(self.pairs))
        return np.asarray(sums / (totals[self.cases] + 1e-12), np.float32)


class _ClueVotes:
    """A table's answers to every clue of every case."""

    def __init__(self, table: Table, keys: list[list[int]]) -> None:
        self.case_count = len(keys)
        self.key_cases, flat = _flatten(keys)
        self.kinds = flat % len(KINDS)
        self.witnesses, self.matches = table.look_up(flat)
        self.cases = self.key_cases[self.matches.queries]

    def columns(self, votes: _Votes, source: int, is_shape: NDArray[np.bool_], usual: Floats) -> list[Floats]:
        queries, templates, counts = self.matches
        witnesses = self.witnesses[queries]
        # A clue weighs by how well it points at one value.
        purity = np.zeros(len(self.witnesses), np.float32)
        np.maximum.at(purity, queries, counts / (witnesses + 1) * ~is_shape[templates])
        columns = [votes.highest(source, counts / (witnesses + doubt)) for doubt in (8, 2, 0.3)]
        for weights in (purity**2 + 0.01 * (self.witnesses > 0), purity**6):
            totals = np.bincount(self.key_cases, weights, self.case_count)
            columns.append(votes.share(source, weights[queries] * counts / witnesses, totals))
        # As in naive Bayes: how much likelier the clues make a template than it is in general.
        usual = usual[votes.rows[source]] + 0.02
        known = np.bincount(self.key_cases, self.witnesses > 0, self.case_count)
        columns.append(votes.share(source, np.log1p(counts / usual / 4), known))
        by_kind = np.zeros((len(KINDS), len(votes.pairs)), np.float32)
        np.maximum.at(
            by_kind.ravel(),
            self.kinds[queries] * len(votes.pairs) + votes.rows[source],
            counts / (witnesses + 1),
        )
        return [*columns, *by_kind]


def recall(memory: Memory, queries: Sequence[Query]) -> Recall:
    count = len(queries)
    witnesses, levels = memory.levels.look_up(_flatten([query.levels for query in queries])[1])
    rules = _ClueVotes(memory.rules, [query.clues for query in queries])
    lore = _ClueVotes(memory.lore, [query.lore for query in queries])
    neighbours, known_clues = _find_neighbours(memory, [query.clues for query in queries])
    explanations, voters = Ragged(memory.explanations, memory.explanation_starts).take(neighbours.precedents)
    votes = _Votes(
        [
            (levels.queries // len(LEVELS), levels.items),
            (rules.cases, rules.matches.items),
            (lore.cases, lore.matches.items),
            (neighbours.cases[voters], explanations),
        ]
    )

    support = np.zeros((len(SUPPORT), len(votes.pairs)), np.float32)
    level = levels.queries % len(LEVELS)
    support[level, votes.rows[_LEVELS]] = np.log1p(levels.weights)
    support[level + len(LEVELS), votes.rows[_LEVELS]] = levels.weights / (witnesses[levels.queries] + 0.5)
    usual = support[SUPPORT.index("goal_share")]
    columns = rules.columns(votes, _RULES, memory.is_shape, usual)
    columns += lore.columns(votes, _LORE, memory.is_shape, usual)

    similarities = neighbours.similarities
    ranks = np.arange(len(similarities)) - np.searchsorted(neighbours.cases, neighbours.cases)
    columns.append(votes.highest(_NEAREST, similarities[voters]))
    for weights in (similarities, similarities**3, (2 * similarities) ** 8, 1 / (ranks + 1) ** 1.5):
        columns.append(votes.share(_NEAREST, weights[voters], np.bincount(neighbours.cases, weights, count)))
    support[2 * len(LEVELS) :] = columns

    templates = votes.pairs & 0xFFFFFFFF
    is_shape = memory.is_shape[templates]
    kept = best_of_each(votes.cases * 2 + is_shape, support[_PROMISE].sum(axis=0), MAX_TEMPLATES)
    nearest = [np.bincount(neighbours.cases, similarities * (ranks == rank), count) for rank in (0, 4)]
    familiarity = np.column_stack([np.log1p(witnesses).reshape(count, -1), *nearest, known_clues])
    return Recall(votes.cases[kept], templates[kept], support[:, kept].T, familiarity, neighbours)


def _find_neighbours(memory: Memory, clues: list[list[int]]) -> tuple[Neighbours, Floats]:
    """Also returns the share of each case's clues that are known."""
    count = len(clues)
    key_cases, keys = _flatten(clues)
    witnesses, matches = memory.index.look_up(keys)
    weights = rarity(witnesses, memory.incident_count)
    weights /= np.sqrt(np.bincount(key_cases, weights**2, count))[key_cases]
    products = weights[matches.queries] * matches.weights
    bounds = np.searchsorted(key_cases[matches.queries], np.arange(count + 1)).tolist()

    totals = np.zeros(len(memory.incidents), np.float32)
    last_seen = np.empty(len(memory.incidents), np.intp)
    listed = matches.items.astype(np.intp)
    found, scores = [], []
    for start, end in pairwise(bounds):
        precedents, places = listed[start:end], np.arange(start, end)
        np.add.at(totals, precedents, products[start:end])
        last_seen[precedents] = places
        precedents = precedents[last_seen[precedents] == places]  # Each once, with no sort.
        sums = totals[precedents]
        totals[precedents] = 0
        best = np.argpartition(sums, -_SHORTLIST)[-_SHORTLIST:] if len(sums) > _SHORTLIST else slice(None)
        found.append(precedents[best])
        scores.append(sums[best])
    cases = np.repeat(np.arange(count), [len(part) for part in found])
    order = best_of_each(cases, np.concatenate(scores), _SHORTLIST)
    precedents, similarities = np.concatenate(found)[order], np.concatenate(scores)[order]
    firsts = np.sort(np.unique(cases << 32 | memory.incidents[precedents], return_index=True)[1])
    kept = firsts[ranks_in_runs(cases[firsts]) < _NEIGHBOURS]
    known = np.bincount(key_cases, witnesses > 0, count) / np.bincount(key_cases, minlength=count)
    return Neighbours(cases[kept], precedents[kept], similarities[kept]), known


def _flatten(keys: list[list[int]]) -> tuple[Integers, Integers]:
    """Each key's case, and the keys."""
    cases = np.repeat(np.arange(len(keys)), [len(part) for part in keys])
    return cases, np.fromiter(chain.from_iterable(keys), np.int64, len(cases))
