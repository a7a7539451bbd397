"""Opens a dump that is plain, gzip or bzip2."""

import bz2
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase, BufferedReader
from pathlib import Path
from typing import cast

from isal import igzip, isal_zlib

from wikimend.errors import WikimendError

# What reading raises where a packed file is cut short or damaged.
BREAKS: tuple[type[Exception], ...] = (EOFError, OSError, isal_zlib.error)

_READ_BYTES = 1 << 16


class Unpacker:
    def __init__(self, file: BufferedReader) -> None:
        self._file = file
        self._stream: BufferedIOBase = file
        if file.peek(3).startswith(b"\x1f\x8b"):
            self._stream = cast(BufferedIOBase, igzip.IGzipFile(fileobj=file))  # type: ignore[no-untyped-call]
        elif file.peek(3).startswith(b"BZh"):
            self._stream = bz2.BZ2File(file)

    def read(self) -> bytes:
        """The next block; empty at the end."""
        # `read1` hands over what precedes a break, where `read` would lose it.
        return self._stream.read1(_READ_BYTES)

    @property
    def bytes_read(self) -> int:
        """Of the file as it is stored."""
        return self._file.tell() if self._file.seekable() else 0


@contextmanager
def unpacked(path: Path) -> Iterator[Unpacker]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise WikimendError(f"Cannot read {path}: {error.strerror}.") from error
    with file:
        yield Unpacker(file)
