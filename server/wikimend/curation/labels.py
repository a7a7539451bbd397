"""Labels of entities, per wiki and language, and the words by which they are found."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from wikimend.batching import batched
from wikimend.db.schema import MAX_WORD_LENGTH, LabelRow, LabelWordRow

_FALLBACK_LANGUAGES = ("en", "mul")
_WORD = re.compile(r"\w+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_IDS_PER_QUERY = 2000


class Label(NamedTuple):
    entity_id: str
    language: str
    text: str


def preferred(texts: Mapping[str, str]) -> tuple[str, str] | None:
    """The language and text to show: English, then the default for all languages, then any."""
    for language in _FALLBACK_LANGUAGES:
        if text := texts.get(language):
            return language, text
    return min(((language, text) for language, text in texts.items() if text), default=None)


def words_of(text: str) -> list[str]:
    """Without case or accents, which people leave out when they search."""
    plain = text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))
    return [word[:MAX_WORD_LENGTH] for word in _WORD.findall(plain.casefold())]


def load_labels(session: Session, wiki_id: int, entity_ids: Collection[str]) -> dict[str, dict[str, str]]:
    """Texts by entity and language. An entity without labels is left out."""
    labels: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for batch in batched(entity_ids, _IDS_PER_QUERY):
        rows = session.connection().execute(
            select(LabelRow.entity_id, LabelRow.language, LabelRow.text).where(
                LabelRow.wiki_id == wiki_id, LabelRow.entity_id.in_(batch)
            )
        )
        for entity_id, language, text in rows:
            labels[entity_id][language] = text
    return dict(labels)


def save_labels(session: Session, wiki_id: int, labels: Sequence[Label]) -> None:
    """Add or replace labels, within a `writing` transaction."""
    stored = load_labels(session, wiki_id, {label.entity_id for label in labels})
    changed: dict[str, dict[str, str]] = {}
    for entity_id, language, text in labels:
        if text and changed.get(entity_id, stored.get(entity_id, {})).get(language) != text:
            changed.setdefault(entity_id, dict(stored.get(entity_id, {})))[language] = text
    connection = session.connection()
    for batch in batched(changed.keys() & stored.keys(), _IDS_PER_QUERY):
        for table in (LabelRow, LabelWordRow):
            connection.execute(delete(table).where(table.wiki_id == wiki_id, table.entity_id.in_(batch)))
    label_rows = [
        {"wiki_id": wiki_id, "entity_id": entity_id, "language": language, "text": text}
        for entity_id, texts in changed.items()
        for language, text in texts.items()
    ]
    word_rows = [
        {"wiki_id": wiki_id, "entity_id": entity_id, "word": word}
        for entity_id, texts in changed.items()
        for word in set(words_of(" ".join(texts.values())))
    ]
    if label_rows:
        connection.execute(insert(LabelRow), label_rows)
    if word_rows:
        connection.execute(insert(LabelWordRow), word_rows)
