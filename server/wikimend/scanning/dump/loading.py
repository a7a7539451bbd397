"""The first half of a scan: dump files go into a local store, resumably."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import msgspec
from msgspec import Struct

from wikimend.scanning.dump.workers import Workers, collector_paused
from wikimend.wikibase.dumps import NOTED_DAMAGE, Damage, DumpReader, decode_record, no_entities_error
from wikimend.wikibase.store import LocalStore, Packed

CHUNK_BYTES = 8 << 20
_PROGRESS = "loading"


class Loaded(Struct):
    """How far loading has come. It is saved in the same transaction as the entities that it counts."""

    files: int = 0
    records: int = 0  # Of the current file,
    entities: int = 0  # and those of them that were readable.
    constrained: bool = False  # Some property has a constraint.
    damage: list[Damage] = []
    damage_count: int = 0

    def record(self, damage: list[Damage]) -> None:
        self.damage_count += len(damage)
        self.damage += damage
        del self.damage[NOTED_DAMAGE - 1 : -1]


class _Chunk(Struct, frozen=True):
    file: str
    records: list[tuple[int, bytes]]
    background: bool
    constraint_property: str
    bytes_read: int


class _PackedChunk(Struct, frozen=True):
    packed: Packed
    damage: list[Damage]
    constrained: bool
    bytes_read: int


def progress_of(store: LocalStore) -> Loaded:
    return msgspec.json.decode(store.note(_PROGRESS) or "{}", type=Loaded)


def load(
    store: LocalStore,
    background: Sequence[Path],
    files: Sequence[Path],
    constraint_property: str,
    workers: Workers,
) -> Iterator[int]:
    """Yields how many of the files' bytes are done."""
    loaded = progress_of(store)

    def save(packed: Packed) -> None:
        store.load(packed, {_PROGRESS: msgspec.json.encode(loaded).decode()})

    paths = [*background, *files]
    for index in range(loaded.files, len(paths)):
        bytes_before = sum(path.stat().st_size for path in paths[:index])
        reader = DumpReader(paths[index])
        chunks = _chunks(reader, loaded.records, index < len(background), constraint_property)
        for done in workers.map(_pack, chunks):
            loaded.records += len(done.packed.entities) + len(done.damage)
            loaded.entities += len(done.packed.entities)
            loaded.constrained |= done.constrained
            loaded.record(done.damage)
            if not loaded.entities:
                raise no_entities_error(reader.path, done.damage)
            save(done.packed)
            yield bytes_before + done.bytes_read
        if not loaded.entities:
            raise no_entities_error(reader.path, reader.damage)
        store.put_redirects(reader.redirects)
        loaded.record(reader.damage)
        loaded.files, loaded.records, loaded.entities = index + 1, 0, 0
        save(Packed())
    store.build_index()


def _chunks(reader: DumpReader, skip: int, background: bool, constraint_property: str) -> Iterator[_Chunk]:
    records, size = [], 0
    for record in islice(reader.records(), skip, None):
        records.append(record)
        size += len(record[1]) + 200  # So that a file of tiny lines is cut into chunks as well.
        if size >= CHUNK_BYTES:
            yield _Chunk(reader.path.name, records, background, constraint_property, reader.bytes_read)
            records, size = [], 0
    if records:
        yield _Chunk(reader.path.name, records, background, constraint_property, reader.bytes_read)


@collector_paused()
def _pack(chunk: _Chunk) -> _PackedChunk:
    packed, constrained = Packed(), False
    damage: list[Damage] = []
    for line, data in chunk.records:
        if entity := decode_record(chunk.file, line, data, damage.append):
            packed.add(entity, data, background=chunk.background)
            constrained |= bool(entity.claims.get(chunk.constraint_property))
    return _PackedChunk(packed, damage, constrained, chunk.bytes_read)
