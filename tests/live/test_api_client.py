import logging
import threading
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from pydantic import ValidationError

from tests.live.builders import claim, item, prop
from tests.loopback_wiki import LoopbackWiki, Reply
from wikimend.errors import WikimendError
from wikimend.settings import Settings
from wikimend.wikibase.api import ApiError, WikiClient
from wikimend.wikibase.listings import changed_between, users_of
from wikimend.wikibase.transport import WikiError, WikiUnavailableError
from wikimend.wikibase.wiki_settings import WikiSettings


@pytest.fixture
def waits():
    return []


@pytest.fixture
def client(wiki, waits):
    wiki.save(item("Q1"))
    return WikiClient(wiki.settings(timeout_seconds=0.5), lambda seconds, reason: waits.append(seconds))


def test_requests_say_who_is_asking_and_send_maxlag(wiki):
    WikiClient(wiki.settings(contact="User:Zoë (WMF)\r\nX-Other: 1")).entities(["Q1"])
    (request,) = wiki.requests
    assert request.parameters["maxlag"] == "5"
    assert request.headers["User-Agent"].startswith("wikimend/")
    assert " (User:Zo%C3%AB %28WMF%29 X-Other: 1) mwapi/" in request.headers["User-Agent"]


def test_wikimedia_needs_a_contact():
    with pytest.raises(WikimendError, match="WIKIMEND_WIKI__CONTACT"):
        WikiClient(WikiSettings(contact=" "))


def test_another_wiki_never_inherits_wikidatas_query_service():
    assert len(WikiSettings().endpoints) == 2
    assert WikiSettings().entity_prefix == "http://www.wikidata.org/entity/"
    test_wiki = WikiSettings(api_url="https://test.wikidata.org/w/api.php")
    assert test_wiki.endpoints == ()
    assert 60 / test_wiki.seconds_between_requests < 200


@pytest.mark.parametrize(
    "address", ["wiki.example/w/api.php", "ftp://wiki.example", "http://a:b@wiki.example"]
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(ValidationError, match="must start with"):
        WikiSettings(api_url=address)


def test_settings_come_from_the_environment(wiki, monkeypatch):
    for name, value in wiki.env().items():
        monkeypatch.setenv(name, value)
    assert Settings().wiki == wiki.settings()


def test_lag_is_waited_out(wiki):
    waits = []

    def wait(seconds, reason):
        waits.append((seconds, "lagging" in reason))
        wiki.lag_seconds -= 2

    wiki.lag_seconds = 8
    assert WikiClient(wiki.settings(), wait).entities(["Q1"]) == {}
    assert waits == [(5, True), (5, True)]


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (Reply(429, "Too many requests", {"Retry-After": "17"}), 17),
        (Reply(503, "<html>", {"Retry-After": "3"}), 3),
        (Reply(429, "Too many requests"), 60),
        (Reply(429, "", {"Retry-After": "soon"}), 60),
        (Reply(429, "", {"Retry-After": "0"}), 1),
        (Reply(502, "<html>"), 1),
        (Reply(200, '{"entities": {"Q'), 1),
        (Reply(200, "{", {"Content-Length": "90", "Connection": "close"}), 1),
        (Reply(200, {"error": {"code": "internal_api_error_DBQueryError"}}), 1),
    ],
)
def test_a_passing_fault_is_waited_out(wiki, client, waits, reply, seconds):
    wiki.next_replies = [reply]
    assert list(client.entities(["Q1"])) == ["Q1"]
    assert waits == [seconds]


def test_retry_after_may_be_a_date(wiki, client, waits):
    later = format_datetime(datetime.now(UTC) + timedelta(seconds=300), usegmt=True)
    wiki.next_replies = [Reply(429, "", {"Retry-After": later})]
    client.entities(["Q1"])
    assert waits == [pytest.approx(300, abs=30)]


def test_patience_runs_out(wiki, client, waits):
    wiki.intercept = lambda request: Reply(429, "", {"Retry-After": "700"})
    with pytest.raises(WikiUnavailableError, match="429"):
        client.entities(["Q1"])
    assert waits == [700, 700]


def test_a_silent_wiki_times_out(wiki):
    released = threading.Event()
    wiki.intercept = lambda request: released.wait(30) and None
    client = WikiClient(wiki.settings(timeout_seconds=0.05), lambda *_: None)
    with pytest.raises(WikiUnavailableError, match="in time"):
        client.entities(["Q1"])
    released.set()


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (Reply(401, {"httpCode": 401, "httpReason": "Jwt is expired"}), "HTTP 401.*expired"),
        (Reply(403, "Set a \x1b[2Juser-agent"), r"HTTP 403\): Set a \[2Juser-agent"),
        (Reply(200, "<html>Main Page</html>"), "api.php"),
        (Reply(404, "<html>Not found</html>"), "Check WIKIMEND_WIKI__API_URL"),
        (Reply(301, "", {"Location": "/elsewhere?x=1"}), "redirects to /elsewhere\\."),
        (Reply(200, {"errors": [{"code": "badvalue", "text": "No."}]}), r"\(badvalue\): No\."),
        (Reply(200, {"success": 1}), "no answer about Q1"),
    ],
)
def test_a_refusal_is_never_taken_for_an_answer(wiki, client, reply, message):
    wiki.next_replies = [reply]
    with pytest.raises(WikiError, match=message):
        client.entities(["Q1"])
    assert len(wiki.requests) == 1


def test_an_error_keeps_its_details(client):
    with pytest.raises(ApiError) as refusal:
        client.get(action="wbgetentities", ids="banana")
    assert (refusal.value.code, refusal.value.details["id"]) == ("no-such-entity", "banana")


def test_warnings_are_logged_without_the_parameters(wiki, client, caplog):
    wiki.next_replies = [Reply(200, {"warnings": {"main": {"warnings": "Unrecognized parameter"}}})]
    with caplog.at_level(logging.WARNING):
        client.get(action="query", token="secret")
    assert "Unrecognized parameter" in caplog.text
    assert "secret" not in caplog.text


def test_a_value_with_a_bar_stays_one_value(client):
    with pytest.raises(ApiError, match=r'"Q1\|Q2"'):
        client.get(action="wbgetentities", ids=["Q1|Q2"])
    with pytest.raises(TypeError):
        client.get(action="wbgetentities", ids={"Q1": 1})


def test_entities_are_read_fifty_at_a_time_past_impossible_ids(wiki, client):
    wiki.redirect("Q2", "Q1")
    found = client.entities(["L7", *(f"Q{number}" for number in range(1, 100))])
    assert {key: entity["id"] for key, entity in found.items()} == {"Q1": "Q1", "Q2": "Q1"}
    assert len(wiki.requests) == 3


def test_a_reply_that_was_cut_short_is_completed(wiki, client):
    wiki.next_replies = [Reply(200, {"entities": {"Q9": {"id": "Q9", "missing": ""}}})]
    assert list(client.entities(["Q9", "Q1"])) == ["Q1"]


def test_paging_sends_only_the_newest_continuation(wiki, client):
    wiki.next_replies = [Reply(200, {"continue": {key: "1"}}) for key in "ab"] + [Reply(200, {})]
    assert len(list(client.continued(action="query"))) == 3
    assert [set(request.parameters) & {"a", "b"} for request in wiki.requests] == [set(), {"a"}, {"b"}]


def test_paging_that_goes_nowhere_ends(wiki, client):
    wiki.intercept = lambda request: Reply(200, {"continue": {"a": "1"}})
    with pytest.raises(WikiError, match="same page"):
        list(client.continued(action="query"))


def test_requests_are_paced(wiki):
    client = WikiClient(wiki.settings(requests_per_minute=1200))
    started = time.monotonic()
    for _ in range(4):
        client.entities(["Q1"])
    assert time.monotonic() - started >= 0.15


def test_users_of_a_property_on_a_stock_wikibase():
    with LoopbackWiki(item_namespace=120, property_namespace=122) as wiki:
        wiki.page_size = 2
        wiki.save(prop("P1", "string"))
        for number in range(1, 7):
            wiki.save(item(f"Q{number}", claim("P2" if number == 2 else "P1", "text")))
        client = WikiClient(wiki.settings())
        pages = list(users_of(client, "P1"))
        assert [page.ids for page in pages] == [["Q1", "Q3"], ["Q4", "Q5"], ["Q6"]]
        assert list(users_of(client, "P1", pages[0].rest)) == pages[1:]
        with pytest.raises(WikimendError, match="has no property P9"):
            list(users_of(client, "P9"))
        with pytest.raises(WikimendError, match="namespace 122"):
            list(users_of(WikiClient(wiki.settings(property_namespace=120)), "P1"))


def test_changes_within_a_span(wiki, client):
    for day, entity in enumerate([item("Q2"), item("Q3"), prop("P1", "string"), item("Q3"), item("Q4")], 1):
        wiki.save(entity, timestamp=f"2020-01-0{day}T00:00:00Z")
    span = datetime(2020, 1, 2, tzinfo=UTC), datetime(2020, 1, 4, tzinfo=UTC)
    assert [page.ids for page in changed_between(client, *span)] == [["Q3", "P1"]]
