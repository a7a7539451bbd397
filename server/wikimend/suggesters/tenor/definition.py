"""The repairs that a constraint's definition suggests by itself, with no history."""

from typing import NamedTuple

import regex

from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Evidence
from wikimend.repairs.terms import ENTITY_PREFIX, Term, iri_of, is_literal, split_literal
from wikimend.suggesters.tenor.rivalry import MERITS, advantages, contenders
from wikimend.suggesters.tenor.templates import rewrites_of
from wikimend.suggesters.tenor.view import CLASS_FAMILIES, STATEMENT_FAMILIES, View

_MAX_LISTED = 6
_PATTERN_SECONDS = 0.01
_MAX_TEXT = 1500  # Wikidata's own limit on a string.


class Guess(NamedTuple):
    repair: Repair
    prior: float  # A rough weight for when there is no history. It is set by judgement, not fitted.
    evidence: Evidence


def guesses(view: View) -> list[Guess]:
    if len(view.triples) > 1:
        return _choices(view)
    constraint, triple = view.case.constraint, view.triples[0]
    family, wanted = constraint.family, view.wanted
    removal = Evidence("tenor-removal")
    found: list[Guess] = []
    if family in CLASS_FAMILIES and wanted:
        found = _listed(view, wanted, constraint.classes, "tenor-allowed-class")
    elif family in STATEMENT_FAMILIES and wanted:
        found = _listed(view, wanted, constraint.values, "tenor-required-value")
    elif family == "inverse" and wanted:
        found = [Guess(Repair((view.focus, wanted, view.partner)), 0.6, Evidence("tenor-mirror", (wanted,)))]
    elif family == "oneOf":
        found = _listed(view, triple[1], constraint.values, "tenor-allowed-value", replacing=True)
        return [*found, Guess(Repair(None, triple), 0.3, removal)]
    elif family == "format":
        return [*_reformatted(view), Guess(Repair(None, triple), 0.3, removal)]
    elif family not in (*STATEMENT_FAMILIES, "inverse"):
        return [Guess(Repair(None, triple), 0.4, removal)]
    if not view.focus.startswith(ENTITY_PREFIX):
        found = []
    return [*found, Guess(Repair(None, triple), 0.05, removal)]


def _listed(
    view: View, predicate: Term, values: tuple[Term, ...], key: str, replacing: bool = False
) -> list[Guess]:
    """Editors list the usual value first."""
    listed = [value for value in values if not view.has((view.focus, predicate, value))][:_MAX_LISTED]
    total = sum(1 / place for place in range(1, len(listed) + 1))
    delete = view.triples[0] if replacing else None
    return [
        Guess(Repair((view.focus, predicate, value), delete), 0.5 / place / total, Evidence(key, (value,)))
        for place, value in enumerate(listed, start=1)
    ]


def _choices(view: View) -> list[Guess]:
    """Remove one of two triples: rather the one that its page does not bear out, else the newer one."""
    first, second = view.triples
    if first[1] != second[1]:
        return [
            Guess(Repair(None, first), 0.4, Evidence("tenor-conflict", second[1:])),
            Guess(Repair(None, second), 0.3, Evidence("tenor-conflict", first[1:])),
        ]
    ahead = dict(zip(MERITS, advantages(view), strict=True))
    lead = ahead["on_page"] or ahead["linked_back"]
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


def _fits(pattern: str, term: Term) -> bool:
    text = split_literal(term)[0] if is_literal(term) else iri_of(term)
    try:
        return regex.fullmatch(pattern, text, timeout=_PATTERN_SECONDS) is not None
    except (regex.error, TimeoutError):
        return False
