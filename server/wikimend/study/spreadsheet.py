"""CSV whose cells stay text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from wikimend.batching import batched

# Where the list separator is a semicolon, a spreadsheet starts a cell there too, whatever our quotes say.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[\s"]*[=+\-@＝＋－＠])""")
_ROWS_PER_CHUNK = 500


def csv_chunks(header: Sequence[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    for batch in batched(chain([header], rows), _ROWS_PER_CHUNK):
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell, row) for row in batch)
        yield text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA_START.sub("'", value)
    if isinstance(value, bool):
        return "true" if value else "false"
    return round(value, 4) if isinstance(value, float) else value
