"""The tables. They use only what SQLite, MariaDB and PostgreSQL all have. Times are Unix seconds."""

from typing import Any, ClassVar

from sqlalchemy import JSON, BigInteger, Double, ForeignKey, Index, LargeBinary, MetaData, String, Text
from sqlalchemy import UniqueConstraint as Unique
from sqlalchemy.dialects.mysql import LONGBLOB
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

MAX_ID_LENGTH = 100
MAX_WORD_LENGTH = 40

# MariaDB would otherwise compare without case, and might refuse characters of four bytes.
_EXACT_TEXT = {"mysql_charset": "utf8mb4", "mysql_collate": "utf8mb4_bin"}
# MariaDB's plain BLOB holds only 64 kB.
_BLOB = LargeBinary().with_variant(LONGBLOB(), "mysql")
_DIGEST = String(32)
_ID = String(MAX_ID_LENGTH)
_NAME = String(64)
_ENUM = String(16)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar = {float: Double, dict[str, Any]: JSON}


class WikiRow(Base):
    __tablename__ = "wikis"
    __table_args__ = _EXACT_TEXT

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str] = mapped_column(String(190), unique=True)
    kind: Mapped[str] = mapped_column(_ENUM)
    base_url: Mapped[str | None] = mapped_column(Text)


class LabelRow(Base):
    __tablename__ = "labels"
    __table_args__ = _EXACT_TEXT

    wiki_id: Mapped[int] = mapped_column(ForeignKey("wikis.id"), primary_key=True)
    entity_id: Mapped[str] = mapped_column(_ID, primary_key=True)
    language: Mapped[str] = mapped_column(_NAME, primary_key=True)
    text: Mapped[str] = mapped_column(Text)


class LabelWordRow(Base):
    """The words of an entity's labels, for searching by their beginnings."""

    __tablename__ = "label_words"
    __table_args__ = (Index(None, "word", "wiki_id", "entity_id"), _EXACT_TEXT)

    wiki_id: Mapped[int] = mapped_column(ForeignKey("wikis.id"), primary_key=True)
    entity_id: Mapped[str] = mapped_column(_ID, primary_key=True)
    word: Mapped[str] = mapped_column(
        String(MAX_WORD_LENGTH).with_variant(String(MAX_WORD_LENGTH, collation="C"), "postgresql"),
        primary_key=True,
    )


class SnapshotRow(Base):
    """A case with its suggestions at one time. It never changes, so a decision can point at it."""

    __tablename__ = "snapshots"
    __table_args__ = _EXACT_TEXT

    digest: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    scored: Mapped[bytes] = mapped_column(_BLOB)
    finding: Mapped[bytes] = mapped_column(_BLOB)


class FacetRow(Base):
    """One combination of the filters that have few values, and how many violations have it."""

    __tablename__ = "facets"
    __table_args__ = (Unique("wiki_id", "status", "constraint_type", "agreement", "band"), _EXACT_TEXT)

    id: Mapped[int] = mapped_column(primary_key=True)
    wiki_id: Mapped[int] = mapped_column(ForeignKey("wikis.id"))
    status: Mapped[str] = mapped_column(_ENUM)
    constraint_type: Mapped[str] = mapped_column(_NAME)
    agreement: Mapped[str] = mapped_column(_ENUM)
    band: Mapped[int]  # The highest confidence filter, in percent, that the best suggestion passes.
    violations: Mapped[int]


class PropertyCountRow(Base):
    __tablename__ = "property_counts"
    __table_args__ = _EXACT_TEXT

    property_id: Mapped[str] = mapped_column(_ID, primary_key=True)
    facet_id: Mapped[int] = mapped_column(ForeignKey("facets.id"), primary_key=True)
    violations: Mapped[int]


class CauseRow(Base):
    """How many violations have been queued with one constraint and value, or one constraint and fix."""

    __tablename__ = "causes"
    __table_args__ = _EXACT_TEXT

    digest: Mapped[str] = mapped_column(_DIGEST, primary_key=True)
    violations: Mapped[int]


class ViolationRow(Base):
    __tablename__ = "violations"
    __table_args__ = (
        Index(None, "facet_id", "position", "id"),
        Index(None, "property_id", "facet_id", "position", "id"),
        Index(None, "subject_id", "facet_id"),
        Index(None, "other_subject_id", "facet_id"),
        Index(None, "value_key", "facet_id"),
        _EXACT_TEXT,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    wiki_id: Mapped[int] = mapped_column(ForeignKey("wikis.id"))
    identity: Mapped[str] = mapped_column(_DIGEST, unique=True)
    constraint_id: Mapped[str] = mapped_column(_ID)
    statement_id: Mapped[str | None] = mapped_column(_ID)
    subject_id: Mapped[str] = mapped_column(_ID)
    other_subject_id: Mapped[str | None] = mapped_column(_ID)  # When two entities clash.
    property_id: Mapped[str] = mapped_column(_ID)
    value_key: Mapped[str] = mapped_column(_ID)  # An entity's id, or the start of any other value.
    snapshot_digest: Mapped[str] = mapped_column(_DIGEST)
    facet_id: Mapped[int] = mapped_column(ForeignKey("facets.id"))
    repeats: Mapped[int]  # Violations with the same cause that were queued before this one.
    position: Mapped[int] = mapped_column(BigInteger)  # In the queue; the lowest comes first.
    seen_at: Mapped[float]
    # If a live scan judged it last, the newest revision which that scan had read.
    live_revision_id: Mapped[int | None] = mapped_column(BigInteger)


class DecisionRow(Base):
    """Rows are only ever added. Taking a decision back is a decision too."""

    __tablename__ = "decisions"
    __table_args__ = _EXACT_TEXT

    id: Mapped[int] = mapped_column(primary_key=True)
    request_id: Mapped[str] = mapped_column(String(36), unique=True)
    violation_id: Mapped[int] = mapped_column(ForeignKey("violations.id"), index=True)
    snapshot_digest: Mapped[str] = mapped_column(ForeignKey("snapshots.digest"), index=True)
    model_version: Mapped[str] = mapped_column(_NAME)
    curator: Mapped[str] = mapped_column(String(255))
    action: Mapped[str] = mapped_column(_ENUM)
    repair_key: Mapped[str | None] = mapped_column(_DIGEST)
    takes_back_id: Mapped[int | None] = mapped_column(ForeignKey("decisions.id"), unique=True)
    closes_case: Mapped[bool]  # It accepts a repair, or rejects the last that was left.
    decided_at: Mapped[float]
    seconds_taken: Mapped[float | None]


class VerdictRow(Base):
    """What a decision means for one suggestion of one system."""

    __tablename__ = "verdicts"
    __table_args__ = _EXACT_TEXT

    decision_id: Mapped[int] = mapped_column(ForeignKey("decisions.id"), primary_key=True)
    system: Mapped[str] = mapped_column(_NAME, primary_key=True)
    place: Mapped[int] = mapped_column(primary_key=True)  # From 1; 0 when the system had no suggestion.
    system_title: Mapped[str] = mapped_column(_NAME)
    repair_key: Mapped[str | None] = mapped_column(_DIGEST)
    outcome: Mapped[str] = mapped_column(_ENUM)


class JobRow(Base):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "state", "id"), _EXACT_TEXT)

    id: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str] = mapped_column(_NAME)
    parameters: Mapped[dict[str, Any]]
    state: Mapped[str] = mapped_column(_ENUM)
    attempts: Mapped[int]  # Since the last checkpoint.
    lease_token: Mapped[str | None] = mapped_column(_DIGEST)
    lease_expires_at: Mapped[float | None]
    checkpoint: Mapped[dict[str, Any]]
    done: Mapped[float]
    total: Mapped[float | None]
    message: Mapped[str] = mapped_column(Text)
    created_at: Mapped[float]
    finished_at: Mapped[float | None]
