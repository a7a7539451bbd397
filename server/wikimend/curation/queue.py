"""Lists and counts the queue."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, field_validator
from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import Session

from wikimend.curation.history import History, load_histories
from wikimend.curation.search import is_property_named, matching_ids, typed_id
from wikimend.curation.snapshots import ScoredCase, unpack_scored
from wikimend.curation.standing import CONFIDENCE_BANDS, Agreement, Standing, Status, assess
from wikimend.db.schema import FacetRow, PropertyCountRow, SnapshotRow, ViolationRow

_MAX_PROPERTIES = 50
_PLAIN_TEXT = r"^[^\x00]*$"


class Filters(BaseModel, frozen=True):
    status: Status | Literal["any"] = "open"
    wiki: int | None = Field(None, description="A wiki's id.")
    type: str | None = Field(None, description="A constraint type, such as `valueType`.")
    property: str | None = Field(None, description="A property's id.")
    agreement: Agreement | None = Field(None, description="Of the systems' first suggestions.")
    confidence: int = Field(
        0, description=f"Least percentage of the best suggestion: one of {CONFIDENCE_BANDS}."
    )
    search: str = Field("", max_length=500, pattern=_PLAIN_TEXT, description="An id, a value or label words.")

    @field_validator("confidence")
    @classmethod
    def _is_a_band(cls, confidence: int) -> int:
        if confidence not in CONFIDENCE_BANDS:
            raise ValueError(f"must be one of {CONFIDENCE_BANDS}")
        return confidence

    @field_validator("property")
    @classmethod
    def _is_an_id(cls, text: str | None) -> str | None:
        if text and not typed_id(text):
            raise ValueError("must be an id, such as P31")
        return typed_id(text or "")


class Place(NamedTuple):
    """A place in the queue. Unlike a page number, it is as quick to reach at the end as at the start."""

    position: int
    violation_id: int


@dataclass(frozen=True)
class Entry:
    violation: ViolationRow
    scored: ScoredCase
    history: History
    standing: Standing

    @property
    def place(self) -> Place:
        return Place(self.violation.position, self.violation.id)


@dataclass(frozen=True)
class Counts:
    """Each breakdown ignores its own filter, so that it tells what choosing another value would give."""

    total: int
    by_status: Counter[str]
    by_type: Counter[str]
    by_agreement: Counter[str]


class _Facet(NamedTuple):
    id: int
    wiki_id: int
    status: str
    constraint_type: str
    agreement: str
    band: int
    violations: int

    def passes(self, filters: Filters, ignoring: str = "") -> bool:
        return (
            filters.wiki in (None, self.wiki_id)
            and self.band >= filters.confidence
            and (ignoring == "status" or filters.status in ("any", self.status))
            and (ignoring == "constraint_type" or filters.type in (None, self.constraint_type))
            and (ignoring == "agreement" or filters.agreement in (None, self.agreement))
        )


def list_violations(
    session: Session,
    filters: Filters,
    limit: int = 25,
    after: Place | None = None,
    before: Place | None = None,
) -> list[Entry]:
    """In queue order: the first after a place, or the last before one."""
    position, violation_id = ViolationRow.position, ViolationRow.id
    query = select(violation_id).where(
        ViolationRow.facet_id.in_(_facet_ids(session, filters)), *_narrowing(filters)
    )
    if after is not None:
        query = query.where(
            position >= after.position, or_(position > after.position, violation_id > after.violation_id)
        )
    if before is not None:
        query = query.where(
            position <= before.position, or_(position < before.position, violation_id < before.violation_id)
        )
    order = (position.desc(), violation_id.desc()) if before else (position, violation_id)
    return load_entries(session, session.scalars(query.order_by(*order).limit(limit)).all())


def load_entries(session: Session, violation_ids: Sequence[int]) -> list[Entry]:
    rows = session.execute(
        select(ViolationRow, FacetRow.status, SnapshotRow.scored)
        .join(FacetRow)
        .join(SnapshotRow, SnapshotRow.digest == ViolationRow.snapshot_digest)
        .where(ViolationRow.id.in_(violation_ids))
    ).all()
    histories = load_histories(session, violation_ids)
    entries = []
    for violation, status, stored in rows:
        scored, history = unpack_scored(stored), histories[violation.id]
        entries.append(Entry(violation, scored, history, assess(scored, history, status == "obsolete")))
    return sorted(entries, key=lambda entry: entry.place)


def count_violations(session: Session, filters: Filters) -> Counts:
    facets = _facets(session)
    if filters.search.strip():
        counted = select(ViolationRow.facet_id, func.count()).where(*_narrowing(filters))
        counted = counted.group_by(ViolationRow.facet_id)
    elif filters.property:
        counted = select(PropertyCountRow.facet_id, PropertyCountRow.violations)
        counted = counted.where(PropertyCountRow.property_id == filters.property)
    else:
        counted = select(FacetRow.id, FacetRow.violations)
    sizes = Counter(dict(iter(session.execute(counted))))

    def breakdown(column: str) -> Counter[str]:
        counts: Counter[str] = Counter()
        for facet in facets:
            if facet.passes(filters, ignoring=column):
                counts[getattr(facet, column)] += sizes[facet.id]
        return +counts

    total = sum(sizes[facet.id] for facet in facets if facet.passes(filters))
    return Counts(total, breakdown("status"), breakdown("constraint_type"), breakdown("agreement"))


def commonest_properties(session: Session, filters: Filters) -> dict[str, int]:
    """Violations by property id, most first. Here the search is for the property's own id or label."""
    violations = func.sum(PropertyCountRow.violations)
    query = (
        select(PropertyCountRow.property_id, violations)
        .where(PropertyCountRow.facet_id.in_(_facet_ids(session, filters)), PropertyCountRow.violations > 0)
        .group_by(PropertyCountRow.property_id)
        .order_by(violations.desc(), PropertyCountRow.property_id)
        .limit(_MAX_PROPERTIES)
    )
    if filters.search.strip():
        query = query.where(is_property_named(filters.search))
    return {property_id: int(count) for property_id, count in session.execute(query)}


def _facets(session: Session) -> list[_Facet]:
    columns = (getattr(FacetRow, name) for name in _Facet._fields)
    return list(
        map(_Facet._make, session.connection().execute(select(*columns).where(FacetRow.violations > 0)))
    )


def _facet_ids(session: Session, filters: Filters) -> list[int]:
    return [facet.id for facet in _facets(session) if facet.passes(filters)]


def _narrowing(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = []
    if filters.property:
        conditions.append(ViolationRow.property_id == filters.property)
    if filters.search.strip():
        conditions.append(ViolationRow.id.in_(matching_ids(filters.search)))
    return conditions
