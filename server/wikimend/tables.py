"""Reads the tables that users bring: tab, comma or semicolon separated, gzipped or not."""

import csv
import gzip
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from wikimend.errors import WikimendError

MAX_CELL_CHARACTERS = 4_000_000
_HEADER_WITHIN_LINES = 20


class NoHeaderError(WikimendError):
    """No line near the top has the required columns."""


def read_table(
    path: Path, required: Sequence[str], quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row that is not blank with its line number, keyed by lower-case column name.

    The header is the first line that has the `required` columns, which also settles the separator.
    With `quoted=False`, quotes in a tab-separated file are ordinary text.
    """
    csv.field_size_limit(MAX_CELL_CHARACTERS)
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    line = 0
    try:
        with opener(path, "rt", encoding="utf-8-sig", newline="") as file:
            header_line, separator, names = _find_header(path, file, required)
            quote = '"' if quoted or separator != "\t" else None
            text = ""
            reader = csv.reader(
                ((text := raw) for raw in file), delimiter=separator, quotechar=quote, strict=True
            )
            for cells in reader:
                line = header_line + reader.line_num
                row = dict(zip(names, map(str.strip, cells), strict=False))
                if not any(row.values()):
                    continue
                if any(cell.strip() for cell in cells[len(names) :]):
                    raise WikimendError(
                        f"{path}, line {line}: it has more cells than the header has columns."
                    )
                # Editors trim trailing tabs, so a short row is suspect only where the file just stops.
                if len(cells) < len(names) and not text.endswith(("\n", "\r")):
                    raise WikimendError(f"{path}, line {line}: the file seems cut off in this row.")
                yield line, dict.fromkeys(required, "") | row
    except UnicodeDecodeError as error:
        raise WikimendError(f"{path} is not UTF-8 text. Save it as UTF-8 and try again.") from error
    except (csv.Error, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise WikimendError(f"{path} cannot be read past line {line}: {error}.") from error


def _find_header(path: Path, lines: Iterator[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _HEADER_WITHIN_LINES), start=1):
        for separator in "\t,;":
            names = [name.strip().lower() for name in next(csv.reader([line], delimiter=separator), [])]
            if set(required) <= set(names):
                return number, separator, names
    raise NoHeaderError(f"{path} has no header with the columns {', '.join(map(repr, required))}.")
