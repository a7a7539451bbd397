"""Adds to cases the facts of the pages that their values link to."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from msgspec.structs import replace

from wikimend.repairs.case import Case, Page, reduce_page
from wikimend.repairs.terms import Term, id_of, iri_of, is_literal, split_literal
from wikimend.scanning.pages.cache import PageCache, page_key
from wikimend.scanning.pages.download import Downloader, UnreachableError, web_url
from wikimend.scanning.pages.visitor import Visitor
from wikimend.wikibase.entities import Entity
from wikimend.wikibase.knowledge import Absent, KnowledgeBase
from wikimend.wikibase.page_settings import PageSettings
from wikimend.wikibase.values import StringValue

_HOSTS_AT_ONCE = 16
_PLAIN_IN_IDENTIFIER = ";@$!*(),/~:"  # What Wikibase leaves unescaped when it links an identifier.


class _Link(NamedTuple):
    case: Case
    value: Term
    address: str
    key: bytes


class PageFetcher:
    def __init__(self, settings: PageSettings, downloader: Downloader, cache_file: Path) -> None:
        self._settings = settings
        self._visitor = Visitor(settings, downloader)
        self._cache = PageCache(cache_file, settings.cache_days)

    def with_pages(self, cases: Sequence[Case], knowledge: KnowledgeBase) -> list[Case]:
        """The same cases, with a page for each link that could be visited."""
        predicates = {predicate for case in cases for _, predicate, _ in case.triples}
        properties = knowledge.entities(set(filter(None, map(id_of, predicates))))
        links = [list(self._links(case, properties)) for case in cases]
        pages = self._pages([link for own in links for link in own])
        return [
            replace(case, pages={link.value: pages[link.key] for link in own if link.key in pages})
            for case, own in zip(cases, links, strict=True)
        ]

    def close(self) -> None:
        self._cache.close()

    def _links(self, case: Case, properties: Mapping[str, Entity | Absent]) -> Iterator[_Link]:
        for _, predicate, value in case.triples:
            definition = properties.get(id_of(predicate) or "")
            if isinstance(definition, Entity) and (address := self._address(definition, value)):
                yield _Link(case, value, address, page_key(case, value, address))

    def _address(self, definition: Entity, value: Term) -> str | None:
        if definition.datatype == "url" and value.startswith("<") and id_of(value) is None:
            return iri_of(value)
        if definition.datatype == "external-id" and is_literal(value):
            for statement in definition.best(self._settings.formatter_property):
                formatter = statement.mainsnak.datavalue
                if isinstance(formatter, StringValue) and "$1" in formatter.value:
                    identifier = quote(split_literal(value)[0], safe=_PLAIN_IN_IDENTIFIER)
                    return formatter.value.replace("$1", identifier)
        return None

    def _pages(self, links: Sequence[_Link]) -> dict[bytes, Page]:
        pages: dict[bytes, Page] = {}
        by_host: dict[str | None, dict[str, list[_Link]]] = {}
        for link in links:
            if page := self._cache.get(link.key):
                pages[link.key] = page
                continue
            try:
                host = web_url(link.address).host
            except UnreachableError:
                continue
            by_host.setdefault(host, {}).setdefault(link.address, []).append(link)
        stop = threading.Event()
        with ThreadPoolExecutor(_HOSTS_AT_ONCE) as pool:
            try:
                for fetched in pool.map(lambda wanted: self._fetch(wanted, stop), by_host.values()):
                    pages |= fetched
            finally:
                stop.set()  # Or Ctrl-C would wait for every page still to come.
        return pages

    def _fetch(self, wanted: Mapping[str, Sequence[_Link]], stop: threading.Event) -> dict[bytes, Page]:
        pages = {}
        for address, links in wanted.items():
            if stop.is_set():
                break
            if visit := self._visitor.visit(address):
                for case, value, _, key in links:
                    pages[key] = reduce_page(case, value, visit.location, visit.status, visit.text)
                    if visit.status < 500:
                        self._cache.put(key, pages[key])
        return pages
