"""Turns cases into the network's inputs, for training and serving alike. Nothing is padded."""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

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
    facts: Ragged  # BAGS lists per case, of predicate * object_rows + object.
    tokens: Ragged  # Two lists per case: the word pieces of each triple's object.
    object_rows: int

    def __len__(self) -> int:
        return len(self.terms)

    def inputs(self, rows: NDArray[np.int64]) -> Inputs:
        """One batch. Each distinct (predicate, object) pair appears once, however many bags hold it."""
        codes, fact_bags = self.facts.take((rows[:, None] * BAGS + np.arange(BAGS)).ravel())
        pairs, fact_pairs = np.unique(codes, return_inverse=True)
        tokens, token_literals = self.tokens.take((rows[:, None] * 2 + np.arange(2)).ravel())
        terms = self.terms[rows]
        inputs = {
            "terms": terms,
            "rows_with_two_triples": np.flatnonzero(terms[:, 3] != ABSENT),
            "pair_predicates": pairs // self.object_rows,
            "pair_objects": pairs % self.object_rows,
            "fact_pairs": fact_pairs,
            "fact_bags": fact_bags,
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
        terms, facts, tokens = array("i"), array("q"), array("i")
        fact_ends, token_ends = array("q", [0]), array("q", [0])
        for case in cases:
            terms.append(self._constraints.get(case.constraint.id, UNKNOWN))
            facts.extend(self._constraint_bag(case.constraint))
            fact_ends.append(len(facts))
            for subject, predicate, value in case.triples:
                terms.append(self._predicates.get(predicate, UNKNOWN))
                terms.append(self._objects.get(value, UNKNOWN))
                for term in (subject, value):
                    facts.extend(self._bag(case.facts_of(term)))
                    fact_ends.append(len(facts))
                if is_literal(value):
                    tokens.extend(self._tokenizer.encode(literal_text(value)).ids[:MAX_TOKENS])
                token_ends.append(len(tokens))
            if len(case.triples) == 1:
                terms.extend((ABSENT, ABSENT))
                fact_ends.extend((len(facts), len(facts)))
                token_ends.append(len(tokens))
        return EncodedCases(
            np.asarray(terms).reshape(-1, 5),
            Ragged(np.asarray(facts), np.asarray(fact_ends)),
            Ragged(np.asarray(tokens), np.asarray(token_ends)),
            self._object_rows,
        )

    def _bag(self, facts: Facts) -> list[int]:
        predicate_row, object_row, object_rows = self._predicates.get, self._objects.get, self._object_rows
        codes = {
            predicate_row(predicate, UNKNOWN) * object_rows + object_row(value, UNKNOWN)
            for predicate, values in facts.items()
            for value in values
        }
        return list(codes)


def _rows(terms: Iterable[Term]) -> dict[Term, int]:
    return {term: row for row, term in enumerate(terms, start=RESERVED_ROWS)}
