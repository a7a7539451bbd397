"""The past of a live wiki: what the archive lacks is asked for when it is needed."""

from collections.abc import Collection, Iterable, Sequence

from wikimend.scanning.history.archive import Archive, PastEdit
from wikimend.scanning.history.past_wiki import REFERRER_LIMIT, PastWiki
from wikimend.wikibase.entities import Entity, Snak
from wikimend.wikibase.history.revision import entity_id_of
from wikimend.wikibase.history.revisions_api import revision_before
from wikimend.wikibase.ids import is_entity_id, page_id_of
from wikimend.wikibase.knowledge import Absent, Holders
from wikimend.wikibase.live import LiveKnowledgeBase


class LivePastWiki(PastWiki):
    """A neighbour starts with today's state, which comes fifty to a request. `recall` costs one each."""

    def __init__(self, archive: Archive, live: LiveKnowledgeBase) -> None:
        super().__init__(archive)
        self._live = live
        self._deleted: set[str] = set()
        self._recalled: dict[str, int] = {}  # For which edit, most recently.
        self._referrers: dict[str, dict[str, list[str]]] = {}
        self._title_prefixes: dict[str, str] = {}

    def entities(self, ids: Collection[str]) -> dict[str, Entity | Absent]:
        self._fetch_present(ids)
        return super().entities(ids)

    def holders(self, snaks: Sequence[Snak]) -> list[Holders]:
        return [
            Holders(tuple(dict.fromkeys(then.entity_ids + today.entity_ids)), complete=False)
            for then, today in zip(super().holders(snaks), self._live.holders(snaks), strict=True)
        ]

    def linking_properties(self, entity_id: str) -> Collection[str]:
        return dict.fromkeys([*super().linking_properties(entity_id), *self._links_to(entity_id)])

    def referrers(self, entity_id: str, property_id: str) -> list[str]:
        today = self._links_to(entity_id).get(property_id, [])
        return list(dict.fromkeys(super().referrers(entity_id, property_id) + today))

    def recall(self, ids: Iterable[str], edit: PastEdit) -> bool:
        pages = [page for page in dict.fromkeys(map(page_id_of, ids)) if not page.startswith("P")]
        self._fetch_present(pages)
        replaced = False
        for page in pages:
            state = self._archive.state(page, self.now)
            if state is None or state.is_gapless or self._recalled.get(page) == edit.id:
                continue
            self._recalled[page] = edit.id
            if revision := revision_before(self._live.client, self._title(page), edit.id, edit.timestamp):
                self._archive.add_revision(revision)
                self._cache.pop(page, None)
                replaced = True
        return replaced

    def _fetch_present(self, ids: Iterable[str]) -> None:
        pages = dict.fromkeys(page_id_of(each) for each in ids if is_entity_id(each) and each[0] in "QPL")
        wanted = [page for page in pages if page not in self._deleted and not self._archive.state(page, 0)]
        for page, entity in self._live.read(wanted).items() if wanted else ():
            if isinstance(entity, Absent):
                self._deleted.add(page)
                continue
            self._archive.add_entity(entity)
            if entity.id != page:
                self._archive.add_redirect(page, entity.id)

    def _links_to(self, entity_id: str) -> dict[str, list[str]]:
        """Who links to the entity today, by property."""
        if entity_id not in self._referrers:
            reply = self._live.client.get(
                action="query",
                list="backlinks",
                bltitle=self._title(entity_id),
                blnamespace=self._live.client.settings.item_namespace,
                bllimit=REFERRER_LIMIT,
            )
            ids = [entity_id_of(page["title"]) for page in reply["query"]["backlinks"]]
            links = self._referrers[entity_id] = {}
            for referrer in self._live.read(list(filter(is_entity_id, ids))).values():
                if isinstance(referrer, Entity):
                    self._archive.add_entity(referrer)
                    for statement in referrer.statements():
                        if statement.mainsnak.entity_id == entity_id:
                            links.setdefault(statement.mainsnak.property, []).append(referrer.id)
        return self._referrers[entity_id]

    def _title(self, entity_id: str) -> str:
        kind = entity_id[0]
        if kind not in self._title_prefixes:
            page = self._live.client.entities([entity_id], props="info").get(entity_id)
            if page is None:
                return entity_id
            self._title_prefixes[kind] = page["title"].removesuffix(page["id"])
        return self._title_prefixes[kind] + entity_id
