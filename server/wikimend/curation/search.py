"""Finds violations by their item or value: by id, by address, or by the words of a label."""

import re

from sqlalchemy import ColumnElement, CompoundSelect, Select, exists, select, union
from sqlalchemy.orm import aliased

from wikimend.curation.labels import words_of
from wikimend.db.schema import MAX_ID_LENGTH, LabelWordRow, ListedItemRow, TopicCountRow, ViolationRow
from wikimend.repairs.terms import Term, id_of, iri_of, is_literal, split_literal

_TYPED_ID = re.compile(
    r"(?:\S*(?:wiki/|entity/|direct/|EntityData/)|wdt?:)?(?:\w+:)?([QPL]\d+(?:-[FS]\d+)?)(?:[>#?]\S*)?",
    re.IGNORECASE,
)
_MIN_PREFIX_LENGTH = 3  # A shorter word has to match whole.
_MAX_WORDS = 8
_LAST_CHARACTER = "\U0010ffff"


def typed_id(text: str) -> str | None:
    """The id in what people type or paste: `q42`, `wd:Q42`, or an entity's address."""
    match = _TYPED_ID.fullmatch(text.strip())
    return match[1].upper() if match else None


def value_key(value: Term) -> str:
    return id_of(value) or _text_key(split_literal(value)[0] if is_literal(value) else iri_of(value))


def matching_ids(text: str) -> CompoundSelect[int]:
    """A query for the ids of the violations that a search finds."""
    ids = select(ViolationRow.id)
    queries = [ids.where(ViolationRow.value_key == _text_key(text))]
    columns = [ViolationRow.subject_id, ViolationRow.other_subject_id, ViolationRow.value_key]
    if entity_id := typed_id(text):
        queries += [ids.where(column == entity_id) for column in (*columns, ViolationRow.property_id)]
    elif words := words_of(text):
        labelled = labelled_with(words).subquery()
        queries += [
            ids.join(
                labelled, (column == labelled.c.entity_id) & (ViolationRow.wiki_id == labelled.c.wiki_id)
            )
            for column in columns
        ]
    return union(*queries)


def listed_ids(list_digest: str) -> CompoundSelect[int]:
    """A query for the ids of the violations that are on the entities of a list."""
    listed = select(ListedItemRow.entity_id).where(ListedItemRow.list_digest == list_digest)
    columns = (ViolationRow.subject_id, ViolationRow.other_subject_id)
    return union(*(select(ViolationRow.id).where(column.in_(listed)) for column in columns))


def is_topic_named(text: str) -> ColumnElement[bool]:
    """A condition on the counts by property or class: this id, or a label with these words."""
    if (words := words_of(text)) and not typed_id(text):
        return TopicCountRow.entity_id.in_(labelled_with(words).with_only_columns(LabelWordRow.entity_id))
    return TopicCountRow.entity_id == (typed_id(text) or "")


def _text_key(text: str) -> str:
    return text.strip().casefold().replace("\0", "")[:MAX_ID_LENGTH]


def labelled_with(words: list[str]) -> Select[int, str]:
    # The longest word, likely the rarest, is looked up; the others are only checked.
    words = sorted(set(words), key=len, reverse=True)[:_MAX_WORDS]
    query = select(LabelWordRow.wiki_id, LabelWordRow.entity_id).where(
        LabelWordRow.word.between(*_range(words[0]))
    )
    for word in words[1:]:
        other = aliased(LabelWordRow)
        query = query.where(
            exists().where(
                other.wiki_id == LabelWordRow.wiki_id,
                other.entity_id == LabelWordRow.entity_id,
                other.word.between(*_range(word)),
            )
        )
    return query


def _range(word: str) -> tuple[str, str]:
    # Chinese and Japanese words are short, and written without spaces between them.
    is_prefix = len(word) >= _MIN_PREFIX_LENGTH or not word.isascii()
    return word, word + _LAST_CHARACTER if is_prefix else word
