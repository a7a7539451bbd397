"""Turns cases into the network's inputs, for training and serving alike. Nothing is padded."""

from array import array
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikimend.repairs.case import Case, Constraint, Facts
from wikimend.repairs.terms import Term, is_literal
from wikimend.suggesters.bass.vocabulary import ABSENT, RESERVED_ROWS, UNKNOWN, Vocabulary
from wikimend.suggesters.ragged import Ragged

# A case has five bags of facts: the constraint, then the subject and object of each of two triples.
BAGS = 5
MAX_TOKENS = 32
_MAX_LITERAL_CHARACTERS = 400

Inputs = dict[str, NDArray[np.int32]]


def describe_constraint(constraint: Constraint) -> Facts:
    """The constraint as (predicate, object) pairs, so that it can be embedded like an entity."""
    return {
        "shape": (constraint.type,),
        "predicate": (constraint.predicate,),
        "severity": (constraint.severity,) if constraint.defined else (),
        "class": constraint.classes,
        "relation": constraint.relations,
        "other predicate": (constraint.other_predicate,) if constraint.other_predicate else (),
        "value": constraint.values,
        "separator": constraint.separators,
    }


def literal_text(term: Term) -> str:
    """A literal with its quotes and language, but without its datatype."""
    text = term[: term.rindex('"') + 1] if term.endswith(">") else term
    return text[:_MAX_LITERAL_CHARACTERS]


@dataclass(frozen=True)
class EncodedCases:
    terms: NDArray[np.int32]  # Per case: constraint, then predicate and object of each triple.
    bags: NDArray[np.int32]  # Per case: BAGS numbers of lists in `facts`.
    facts: Ragged  # Each distinct bag once, with a fact as predicate * object_rows + object.
    tokens: Ragged  # Two lists per case: the word pieces of each triple's object.
    object_rows: int

    def __len__(self) -> int:
        return len(self.terms)

    def inputs(self, rows: NDArray[np.int64]) -> Inputs:
        """One batch, in which nothing has to be computed twice.

        Cases point to distinct bags, the facts in those to distinct pairs, and pairs to distinct terms.
        """
        bags, case_bags = np.unique(self.bags[rows].ravel(), return_inverse=True)
        codes, fact_bags = self.facts.take(bags)
        pairs, fact_pairs = np.unique(codes, return_inverse=True)
        predicates, pair_predicates = np.unique(pairs // self.object_rows, return_inverse=True)
        objects, pair_objects = np.unique(pairs % self.object_rows, return_inverse=True)
        # Attention weighs a bag by its case's constraint, so it needs every case's own copy.
        offsets = np.searchsorted(fact_bags, np.arange(len(bags) + 1))
        copied_pairs, copied_bags = Ragged(fact_pairs, offsets).take(case_bags)
        tokens, token_literals = self.tokens.take((rows[:, None] * 2 + np.arange(2)).ravel())
        terms = self.terms[rows]
        inputs: dict[str, NDArray[Any]] = {
            "terms": terms,
            "rows_with_two_triples": np.flatnonzero(terms[:, 3] != ABSENT),
            "case_bags": case_bags,
            "fact_bags": fact_bags,
            "fact_pairs": fact_pairs,
            "pair_predicates": pair_predicates,
            "pair_objects": pair_objects,
            "predicates": predicates,
            "objects": objects,
            "copied_pairs": copied_pairs,
            "copied_bags": copied_bags,
            "tokens": tokens,
            "token_literals": token_literals,
        }
        return {name: values.astype(np.int32, copy=False) for name, values in inputs.items()}


class Encoder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._predicates = _rows(vocabulary.predicates)
        self._objects = _rows(vocabulary.objects)
        self._constraints = _rows(vocabulary.constraints)
        self._object_rows = len(vocabulary.objects) + RESERVED_ROWS
        self._tokenizer = vocabulary.tokenizer().compile()
        self._constraint_bag = lru_cache(maxsize=50_000)(lambda known: self._bag(describe_constraint(known)))

    def encode(self, cases: Iterable[Case]) -> EncodedCases:
        terms, bags, tokens, token_ends = array("i"), array("i"), array("i"), array("q", [0])
        bag_numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        for case in cases:
            terms.append(self._constraints.get(case.constraint.id, UNKNOWN))
            bags.append(bag_numbers[self._constraint_bag(case.constraint)])
            for subject, predicate, value in case.triples:
                terms.extend((self._predicates.get(predicate, UNKNOWN), self._objects.get(value, UNKNOWN)))
                bags.extend([bag_numbers[self._bag(case.facts_of(term))] for term in (subject, value)])
                if is_literal(value):
                    tokens.extend(self._tokenizer.encode(literal_text(value)).ids[:MAX_TOKENS])
                token_ends.append(len(tokens))
            if len(case.triples) == 1:
                terms.extend((ABSENT, ABSENT))
                bags.extend([bag_numbers[b""]] * 2)
                token_ends.append(len(tokens))
        facts = np.frombuffer(b"".join(bag_numbers), np.int64)
        return EncodedCases(
            np.asarray(terms).reshape(-1, 5),
            np.asarray(bags).reshape(-1, BAGS),
            Ragged(facts, np.cumsum([0, *map(len, bag_numbers)]) // facts.itemsize),
            Ragged(np.asarray(tokens), np.asarray(token_ends)),
            self._object_rows,
        )

    def _bag(self, facts: Facts) -> bytes:
        predicate_row, object_row, object_rows = self._predicates.get, self._objects.get, self._object_rows
        codes = {
            predicate_row(predicate, UNKNOWN) * object_rows + object_row(value, UNKNOWN)
            for predicate, values in facts.items()
            for value in values
        }
        return array("q", sorted(codes)).tobytes()


def _rows(terms: Iterable[Term]) -> dict[Term, int]:
    return {term: row for row, term in enumerate(terms, start=RESERVED_ROWS)}
