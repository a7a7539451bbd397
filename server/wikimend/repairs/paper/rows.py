"""One row of a corrections file: a violation, its repair, and what was known of its terms."""

import re
from collections.abc import Callable
from typing import Literal

import msgspec

from wikimend.repairs.case import Case, Constraint, Description, reduce_page
from wikimend.repairs.repair import PastRepair, Repair
from wikimend.repairs.terms import HISTORY_PREFIX, Term, Triple, parse_term, to_ascii

_ADDITION = f"{HISTORY_PREFIX}addition>"
_DELETION = f"{HISTORY_PREFIX}deletion>"
_REVISION = re.compile(r"<[^>]*/revision/(\d{1,18})>")


class _Blob(msgspec.Struct, omit_defaults=True, gc=False):
    """A JSON column: an entity or a web page."""

    type: Literal["entity", "page"]
    id: str | None = None
    facts: dict[str, tuple[str, ...]] | None = None
    labels: dict[str, str] | None = None
    descriptions: dict[str, str] | None = None
    location: str | None = None
    status_code: int | None = msgspec.field(default=None, name="statusCode")
    content: str | None = None


_decode_blob = msgspec.json.Decoder(_Blob).decode


def parse_row(
    line: bytes, constraint_of: Callable[[Term, Term], Constraint], with_repair: bool = True
) -> PastRepair:
    """Raises `ValueError` with the cause. `constraint_of` takes the constraint's id and its predicate.

    Without `with_repair`, the revision and repair columns are not looked at, and come back empty.
    """
    columns = line.rstrip(b"\r\n").split(b"\t")
    if len(columns) not in (16, 20):
        raise ValueError(f"it has {len(columns)} tab-separated columns, not 16 or 20")
    cells = [column.decode().strip() for column in columns[:-3]]
    if cells[8] != "->":
        raise ValueError(f"column 9 is {cells[8][:40]!r}, not '->'")
    triples = (_triple(cells, 2), _triple(cells, 5)) if any(cells[5:8]) else (_triple(cells, 2),)
    case = Case(constraint_of(_term(cells, 0), triples[0][1]), triples)
    _describe(case, columns[-3:])
    if not with_repair:
        return PastRepair(case, Repair(), 0)
    if not (revision := _REVISION.fullmatch(cells[1])):
        raise ValueError(f"column 2 is {cells[1][:80]!r}, not a revision")
    return PastRepair(case, _repair(cells), int(revision[1]))


def spell_like(line: bytes, repair: Repair) -> Repair:
    """The repair with the violation's terms as this row writes them, and other terms in ASCII."""
    cells = [column.decode().strip() for column in line.split(b"\t", 8)[2:8]]
    written = {parse_term(cell): cell for cell in cells if cell}
    return repair.map_terms(lambda term: written.get(term) or to_ascii(term))


def format_row(past: PastRepair) -> bytes:
    """The inverse of `parse_row`. A page's content is written as just the labels that were found on it."""
    case = past.case
    cells = [case.constraint.id, f"<http://www.wikidata.org/revision/{past.revision_id}>"]
    cells += [*case.terms, "", "", ""][:6]
    cells.append("->")
    for triple, action in ((past.repair.delete, _DELETION), (past.repair.add, _ADDITION)):
        if triple:
            cells += [*triple, action]
    blobs = [_format_blob(case, term) for term in _described_terms(case)]
    return b"\t".join([*(to_ascii(cell).encode() for cell in cells), *blobs]) + b"\n"


def _term(cells: list[str], index: int) -> Term:
    try:
        return parse_term(cells[index])
    except ValueError as error:
        raise ValueError(f"column {index + 1}: {error}") from error


def _triple(cells: list[str], start: int) -> Triple:
    return _term(cells, start), _term(cells, start + 1), _term(cells, start + 2)


def _repair(cells: list[str]) -> Repair:
    triples: dict[str, Triple] = {}
    for start in range(9, len(cells), 4):
        action = cells[start + 3]
        if start > 9 and not any(cells[start:]):
            break
        if action not in (_ADDITION, _DELETION):
            raise ValueError(f"column {start + 4} is {action[:80]!r}, not an addition or a deletion")
        if action in triples:
            raise ValueError("its repair has two additions or two deletions")
        triples[action] = _triple(cells, start)
    return Repair(triples.get(_ADDITION), triples.get(_DELETION))


def _described_terms(case: Case) -> tuple[Term, Term, Term | None]:
    subject, _, value = case.triples[0]
    remaining = [term for term in case.terms[3::2] if term not in (subject, value)]
    return subject, value, remaining[0] if remaining else None


def _describe(case: Case, columns: list[bytes]) -> None:
    pages = {}
    for role, term, column in zip(
        ("subject", "object", "other term"), _described_terms(case), columns, strict=True
    ):
        if term is None or not column or column.isspace():
            continue
        try:
            blob = _decode_blob(column)
            if blob.type == "page":
                pages[term] = blob
            elif blob.facts or blob.labels or blob.descriptions:
                facts = blob.facts or {}
                if b"\\\\" in column or b'"Point(' in column:
                    _respell(facts)
                case.entities[term] = Description(facts, blob.labels or {}, blob.descriptions or {})
        except (ValueError, RecursionError) as error:
            raise ValueError(f"the JSON for the {role} is invalid: {error}") from error
    for term, page in pages.items():
        if page.status_code is not None:
            case.pages[term] = reduce_page(
                case, term, page.location or "", page.status_code, page.content or ""
            )


def _respell(facts: dict[Term, tuple[Term, ...]]) -> None:
    for predicate, values in facts.items():
        for value in values:
            if "\\" in value or '"Point(' in value:
                facts[predicate] = tuple(map(parse_term, values))
                break


def _format_blob(case: Case, term: Term | None) -> bytes:
    if term in case.entities:
        entity = case.entities[term]
        return msgspec.json.encode(_Blob("entity", term, entity.facts, entity.labels, entity.descriptions))
    if term in case.pages:
        page = case.pages[term]
        found = "\n".join(next(filter(None, case.entities[name].labels.values())) for name in page.mentions)
        blob = _Blob("page", location=page.location, status_code=page.status_code, content=found)
        return msgspec.json.encode(blob)
    return b""
