"""`Archive`: every known state of every entity, on disk, to be looked up by revision."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import msgspec
from isal import isal_zlib

from wikimend.errors import WikimendError
from wikimend.scanning.history.changes import Fact, changed_properties, difference
from wikimend.wikibase.entities import Entity, decode_entity, encode_entity
from wikimend.wikibase.history.revision import Revision
from wikimend.wikibase.knowledge import ValueKey, value_keys

# Stands for the revision of an entity from a dump that does not give one: it may be later than any edit.
UNDATED = 2**62
FOREVER = UNDATED + 1

_CREATED = 0  # The parent of a page's first revision. A state from a dump has none at all.
_MERGE_COMMENT = "/* wbmergeitems-"
_MAX_REDIRECT_BYTES = 200

_TABLES = """
    CREATE TABLE states (
        entity TEXT, id INTEGER, parent INTEGER, timestamp TEXT, is_merge INTEGER, redirect TEXT, content BLOB
    );
    CREATE INDEX states_in_order ON states (entity, id, parent);
    CREATE TABLE holdings (value TEXT, property TEXT, entity TEXT, since INTEGER, until INTEGER);
    CREATE TABLE edits (id INTEGER, entity TEXT, timestamp TEXT, undone BLOB);
"""


class State(NamedTuple):
    """A revision of a page, and the span of the wiki's revisions for which it stands in."""

    id: int
    until: int  # The first revision of the wiki for which it no longer stands.
    is_first: bool  # It created the page.
    is_gapless: bool  # No unknown revision of the page lies between it and `until`.
    row: int  # For `Archive.read`.


class PastEdit(NamedTuple):
    """A revision that added or deleted triples."""

    id: int
    entity_id: str
    timestamp: str
    undone: frozenset[Fact]  # Those whose addition or deletion a later revision took back.


class _Redirect(msgspec.Struct):
    redirect: str


class Archive:
    """Add states in any order, then call `index` once. States added after that only serve look-ups."""

    def __init__(self) -> None:
        self.revisions = 0
        self.hidden_revisions = 0
        self.unreadable_revisions = 0
        self.edit_count = 0
        # A database without a name is a temporary file that even a killed process does not leave behind.
        self._database = sqlite3.connect("")
        self._database.executescript(f"PRAGMA journal_mode = OFF; PRAGMA cache_size = -32000; {_TABLES}")

    def close(self) -> None:
        self._database.close()

    def add_revision(self, revision: Revision) -> None:
        is_new = self._insert(
            revision.entity_id,
            revision.id,
            revision.parent_id or _CREATED,
            revision.timestamp,
            revision.comment.startswith(_MERGE_COMMENT),
            revision.content,
        )
        self.revisions += is_new
        self.hidden_revisions += is_new and revision.content is None

    def add_entity(self, entity: Entity) -> None:
        """A state that comes without its history. Add these after the revisions."""
        self._insert(entity.id, entity.lastrevid or UNDATED, None, "", False, encode_entity(entity))

    def add_redirect(self, entity_id: str, target_id: str) -> None:
        self._insert(entity_id, UNDATED, None, "", False, msgspec.json.encode(_Redirect(target_id)))

    def count_pages(self) -> int:
        return int(self._database.execute("SELECT count(DISTINCT entity) FROM states").fetchone()[0])

    def index(self) -> Iterator[str]:
        """Find the edits, and who held which value when. Yields each page's id when it is done."""
        rows = self._database.execute("SELECT * FROM states ORDER BY entity, id")
        for entity_id, states in groupby(rows, itemgetter(0)):
            page = _PageIndex(entity_id)
            for _, revision_id, parent_id, timestamp, is_merge, redirect, content in states:
                entity = Entity(entity_id) if redirect else _decode(entity_id, content)
                if entity is not None:
                    page.follow(entity, revision_id, parent_id, timestamp, is_merge)
                elif content is not None:
                    self.unreadable_revisions += 1
            self._database.executemany("INSERT INTO holdings VALUES (?, ?, ?, ?, ?)", page.holdings())
            self._database.executemany("INSERT INTO edits VALUES (?, ?, ?, ?)", page.edits())
            yield entity_id
        self._database.execute("CREATE INDEX holdings_by_value ON holdings (value, property, since)")
        self.edit_count = self._database.execute("SELECT count(*) FROM edits").fetchone()[0]

    def edits(self) -> Iterator[PastEdit]:
        """In the order in which they were made."""
        decode = msgspec.msgpack.Decoder(frozenset[Fact]).decode
        for *columns, undone in self._database.execute("SELECT * FROM edits ORDER BY id"):
            yield PastEdit._make([*columns, decode(undone)])

    def state(self, entity_id: str, revision_id: int) -> State | None:
        """The page's last known state up to that revision or, if there is none, its first one after."""
        select = "SELECT id, parent, rowid FROM states WHERE entity = ? AND id"
        key = (entity_id, revision_id)
        earlier = self._database.execute(f"{select} <= ? ORDER BY id DESC LIMIT 1", key).fetchone()
        later = self._database.execute(f"{select} > ? ORDER BY id LIMIT 1", key).fetchone()
        if not (earlier or later):
            return None
        state_id, parent_id, row = earlier or later
        is_gapless = later is None or later[1] == (state_id if earlier else _CREATED)
        return State(state_id, later[0] if later else FOREVER, parent_id == _CREATED, is_gapless, row)

    def read(self, row: int) -> Entity | str | None:
        """The entity, or the id that it redirects to; `None` if the revision is hidden or unreadable."""
        query = "SELECT entity, redirect, content FROM states WHERE rowid = ?"
        entity_id, redirect, content = self._database.execute(query, (row,)).fetchone()
        return str(redirect) if redirect else _decode(entity_id, content)

    def entity_at(self, entity_id: str, revision_id: int) -> Entity | None:
        state = self.state(entity_id, revision_id)
        page = state and self.read(state.row)
        return page if isinstance(page, Entity) else None

    def holders(self, key: ValueKey, revision_id: int, limit: int) -> list[str]:
        rows = self._database.execute(
            "SELECT entity FROM holdings WHERE property = ?1 AND value = ?2 AND since <= ?3 AND until > ?3 "
            "LIMIT ?4",
            (*key, revision_id, limit),
        )
        return [entity_id for (entity_id,) in rows]

    def properties_with_value(self, value: str) -> list[str]:
        # Stepping through the index costs one look-up per property, however popular the value is.
        query = "SELECT min(property) FROM holdings WHERE value = ? AND property > ?"
        found = [""]
        while following := self._database.execute(query, (value, found[-1])).fetchone()[0]:
            found.append(following)
        return found[1:]

    def _insert(
        self,
        entity_id: str,
        revision_id: int,
        parent_id: int | None,
        timestamp: str,
        is_merge: bool,
        content: bytes | None,
    ) -> bool:
        """Returns whether the state is new: files may overlap."""
        packed = content and isal_zlib.compress(content, 1)
        cursor = self._database.execute(
            "INSERT INTO states SELECT ?1, ?2, ?3, ?4, ?5, ?6, ?7 "
            "WHERE NOT EXISTS (SELECT 1 FROM states WHERE entity = ?1 AND id = ?2)",
            (entity_id, revision_id, parent_id, timestamp, is_merge, _redirect_target(content), packed),
        )
        return cursor.rowcount > 0


@contextmanager
def open_archive() -> Iterator[Archive]:
    try:
        with closing(Archive()) as archive:
            yield archive
    except sqlite3.OperationalError as error:
        raise WikimendError(
            f"The temporary copy of the history failed: {error}. Set TMPDIR to a folder with more room."
        ) from error


def _redirect_target(content: bytes | None) -> str | None:
    if content is None or len(content) > _MAX_REDIRECT_BYTES:
        return None
    try:
        return msgspec.json.decode(content, type=_Redirect).redirect
    except ValueError:
        return None


def _decode(entity_id: str, packed: bytes | None) -> Entity | None:
    if packed is None:
        return None
    try:
        entity = decode_entity(isal_zlib.decompress(packed))
    except ValueError:
        return None
    return entity if entity.id == entity_id else None


class _PageIndex:
    """Follows one page through its states, oldest first."""

    def __init__(self, entity_id: str) -> None:
        self._entity_id = entity_id
        self._current = Entity(entity_id)
        self._revision_id: int | None = None
        self._held_since: dict[ValueKey, int] = {}
        self._ended_holdings: list[tuple[ValueKey, int, int]] = []
        self._edits: dict[int, tuple[str, set[Fact]]] = {}
        self._last_changes: dict[Fact, tuple[int, bool]] = {}  # The revision, and whether it added.

    def follow(
        self, entity: Entity, revision_id: int, parent_id: int | None, timestamp: str, is_merge: bool
    ) -> None:
        is_oldest = self._revision_id is None
        if revision_id == UNDATED and not is_oldest:
            return
        before, self._current = self._current, entity
        # The oldest known state also stands in for an unknown past.
        self._update_holdings(before, entity, 0 if is_oldest and parent_id != _CREATED else revision_id)
        # A page that is emptied, for a merge or by a vandal, neither repairs nor reverts anything.
        if not is_oldest and (entity.claims or entity.labels):
            is_one_edit = parent_id == self._revision_id and not is_merge
            self._compare(before, entity, revision_id, timestamp if is_one_edit else None)
        self._revision_id = revision_id

    def holdings(self) -> Iterator[tuple[str, str, str, int, int]]:
        lasting = ((key, since, FOREVER) for key, since in self._held_since.items())
        for (property_id, value), since, until in (*self._ended_holdings, *lasting):
            yield value, property_id, self._entity_id, since, until

    def edits(self) -> Iterator[tuple[int, str, str, bytes]]:
        for revision_id, (timestamp, undone) in self._edits.items():
            yield revision_id, self._entity_id, timestamp, msgspec.msgpack.encode(undone)

    def _update_holdings(self, before: Entity, after: Entity, revision_id: int) -> None:
        changed = changed_properties(before, after)
        old, new = _keys(before, changed), _keys(after, changed)
        self._ended_holdings += [(key, self._held_since.pop(key), revision_id) for key in old - new]
        self._held_since.update(dict.fromkeys(new - old, revision_id))

    def _compare(self, before: Entity, after: Entity, revision_id: int, timestamp: str | None) -> None:
        """Without a timestamp the difference is not one person's edit, though it can still undo one."""
        changes = difference(before, after)
        if changes and timestamp is not None:
            self._edits[revision_id] = (timestamp, set())
        for adds, group in ((True, changes.added), (False, changes.deleted)):
            for change in group:
                earlier_id, added = self._last_changes.get(change.fact, (None, adds))
                if added != adds and earlier_id in self._edits:
                    self._edits[earlier_id][1].add(change.fact)
                self._last_changes[change.fact] = (revision_id, adds)


def _keys(entity: Entity, property_ids: list[str]) -> set[ValueKey]:
    claims = {property_id: entity.claims.get(property_id, ()) for property_id in property_ids}
    return set(value_keys(Entity(entity.id, entity.type, claims)))
