"""Clues: the small, hashed observations by which cases and entities are found to be alike."""

import re
from collections.abc import Iterable
from itertools import islice
from zlib import crc32

from wikimend.repairs.case import Description
from wikimend.repairs.terms import ENTITY_PREFIX, WKT, Term
from wikimend.suggesters.tenor.view import INSTANCE_OF, View, item_number, name_of

# The scopes in which past repairs are counted, from the widest to the narrowest.
LEVELS = ("family", "property", "goal", "constraint", "value", "partner", "focus", "state", "current")

_MAX_PREDICATES = 40
_MAX_VALUES = 3
_MAX_WORDS = 10
_MAX_DESCRIPTIONS = 3
_FEW_LANGUAGES = 8
_WORD = re.compile(r"\w+")
_POINT = re.compile(r'"POINT\((-?\d{1,3}(?:\.\d+)?) (-?\d{1,3}(?:\.\d+)?)\)')
_PARTNER, _RIVAL = 0x5BD1E995, 0x1B873593


def digest(text: str) -> int:
    return crc32(text.encode())


def scoped(scope: str, clues: Iterable[int]) -> list[int]:
    """Keys of 63 bits, so that a clue is counted apart in each scope."""
    high = digest(scope) >> 1 << 32
    return [high | clue for clue in clues]


def words_of(text: str) -> list[str]:
    return _WORD.findall(text[:200].lower())


def level_keys(view: View) -> list[int]:
    """One key for each of `LEVELS`."""
    constraint, goal = view.case.constraint, view.goal
    focus = view.entity(view.focus)
    current = sorted(focus.facts.get(view.wanted or "", ()))
    state = len(focus.facts), len(focus.labels), len(focus.descriptions), current
    scopes = (
        (constraint.family, constraint.defined),
        (constraint.family, constraint.predicate),
        (goal, ""),
        (constraint.id, ""),
        (constraint.id, view.triples[0][2]),
        (goal, view.partner),
        (goal, view.focus),
        (goal, f"{view.focus}{state}"),
        (constraint.id, f"{current}{sorted(focus.facts.get(INSTANCE_OF, ()))}"),
    )
    return [
        digest(scope) >> 1 << 32 | digest(f"{level}{detail}")
        for level, (scope, detail) in zip(LEVELS, scopes, strict=True)
    ]


def case_clues(view: View, focus_clues: list[int]) -> list[int]:
    """`focus_clues` are the `entity_clues` of the view's focus."""
    constraint = view.case.constraint
    texts = [constraint.id, f"on{constraint.predicate}", *_era(view)]
    if page := view.case.pages.get(view.triples[0][2]):
        texts.append(f"page{page.status_code}{view.focus in page.mentions}")
    clues = focus_clues + [digest(text) for text in texts]
    clues += [digest(text) ^ _PARTNER for text in _outline(view.partner, view.entity(view.partner))]
    if view.rival:
        clues += [digest(text) ^ _RIVAL for text in _outline(view.rival, view.entity(view.rival))]
    return list(dict.fromkeys(clues))


def entity_clues(term: Term, entity: Description) -> list[int]:
    texts = [term, *_batches(term), *_text_clues(entity)]
    for predicate, values in islice(entity.facts.items(), _MAX_PREDICATES):
        texts.append(predicate)
        for value in values[:_MAX_VALUES]:
            if value.startswith(ENTITY_PREFIX):
                texts.append(predicate + value)
            elif value.endswith(WKT):
                texts += _map_cells(value)
    texts.append(f"has{sorted(entity.facts)}")
    return list(dict.fromkeys(map(digest, texts)))


def _outline(term: Term, entity: Description) -> list[str]:
    """The few clues kept of an entity or value that is not the focus."""
    if not term.startswith(ENTITY_PREFIX):
        return [term, f"length{len(term)}", *(term[:end] for end in (3, 4, 6, 9))]
    return [
        term,
        *_batches(term)[1:3],
        *entity.facts.get(INSTANCE_OF, ())[:_MAX_VALUES],
        *words_of(name_of(entity))[:_MAX_VALUES],
        *words_of(entity.descriptions.get("en", ""))[:_MAX_VALUES],
        f"size{len(entity.facts).bit_length()}",
    ]


def _batches(term: Term) -> list[str]:
    """Items with close ids were often created by one import."""
    number = item_number(term)
    return [f"batch{size} {number // size}" for size in (300, 5_000, 100_000, 2_000_000)] if number else []


def _era(view: View) -> list[str]:
    """The newest property in use says roughly when the case arose."""
    predicates = [predicate for entity in view.case.entities.values() for predicate in entity.facts]
    longest = max(map(len, predicates), default=0)
    newest = max((predicate for predicate in predicates if len(predicate) == longest), default="")
    return [f"era{longest}{newest[:-3]}", f"era{longest}{newest[:-4]}"]


def _text_clues(entity: Description) -> list[str]:
    name = name_of(entity)
    words = words_of(name)
    clues = [f"n {word}" for word in words[:_MAX_WORDS]]
    if words:
        clues += [f"first {words[0]}", f"last {words[-1]}", f"end {words[-1][-3:]}", f"end {words[0][-1]}"]
        clues.append(f"form {min(len(words), 5)} {name.istitle()} {name[0].isupper()} {name.isascii()}")
    descriptions = entity.descriptions
    languages = ["en"] if "en" in descriptions else sorted(descriptions)[:_MAX_DESCRIPTIONS]
    for language in languages:
        words = words_of(descriptions[language])
        clues += [f"d {word}" for word in words[:_MAX_WORDS]]
        clues.append(f"opening {words[:2]}")
    if len(entity.labels) <= _FEW_LANGUAGES:
        clues.append(f"languages {sorted(entity.labels)}")
    clues.append(f"size {len(entity.labels).bit_length()} {len(descriptions).bit_length()}")
    return clues


def _map_cells(value: Term) -> list[str]:
    if not (point := _POINT.match(value)):
        return []
    longitude, latitude = float(point[1]), float(point[2])
    return [f"cell{degrees} {longitude // degrees} {latitude // degrees}" for degrees in (0.25, 1.5, 6)]
