"""The six outputs: subject, predicate and object of the triple to add, then of the one to delete.

An output's class is 0 for "no term, or an unknown one", then a copy of one of the violation's terms,
then one of its constants.
"""

from collections.abc import Sequence

from wikimend.repairs.case import Case
from wikimend.repairs.repair import ROLES, Repair, generalise
from wikimend.repairs.terms import ENTITY_PREFIX, PREDICATE_PREFIX, Term, Triple
from wikimend.suggesters.bass.vocabulary import Vocabulary

OUTPUTS = 6
_FIRST_CONSTANT = 1 + len(ROLES)


def expected_terms(repair: Repair, case: Case) -> tuple[Term | None, ...]:
    """What each output should say: a role, a constant, or nothing."""
    template = generalise(repair, case)
    return (*(template.add or (None,) * 3), *(template.delete or (None,) * 3))


class Outputs:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._constants = vocabulary.outputs
        self._classes: list[dict[Term | None, int]] = [
            {term: number for number, term in enumerate([*ROLES, *constants], start=1)}
            for constants in vocabulary.outputs
        ]
        self.sizes = [_FIRST_CONSTANT + len(constants) for constants in vocabulary.outputs]

    def classes(self, repair: Repair, case: Case) -> list[int]:
        return [
            known.get(term, 0)
            for known, term in zip(self._classes, expected_terms(repair, case), strict=True)
        ]

    def repair(self, classes: Sequence[int], case: Case) -> Repair | None:
        """`None`, which abstains, unless each triple is either whole and well formed or left out."""
        copies = (None, *case.terms, None, None, None)
        terms = [
            copies[number] if number < _FIRST_CONSTANT else constants[number - _FIRST_CONSTANT]
            for number, constants in zip(classes, self._constants, strict=True)
        ]
        triples: list[Triple | None] = []
        for start in (0, 3):
            subject, predicate, value = terms[start : start + 3]
            if not any(classes[start : start + 3]):
                triples.append(None)
            elif subject and predicate and value and _well_formed(subject, predicate, value):
                triples.append((subject, predicate, value))
            else:
                return None
        return Repair(*triples) if triples[0] != triples[1] else None


def _well_formed(subject: Term, predicate: Term, value: Term) -> bool:
    return subject.startswith(ENTITY_PREFIX) and predicate.startswith(PREDICATE_PREFIX) and value != predicate
