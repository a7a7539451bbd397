"""A wiki as it stood at some revision, as far as an archive knows."""

from collections.abc import Collection, Iterable, Sequence

from wikimend.scanning.history.archive import FOREVER, Archive, PastEdit
from wikimend.wikibase.entities import Entity, Snak
from wikimend.wikibase.ids import page_id_of
from wikimend.wikibase.knowledge import HOLDER_LIMIT, Absent, Holders, KnowledgeBase, part_of, value_key

# One edit can repair thousands of statements that point to its item. They are one incident, so a few will do.
REFERRER_LIMIT = 100

_CACHED_STATEMENTS = 30_000


class PastWiki(KnowledgeBase):
    """`now` only moves forward. Properties are always in their newest state, and so are constraints."""

    def __init__(self, archive: Archive) -> None:
        self.now = 0  # The last revision that has been saved.
        self.lacked: set[str] = set()  # The ids asked for in vain. Whoever reads it may clear it.
        self._archive = archive
        self._cache: dict[str, tuple[Entity | Absent | str, int]] = {}  # With the revision that outdates it.
        self._cached_statements = 0

    def entities(self, ids: Collection[str]) -> dict[str, Entity | Absent]:
        return {entity_id: part_of(self._page(page_id_of(entity_id)), entity_id) for entity_id in ids}

    def holders(self, snaks: Sequence[Snak]) -> list[Holders]:
        found = (self._archive.holders(value_key(snak), self.now, HOLDER_LIMIT) for snak in snaks)
        return [Holders(tuple(ids), complete=False) for ids in found]

    def linking_properties(self, entity_id: str) -> Collection[str]:
        """The properties of the statements that may have this entity as their value."""
        return self._archive.properties_with_value(entity_id)

    def referrers(self, entity_id: str, property_id: str) -> list[str]:
        """Some of the entities that may have such a statement."""
        return self._archive.holders((property_id, entity_id), self.now, REFERRER_LIMIT)

    def recall(self, ids: Iterable[str], edit: PastEdit) -> bool:
        """Try to replace approximate states by those from just before the edit. Returns whether any was."""
        return False

    def is_from_the_future(self, entity_id: str) -> bool:
        """Whether a later state stands in for the entity's, or for that of the page that it redirects to."""
        page_id = page_id_of(entity_id)
        if page_id.startswith("P"):
            return True
        page = self._page(page_id)
        ids = (page_id, page.id) if isinstance(page, Entity) else ()
        states = (self._archive.state(each, self.now) for each in ids)
        return any(state is not None and state.id > self.now for state in states)

    def _page(self, entity_id: str) -> Entity | Absent:
        page = self._state(entity_id)
        if isinstance(page, str):
            page = self._state(page)
        return Absent.UNKNOWN if isinstance(page, str) else page

    def _state(self, entity_id: str) -> Entity | Absent | str:
        if (cached := self._cache.get(entity_id)) and cached[1] > self.now:
            return cached[0]
        moment = FOREVER if entity_id.startswith("P") else self.now
        if (state := self._archive.state(entity_id, moment)) is None:
            self.lacked.add(entity_id)
            return Absent.UNKNOWN
        is_yet_to_come = state.is_first and state.id > moment
        page = Absent.MISSING if is_yet_to_come else self._archive.read(state.row) or Absent.UNKNOWN
        if self._cached_statements > _CACHED_STATEMENTS:
            self._cache.clear()
            self._cached_statements = 0
        self._cached_statements += 1 + (
            sum(map(len, page.claims.values())) if isinstance(page, Entity) else 0
        )
        self._cache[entity_id] = page, state.until
        return page
