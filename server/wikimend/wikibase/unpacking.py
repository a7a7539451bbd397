"""Opens a dump that is plain, gzip or bzip2."""

import bz2
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader
from pathlib import Path
from typing import TypeAlias, cast

from isal import igzip_lib

from wikimend.errors import WikimendError

# What reading raises where a packed file is cut short or damaged.
BREAKS = (EOFError, OSError, cast(type[Exception], igzip_lib.IsalError))

_READ_BYTES = 1 << 16

_Decompressor: TypeAlias = "bz2.BZ2Decompressor | igzip_lib.IgzipDecompressor"


class Unpacker:
    def __init__(self, file: BufferedReader) -> None:
        self._file = file
        self._blocks: Iterator[bytes] = iter(partial(file.read1, _READ_BYTES), b"")
        if file.peek(3).startswith(b"\x1f\x8b"):
            self._blocks = _unpack(self._blocks, partial(igzip_lib.IgzipDecompressor, igzip_lib.DECOMP_GZIP))
        elif file.peek(3).startswith(b"BZh"):
            self._blocks = _unpack(self._blocks, bz2.BZ2Decompressor)

    def read(self) -> bytes:
        """The next block; empty at the end."""
        return next(self._blocks, b"")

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


def _unpack(blocks: Iterator[bytes], new_decompressor: Callable[[], _Decompressor]) -> Iterator[bytes]:
    """isal's own file object drops the last block before a break. Dumps are many streams, end to end."""
    packed = b""
    while packed := packed or next(blocks, b""):
        decompressor = new_decompressor()
        while not decompressor.eof:
            if block := decompressor.decompress(packed, _READ_BYTES):
                yield block
            packed = b""
            if not block and not decompressor.eof and not (packed := next(blocks, b"")):
                raise EOFError("the packed data ends early")
        packed = decompressor.unused_data
