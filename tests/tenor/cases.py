"""Small builders for Tenor's tests."""

from msgspec import structs

from tests.tiny_data import CONSTRAINTS, past_repairs
from wikimend.repairs.case import Case

RULES = {rule.type: rule for rule in CONSTRAINTS}


def fresh_repairs(*types):
    """Rows that the tiny model has not seen."""
    rows = past_repairs(10, start=700, seed=7)
    return [past for past in rows if not types or past.case.constraint.type in types]


def case_of(rule, subject, value, second=None, **known):
    first = subject, rule.predicate, value
    return Case(rule, (first, second) if second else (first,), **known)


def swapped(case):
    entities, pages = (dict(reversed(known.items())) for known in (case.entities, case.pages))
    return structs.replace(case, triples=case.triples[::-1], entities=entities, pages=pages)


def answer(suggester, case):
    return suggester.suggest([case])[0]


def reasons(suggestion):
    return {evidence.key: evidence for evidence in suggestion.evidence}
