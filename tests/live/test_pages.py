import gzip
import shutil
import ssl
import subprocess
import time
import tracemalloc
from contextlib import closing
from itertools import pairwise

import pytest
import requests.utils

from tests.live.builders import claim, prop
from tests.live.web_site import Site
from tests.loopback_wiki import Reply
from wikimend.repairs.case import Case, Constraint, Description, Page
from wikimend.repairs.terms import entity_term, iri_term, literal_term, predicate_term
from wikimend.scanning.pages.download import Downloader
from wikimend.scanning.pages.fetcher import PageFetcher
from wikimend.scanning.pages.visitor import MAX_REDIRECTS, Visitor
from wikimend.wikibase.entities import entity_from_json
from wikimend.wikibase.knowledge import MemoryKnowledgeBase
from wikimend.wikibase.page_settings import PageSettings

LOOPBACK_ONLY = Downloader("wikimend/test", permitted=lambda address: str(address) == "127.0.0.1")


@pytest.fixture
def site():
    with Site() as running:
        yield running


def visitor(**settings):
    return Visitor(PageSettings(**{"seconds_per_host": 0} | settings), LOOPBACK_ONLY)


def case_of(property_id, *values, label="Ada & Co"):
    subject, predicate = entity_term("Q1"), predicate_term(property_id)
    triples = tuple((subject, predicate, value) for value in values)
    return Case(Constraint("<c>", "single", predicate), triples, {subject: Description(labels={"en": label})})


def pages_of(site, folder, *cases, downloader=LOOPBACK_ONLY, **settings):
    formatters = claim("P1630", f"{site.url}/old/$1"), claim("P1630", f"{site.url}/id/$1?x=1", "preferred")
    properties = [prop("P1", "external-id", *formatters), prop("P2", "url"), prop("P3", "commonsMedia")]
    knowledge = MemoryKnowledgeBase(map(entity_from_json, properties), complete=False)
    settings = PageSettings(seconds_per_host=0, **settings)
    with closing(PageFetcher(settings, downloader, folder / "pages.sqlite")) as fetcher:
        return [case.pages for case in fetcher.with_pages(cases, knowledge)]


def test_identifiers_and_urls_become_page_facts(site, tmp_path):
    site.pages["/id/a/b%20%23%3F?x=1"] = Reply(302, headers={"Location": "/ada"})
    site.pages["/ada"] = Reply(200, "<h1>Ada &amp; Co</h1> a private remark")
    found, gone, url = literal_term("a/b #?"), literal_term("gone"), iri_term(f"{site.url}/ada#top")
    ada = Page(f"{site.url}/ada", 200, (entity_term("Q1"),))
    cases = case_of("P1", found, gone), case_of("P2", url), case_of("P3", url), case_of("P9", found)
    assert pages_of(site, tmp_path, *cases) == [
        {found: ada, gone: Page(f"{site.url}/id/gone?x=1", 404)},
        {url: ada},
        {},
        {},
    ]
    assert site.visits[-1][1]["User-Agent"] == "wikimend/test"
    assert not any(b"private remark" in path.read_bytes() for path in tmp_path.iterdir())


def test_facts_are_cached_for_the_labels_that_were_looked_for(site, tmp_path):
    site.pages["/a"] = Reply(200, "Grace")
    url = iri_term(f"{site.url}/a")
    first = pages_of(site, tmp_path, case_of("P2", url), case_of("P2", url, label="Other"))
    assert pages_of(site, tmp_path, case_of("P2", url)) == first[:1]
    assert site.paths.count("/a") == 1
    assert pages_of(site, tmp_path, case_of("P2", url, label="Grace"))[0][url].mentions
    pages_of(site, tmp_path, case_of("P2", url), cache_days=0)
    assert site.paths.count("/a") == 3


def test_by_default_loopback_is_not_visited(site, tmp_path):
    case = case_of("P2", iri_term(f"{site.url}/a"))
    assert pages_of(site, tmp_path, case, downloader=Downloader("test")) == [{}]
    assert site.visits == []


def test_robots_txt_is_read_once_and_obeyed_after_redirects(site):
    site.pages["/robots.txt"] = Reply(
        200, "User-agent: *\nDisallow: /\n\nUser-agent: wikimend\nDisallow: /*.secret"
    )
    site.pages["/door"] = Reply(301, headers={"Location": "/b.secret"})
    visit = visitor().visit
    assert [bool(visit(site.url + path)) for path in ("/a.secret", "/door", "/open")] == [False, False, True]
    assert site.paths == ["/robots.txt", "/door", "/open"]


def test_a_failing_robots_txt_forbids_everything(site):
    site.pages["/robots.txt"] = Reply(500)
    visit = visitor().visit
    assert visit(f"{site.url}/a") is visit(f"{site.url}/b") is None
    assert site.paths == ["/robots.txt"]


@pytest.mark.parametrize(("own_pause", "robots"), [(0.1, ""), (0, "User-agent: *\nCrawl-delay: 0.1")])
def test_requests_to_a_host_are_paced(site, own_pause, robots):
    site.pages["/robots.txt"] = Reply(200, robots)
    visit = visitor(seconds_per_host=own_pause).visit
    assert visit(f"{site.url}/a")
    assert visit(f"{site.url}/b")
    assert all(later[2] - earlier[2] >= 0.1 for earlier, later in pairwise(site.visits))


def test_a_busy_host_is_left_alone_and_gives_no_fact(site):
    site.pages["/a"] = Reply(429, headers={"Retry-After": "120"})
    visit = visitor().visit
    assert visit(f"{site.url}/a") is visit(f"{site.url}/b") is None
    assert site.paths == ["/robots.txt", "/a"]


def test_a_redirect_loop_ends(site):
    site.pages["/a"] = Reply(302, headers={"Location": "/a"})
    assert visitor().visit(f"{site.url}/a") is None
    assert site.paths.count("/a") == 1 + MAX_REDIRECTS


def test_a_page_is_unpacked_no_further_than_the_cap(site):
    packed = gzip.compress(gzip.compress(b"x" * 30_000_000, 1))
    site.pages["/a"] = Reply(200, packed, {"Content-Encoding": "gzip, gzip"})
    tracemalloc.start()
    try:
        assert visitor(max_bytes=1000).visit(f"{site.url}/a").text == "x" * 1000
        assert tracemalloc.get_traced_memory()[1] < 10_000_000
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("start", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_is_cut_off(site, start):
    sent = []

    def trickle(stream):
        stream.write(start)
        for _ in range(500):
            sent.append(stream.write(b"x"))
            time.sleep(0.02)

    site.pages["/a"] = trickle
    assert visitor(timeout_seconds=0.4).visit(f"{site.url}/a") is None
    assert len(sent) < 500


@pytest.mark.parametrize(
    ("content_type", "encoding", "text"),
    [
        ("text/html; charset=ISO-8859-1", "latin-1", "Zoë"),
        ("text/html; charset=nonsense", "utf-8", "Zoë"),
        ("text/html; charset=zlib", "utf-8", "Zoë"),
        ("image/png", "utf-8", ""),
    ],
)
def test_text_is_decoded_as_declared(site, content_type, encoding, text):
    site.pages["/a"] = Reply(200, "Zoë".encode(encoding), {"Content-Type": content_type})
    assert visitor().visit(f"{site.url}/a").text == text


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_certificate_is_checked_against_the_name_though_an_address_is_dialled(tmp_path, monkeypatch):
    pem = tmp_path / "site.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost"
    options = ["-addext", "subjectAltName=DNS:localhost", "-keyout", tmp_path / "key", "-out", pem]
    subprocess.run([*request.split(), *options], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem, tmp_path / "key")
    with Site(tls) as site:
        assert visitor().visit(f"https://localhost:{site.port}/") is None
        monkeypatch.setattr(requests.utils, "DEFAULT_CA_BUNDLE_PATH", str(pem))
        assert visitor().visit(f"https://127.0.0.1:{site.port}/") is None
        assert visitor().visit(f"https://localhost:{site.port}/").status == 404
        assert site.visits[-1][1]["Host"] == f"localhost:{site.port}"
