"""Reads tables of labels: an `id` column, and `label` (English) or `label_<language>` columns."""

import re
from collections.abc import Iterator
from pathlib import Path

from wikimend.curation.labels import Label
from wikimend.curation.search import typed_id
from wikimend.errors import WikimendError
from wikimend.tables import read_table

_LABEL_COLUMN = re.compile(r"label(?:[ _-]([a-z]{2,3}(?:-[a-z0-9]{1,8}){0,3}))?")
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_labels(path: Path) -> Iterator[Label]:
    languages: dict[str, str] = {}
    for line, cells in read_table(path, required=["id"], quoted=False):
        row = _without_spreadsheet_quotes(cells)
        if (entity_id := typed_id(row["id"])) is None:
            raise WikimendError(f"{path}, line {line}: {row['id'][:80]!r} is not an id such as Q42 or P31.")
        for column, text in row.items():
            if column not in languages:
                match = _LABEL_COLUMN.fullmatch(column)
                languages[column] = (match[1] or "en") if match else ""
            if text and languages[column]:
                yield Label(entity_id, languages[column], text.replace("\0", ""))
    if not any(languages.values()):
        raise WikimendError(
            f"{path} has no labels. They go in a column called 'label_en', 'label_de' and so on."
        )


def _without_spreadsheet_quotes(row: dict[str, str]) -> dict[str, str]:
    """A label may be in quotes of its own. A spreadsheet's show by doubled quotes, or by a quoted id."""
    quotes_all = row["id"].startswith('"')
    return row | {
        column: match[1].replace('""', '"')
        for column, text in row.items()
        if (quotes_all or '""' in text) and (match := _QUOTED.fullmatch(text))
    }
