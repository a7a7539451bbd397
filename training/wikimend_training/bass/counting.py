"""Counts the terms of a training set, to choose the network's vocabulary."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain

from wikimend.repairs.case import Constraint, Facts
from wikimend.repairs.repair import ROLES, PastRepair
from wikimend.repairs.terms import Term, is_literal
from wikimend.suggesters.bass.encoder import describe_constraint, literal_text
from wikimend.suggesters.bass.outputs import OUTPUTS, expected_terms
from wikimend.suggesters.bass.vocabulary import Vocabulary

# Most objects occur once. Forgetting those at times bounds memory, and barely moves the other counts.
_MAX_COUNTED_OBJECTS = 3_000_000
_MAX_WORD_PIECES = 4_000
_WORD = re.compile(r"[^\W_]+|\S")


class TermCounts:
    def __init__(self, repairs: Iterable[PastRepair]) -> None:
        self._predicates: Counter[Term] = Counter()
        self._objects: Counter[Term] = Counter()
        self._words: Counter[str] = Counter()
        self._constraints: Counter[Constraint] = Counter()
        self._outputs: list[Counter[Term]] = [Counter() for _ in range(OUTPUTS)]
        limit = _MAX_COUNTED_OBJECTS
        for past in repairs:
            self._count(past)
            if len(self._objects) > limit:
                self._objects = Counter({term: count for term, count in self._objects.items() if count > 1})
                limit = max(limit, 2 * len(self._objects))
        for constraint, count in self._constraints.items():
            for predicate, values in describe_constraint(constraint).items():
                self._predicates[predicate] += count
                self._objects.update(dict.fromkeys(values, count))

    def vocabulary(self, threshold: int) -> Vocabulary:
        return Vocabulary(
            predicates=_frequent(self._predicates, threshold),
            objects=_frequent(self._objects, threshold),
            word_pieces=_word_pieces(self._words, threshold),
            constraints={constraint.id: count for constraint, count in self._constraints.items()},
            outputs=[_frequent(counts, threshold) for counts in self._outputs],
        )

    def _count(self, past: PastRepair) -> None:
        case = past.case
        self._constraints[case.constraint] += 1
        for _, predicate, value in case.triples:
            self._predicates[predicate] += 1
            self._objects[value] += 1
            if is_literal(value):
                self._words.update(_WORD.findall(literal_text(value)))
        for term in chain(case.entities, case.pages):
            self._count_facts(case.facts_of(term))
        for counts, expected in zip(self._outputs, expected_terms(past.repair, case), strict=True):
            if expected is not None and expected not in ROLES:
                counts[expected] += 1

    def _count_facts(self, facts: Facts) -> None:
        self._predicates.update(facts.keys())
        self._objects.update(chain.from_iterable(facts.values()))


def _frequent(counts: Counter[str], threshold: int) -> list[str]:
    return sorted(term for term, count in counts.items() if count >= threshold)


def _word_pieces(words: Counter[str], threshold: int) -> list[str]:
    """The commonest words, starts of words, and continuations of up to three characters."""
    pieces: Counter[str] = Counter()
    for word, count in words.most_common(25 * _MAX_WORD_PIECES):
        for piece in dict.fromkeys([word, word[:1], word[:2], word[:3]]):
            pieces[piece] += count
        for size in (1, 2, 3):
            for start in range(1, len(word) - size + 1):
                pieces["##" + word[start : start + size]] += count
    return [piece for piece, count in pieces.most_common(_MAX_WORD_PIECES) if count >= threshold]
