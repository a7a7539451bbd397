"""The repairs that a constraint's definition suggests by itself, with no history."""

from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from wikimend.constraints.patterns import Pattern
from wikimend.constraints.types import RULES
from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Evidence
from wikimend.repairs.terms import ENTITY_PREFIX, Term, iri_of, is_literal, split_literal
from wikimend.suggesters.tenor.rivalry import MERITS, advantages, contenders
from wikimend.suggesters.tenor.templates import rewrites_of
from wikimend.suggesters.tenor.view import View

LAST_RESORT = 0.05  # The weight of deleting a statement where adding one is the usual repair.
_MAX_LISTED = 6
_PATTERN_SECONDS = 0.01
_MAX_TEXT = 1500  # Wikidata's own limit on a string.
_REASONS_TO_ADD = {
    "type": "tenor-allowed-class",
    "valueType": "tenor-allowed-class",
    "itemRequiresStatement": "tenor-required-value",
    "valueRequiresStatement": "tenor-required-value",
    "inverse": "tenor-mirror",
    "oneOf": "tenor-allowed-value",
}


class Guess(NamedTuple):
    repair: Repair
    prior: float  # A rough weight for when there is no history. It is set by judgement, not fitted.
    evidence: Evidence


def guesses(view: View) -> list[Guess]:
    if len(view.triples) > 1:
        return _choices(view)
    family = view.case.constraint.family
    found = _reformatted(view) if family == "format" else _additions(view)
    prior = LAST_RESORT if family in _REASONS_TO_ADD and family != "oneOf" else 0.3 if found else 0.4
    return [*found, Guess(Repair(None, view.triples[0]), prior, Evidence("tenor-removal"))]


def _additions(view: View) -> list[Guess]:
    """Earlier values weigh more, since editors list the usual one first."""
    constraint = view.case.constraint
    if constraint.family not in _REASONS_TO_ADD or not view.focus.startswith(ENTITY_PREFIX):
        return []
    repairs = RULES[constraint.type].additions(view.case)
    new = ((repair, repair.add) for repair in repairs if repair.add and not view.has(repair.add))
    listed = list(islice(new, _MAX_LISTED))
    total = sum(1 / place for place in range(1, len(listed) + 1))
    return [
        Guess(repair, 0.55 / place / total, Evidence(_REASONS_TO_ADD[constraint.family], add[1:]))
        for place, (repair, add) in enumerate(listed, start=1)
    ]


def _choices(view: View) -> list[Guess]:
    """Remove one of two triples: rather the one with less to bear it out, else the newer one."""
    first, second = view.triples
    if first[1] != second[1]:
        return [
            Guess(Repair(None, first), 0.4, Evidence("tenor-conflict", second[1:])),
            Guess(Repair(None, second), 0.3, Evidence("tenor-conflict", first[1:])),
        ]
    ahead = dict(zip(MERITS, advantages(view), strict=True))
    lead = ahead["on_page"] or ahead["linked_back"] or ahead["more_precise"]
    priors = (0.35, 0.4) if not lead else (0.2, 0.55) if lead > 0 else (0.55, 0.2)
    return [
        Guess(Repair(None, triple), prior, Evidence("tenor-keeps", (kept,)))
        for triple, prior, kept in zip(view.triples, priors, reversed(contenders(view)), strict=True)
    ]


def _reformatted(view: View) -> list[Guess]:
    triple = subject, predicate, value = view.triples[0]
    pattern = view.case.constraint.pattern
    if not pattern or len(value) > _MAX_TEXT:
        return []
    tidied = dict.fromkeys(rewritten for _, rewritten in rewrites_of(value))
    fitting = [rewritten for rewritten in tidied if _fits(pattern, rewritten)]
    return [
        Guess(
            Repair((subject, predicate, rewritten), triple), 0.5 / len(fitting), Evidence("tenor-fits-format")
        )
        for rewritten in fitting
    ]


def _fits(source: str, term: Term) -> bool:
    pattern = _compiled(source)
    return bool(pattern and pattern.matches(split_literal(term)[0] if is_literal(term) else iri_of(term)))


@lru_cache(maxsize=1024)
def _compiled(source: str) -> Pattern | None:
    try:
        return Pattern(source, _PATTERN_SECONDS)
    except ValueError:
        return None
