"""What the wiki holds: pages, their revisions, and the list of recent changes."""

import json
import threading
from dataclasses import dataclass, field
from datetime import UTC, datetime
from xml.etree import ElementTree

_MAPS = ("labels", "descriptions", "aliases", "claims", "sitelinks")
_PAGE_KEYS = ("pageid", "ns", "title", "lastrevid", "modified", "redirects")


@dataclass
class Revision:
    id: int
    parent_id: int
    timestamp: str
    content: str
    user: str
    comment: str
    tags: list[str]
    minor: bool = False


@dataclass
class Page:
    id: int
    entity_id: str
    namespace: int
    title: str
    revisions: list[Revision] = field(default_factory=list)

    @property
    def entity(self):
        return json.loads(self.revisions[-1].content)


@dataclass
class Change:
    id: int
    page: Page
    timestamp: str
    revision: Revision | None  # None for a deletion.


def now():
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def snaks_of(entity):
    for statements in (entity.get("claims") or {}).values():
        for statement in statements:
            yield statement["mainsnak"]
            groups = [reference["snaks"] for reference in statement.get("references", ())]
            for group in [statement.get("qualifiers", {}), *groups]:
                for snaks in group.values():
                    yield from snaks


class Pages:
    def __init__(self, item_namespace=0, property_namespace=120):
        self.item_namespace = item_namespace
        self.property_namespace = property_namespace
        self.lock = threading.RLock()
        self.pages = {}
        self.changes = []
        self.datatypes = {}
        self.last_page_id = self.last_revision_id = self.last_change_id = 0

    def save(self, entity, *, user="Editor", comment="", tags=(), timestamp=None):
        """Add a revision that holds `entity`, given as in a dump. Returns the revision."""
        stored = json.loads(json.dumps({key: entity[key] for key in entity if key not in _PAGE_KEYS}))
        # Revision texts have no snak datatypes, and write an empty map as a list.
        for snak in snaks_of(stored):
            if datatype := snak.pop("datatype", None):
                self.datatypes.setdefault(snak["property"], datatype)
        for key in _MAPS if stored["type"] == "item" else _MAPS[:-1]:
            stored[key] = stored.get(key) or []
        return self._append(stored["id"], stored, user, comment, tags, timestamp)

    def redirect(self, entity_id, target_id, *, user="Editor", timestamp=None):
        content = {"entity": entity_id, "redirect": target_id}
        comment = f"/* wbcreateredirect:0||{entity_id}|{target_id} */"
        return self._append(entity_id, content, user, comment, ["mw-new-redirect"], timestamp)

    def delete(self, entity_id):
        with self.lock:
            page = self.pages.pop(entity_id)
            self.changes = [change for change in self.changes if change.page is not page]
            self._record(page, now(), None)

    def load_export(self, path):
        """Take over the pages of a Special:Export file, with their ids, authors and times."""
        found = []
        for element in ElementTree.parse(path).iterfind("{*}page"):
            entity_id = element.findtext("{*}title").rpartition(":")[2]
            page = self.pages[entity_id] = self._new_page(entity_id, int(element.findtext("{*}id")))
            found += [(page, _revision(each)) for each in element.iterfind("{*}revision")]
        for page, revision in sorted(found, key=lambda pair: pair[1].id):
            self._add(page, revision)

    def entity(self, entity_id):
        """The newest revision of an entity, as the API gives it."""
        entity = self.pages[entity_id].entity
        for key in set(_MAPS) & set(entity):
            entity[key] = entity[key] or {}
        for snak in snaks_of(entity):
            if snak["property"] in self.datatypes:
                snak["datatype"] = self.datatypes[snak["property"]]
        return entity

    def title_of(self, entity_id):
        if entity_id.startswith("P"):
            return self.property_namespace, f"Property:{entity_id}"
        return self.item_namespace, f"Item:{entity_id}" if self.item_namespace else entity_id

    def page_titled(self, title):
        page = self.pages.get(title.rpartition(":")[2])
        return page if page and page.title == title else None

    def _new_page(self, entity_id, page_id):
        self.last_page_id = max(self.last_page_id, page_id)
        return Page(page_id, entity_id, *self.title_of(entity_id))

    def _append(self, entity_id, content, user, comment, tags, timestamp):
        with self.lock:
            if entity_id not in self.pages:
                self.pages[entity_id] = self._new_page(entity_id, self.last_page_id + 1)
            page = self.pages[entity_id]
            parent_id = page.revisions[-1].id if page.revisions else 0
            text = json.dumps(content, separators=(",", ":"))
            revision_id = self.last_revision_id + 1
            revision = Revision(revision_id, parent_id, timestamp or now(), text, user, comment, list(tags))
            self._add(page, revision)
            return revision

    def _add(self, page, revision):
        page.revisions.append(revision)
        self.last_revision_id = max(self.last_revision_id, revision.id)
        if page.entity_id.startswith("P"):
            self.datatypes[page.entity_id] = page.entity["datatype"]
        self._record(page, revision.timestamp, revision)

    def _record(self, page, timestamp, revision):
        self.last_change_id += 1
        self.changes.append(Change(self.last_change_id, page, timestamp, revision))


def _revision(element):
    return Revision(
        id=int(element.findtext("{*}id")),
        parent_id=int(element.findtext("{*}parentid", "0")),
        timestamp=element.findtext("{*}timestamp"),
        content=element.findtext("{*}text"),
        user=element.findtext("{*}contributor/{*}username") or element.findtext("{*}contributor/{*}ip"),
        comment=element.findtext("{*}comment", ""),
        tags=[],
        minor=element.find("{*}minor") is not None,
    )
