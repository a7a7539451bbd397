import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pyoxigraph import Store

from tests.live.builders import claim, item, prop
from tests.loopback_wiki import Reply
from wikimend.wikibase import live
from wikimend.wikibase.entities import entity_from_json
from wikimend.wikibase.knowledge import HOLDER_LIMIT, Absent, Holders
from wikimend.wikibase.live import LiveKnowledgeBase
from wikimend.wikibase.sparql import QueryError, QueryService, iri, string_literal
from wikimend.wikibase.values import GREGORIAN, JULIAN


def knowledge_of(wiki, **settings):
    return LiveKnowledgeBase(wiki.settings(**settings), lambda *_: None)


def snak_of(value, property_id="P1"):
    return next(entity_from_json(item("Q1", claim(property_id, value))).statements()).mainsnak


def date(text, precision, calendar=GREGORIAN):
    value = {"time": f"{text}T00:00:00Z", "precision": precision, "calendarmodel": calendar}
    return {"type": "time", "value": value}


@given(st.text(st.sampled_from("\\\"'uU0022\n\r\t{}#é😀 ")))
@example("\\u0022 } #")
def test_text_stays_text_in_a_query(text):
    literal = string_literal(text)
    (row,) = Store().query(f"SELECT ({literal} AS ?text) {{}}")
    assert row["text"].value == text
    # An engine that decodes escapes before it parses must not find a quote either.
    assert "\\u0022" not in literal


def test_an_address_stays_one_iri():
    (row,) = Store().query(f"SELECT ({iri('http://a.example/> } {x')} AS ?address) {{}}")
    assert row["address"].value == "http://a.example/%3E%20%7D%20%7Bx"


def test_a_query_runs_on_both_graphs_with_the_usual_prefixes(wiki):
    wiki.save(item("Q1", claim("P31", "Q5")))
    wiki.save(item("Q2", claim("P31", "Q13442814")))
    service = QueryService(wiki.settings())
    rows = service.select("SELECT ?item { ?item wdt:P31 [] }")
    assert rows == [{"item": f"{wiki.url}/entity/Q1"}, {"item": f"{wiki.url}/entity/Q2"}]
    assert service.select("prefix wdt: <http://other.example/> SELECT ?item { ?item wdt:P31 [] }") == []
    assert "tests@example.org" in wiki.requests[0].headers["User-Agent"]


@pytest.mark.parametrize(
    ("query", "reply", "message"),
    [
        ("SELECT ?item {", None, "could not run the query: .*expected"),
        ("ASK {}", None, "Use a SELECT query"),
        ("SELECT * {}", Reply(500, "java.util.concurrent.TimeoutException\n\tat java"), "timed out"),
        (
            "SELECT * {}",
            Reply(200, '{"head": {"vars": []}, "results": {"bindings": [SPARQL-QUERY'),
            "timed out",
        ),
    ],
)
def test_a_failed_query_says_why_and_is_not_repeated(wiki, query, reply, message):
    wiki.intercept = lambda request: reply
    with pytest.raises(QueryError, match=message):
        QueryService(wiki.settings()).select(query)
    assert len(wiki.requests) == 1


def test_the_query_services_rate_limit_is_waited_out(wiki):
    waits = []
    wiki.next_replies = [Reply(429, "Slow down", {"Retry-After": "9"})]
    QueryService(wiki.settings(), lambda seconds, reason: waits.append(seconds)).select("SELECT * {}")
    assert waits == [9]


def test_entities_are_read_once(wiki):
    wiki.save(item("Q1"))
    wiki.redirect("Q2", "Q1")
    knowledge = knowledge_of(wiki)
    for _ in range(2):
        found = knowledge.entities(["Q1", "Q2", "Q3", "E1"])
        assert (found["Q1"].id, found["Q2"].id) == ("Q1", "Q1")
        assert (found["Q3"], found["E1"]) == (Absent.MISSING, Absent.UNKNOWN)
    assert len(wiki.requests) == 1
    wiki.save(item("Q1", label="new"))
    knowledge.forget(["Q1"])
    assert knowledge.entity("Q2").labels == {"en": "new"}


@pytest.mark.parametrize("limit", ["CACHE_SECONDS", "CACHE_BYTES"])
def test_the_cache_is_bounded(wiki, monkeypatch, limit):
    monkeypatch.setattr(live, limit, 0)
    knowledge = knowledge_of(wiki)
    assert knowledge.entity("Q1") is Absent.MISSING
    wiki.save(item("Q1"))
    assert knowledge.entity("Q1").id == "Q1"


def test_a_failed_look_up_cannot_know_and_is_not_remembered(wiki):
    wiki.save(item("Q1"))
    knowledge = knowledge_of(wiki)
    wiki.intercept = lambda request: Reply(502)
    assert knowledge.entity("Q1") is Absent.UNKNOWN
    asked = len(wiki.requests)
    assert knowledge.entity("Q1") is Absent.UNKNOWN
    assert len(wiki.requests) == asked
    assert "HTTP 502" in next(iter(knowledge.problems))
    wiki.intercept = lambda request: None
    knowledge.read(["Q9"])
    assert knowledge.entity("Q1").id == "Q1"


@pytest.mark.parametrize(
    ("datatype", "value", "other"),
    [
        ("external-id", 'a" } \\u0022 #', "a"),
        ("wikibase-item", "Q7", "Q8"),
        ("url", "https://a.example/x?y=1|2", "https://a.example/x"),
        ("commonsMedia", "Père (1).jpg", "Mère.jpg"),
        ("time", date("+1952-00-00", 9), date("+1952-03-11", 11)),
        *[
            (kind, *({"type": kind, "value": value | change} for change in ({}, difference)))
            for kind, value, difference in [
                ("quantity", {"amount": "+5.5", "unit": "1"}, {"amount": "+6"}),
                ("monolingualtext", {"text": "a", "language": "en-gb"}, {"language": "de"}),
            ]
        ],
    ],
)
def test_holders_of_a_value_in_both_graphs(wiki, datatype, value, other):
    wiki.save(prop("P1", datatype))
    wiki.save(item("Q1", claim("P1", value), claim("P1", other, "preferred")))
    wiki.save(item("Q2", claim("P1", value), claim("P31", "Q13442814")))
    wiki.save(item("Q3", claim("P1", value, "deprecated")))
    found = knowledge_of(wiki).holders([snak_of(value), snak_of(other)])
    assert found == [Holders(("Q1", "Q2"), True), Holders(("Q1",), True)]
    assert sum(request.path.startswith("/sparql") for request in wiki.requests) == 2


def test_a_much_used_value_is_cut_short_and_hides_no_other(wiki):
    wiki.save(prop("P1", "string"))
    for number in range(1, 40):
        wiki.save(item(f"Q{number}", claim("P1", "rare" if number == 39 else "common")))
    common, rare = knowledge_of(wiki).holders([snak_of("common"), snak_of("rare")])
    assert (len(common.entity_ids), common.complete) == (HOLDER_LIMIT, False)
    assert rare == Holders(("Q39",), True)


@pytest.mark.parametrize("fault", ["one graph fails", "no service", "wrong concept URI", "unsure spelling"])
def test_holders_cannot_be_known(wiki, fault):
    wiki.save(prop("P1", "time"))
    settings = {
        "no service": {"query_urls": ""},
        "wrong concept URI": {"concept_uri": "http://x.example/entity"},
    }
    if fault == "one graph fails":
        wiki.intercept = lambda request: Reply(500) if request.path.endswith("scholarly") else None
    value = date("+1500-01-01", 11, JULIAN if fault == "unsure spelling" else GREGORIAN)
    assert knowledge_of(wiki, **settings.get(fault, {})).holders([snak_of(value)]) == [Holders((), False)]
