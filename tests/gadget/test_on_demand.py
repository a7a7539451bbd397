import threading
from uuid import uuid4

import msgspec
import pytest
from msgspec.structs import replace

from tests.gadget.world import checked, configure, person, save
from tests.loopback_wiki import Reply
from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import find
from wikimend.curation.intake import Intake
from wikimend.curation.wikis import Wiki
from wikimend.errors import WikimendError
from wikimend.onwiki import on_demand, rationing
from wikimend.onwiki.allowance import Allowance
from wikimend.repairs.case import Page
from wikimend.suggesters.model import CARD_FILE, FORMAT_VERSION, Card
from wikimend.web.app import create_app
from wikimend.wikibase.live import LiveKnowledgeBase


def test_an_item_that_was_never_scanned_gets_each_systems_suggestions(site):
    item = checked(site.stranger(), "Q101")
    (case,) = item["cases"]
    assert item["freshness"] == "current"
    assert (case["constraint"]["type"], case["statement_ids"]) == ("single", ["Q101$1", "Q101$2"])
    assert [answer["offers"][0]["repair"]["delete"]["value"]["id"] for answer in case["answers"]] == [
        "Q12",
        "Q11",
    ]


def test_the_wiki_is_read_again_only_for_another_revision(site, wiki):
    checked(site.stranger(), "Q102")
    save(wiki, person("Q102", "Plain Paul", P19="Q11"))
    wiki.requests.clear()
    assert len(checked(site.stranger(), "Q102")["cases"]) == 1
    assert wiki.requests == []
    assert checked(site.stranger(), "Q102", revision=2)["cases"] == []


def test_a_false_revision_does_not_stop_later_checks(site, wiki):
    checked(site.stranger(), "Q102", revision=10**12)
    save(wiki, person("Q102", "Plain Paul", P19="Q11"))
    assert checked(site.stranger(), "Q102", revision=2)["cases"] == []


def test_a_clash_that_is_fixed_on_the_other_item_leaves_both(site, wiki):
    (case,) = checked(site.stranger(), "Q106")["cases"]
    save(wiki, person("Q107", "Twin Tim", P214="456"))
    assert case["statement_ids"] == ["Q106$1", "Q107$1"]
    assert checked(site.stranger(), "Q107")["cases"] == []
    assert checked(site.stranger(), "Q106")["cases"] == []


def test_a_case_keeps_the_web_page_that_a_scan_fetched(site, wiki):
    knowledge = LiveKnowledgeBase(wiki.settings())
    (finding,) = find(Checker(knowledge), [knowledge.entity("Q106")]).findings
    with_page = replace(finding.case, pages={'"123"': Page("https://authority.example/123", 404)})
    intake = Intake(site.engine, Wiki.live(wiki.url), site.app.extensions["gadget_model"])
    intake.add([replace(finding, case=with_page)])
    scanned = site.signed_in("Ada").get("/api/violations/1").json["snapshot"]
    assert [case["snapshot"] for case in checked(site.stranger(), "Q106")["cases"]] == [scanned]


def test_strangers_share_one_allowance_which_leaves_users_theirs(site, wiki):
    configure(site, anonymous_requests_per_minute=2)
    headers = site.gadget_headers(site.signed_in("Ada"))
    checked(site.stranger(), "Q101")
    wiki.requests.clear()
    replies = [checked(site.stranger(), "Q101", revision) for revision in range(2, 12)]
    assert wiki.requests == []
    assert {(reply["freshness"], len(reply["cases"])) for reply in replies} == {("queued", 1)}
    assert checked(site.stranger(), "Q102", headers=headers)["freshness"] == "current"


def test_a_costly_check_is_waited_off():
    now = [0.0]
    allowance = Allowance(30, lambda: now[0])
    now[0] += 3600
    allowance.charge(90)
    now[0] += 120
    assert allowance.is_spent
    now[0] += 2
    assert not allowance.is_spent


def test_a_slow_wiki_holds_no_request_and_little_work_waits(site, wiki, monkeypatch):
    monkeypatch.setattr(on_demand, "_WAIT_SECONDS", 0.01)
    gate = threading.Event()
    wiki.intercept = lambda request: gate.wait(30) and None
    client = site.stranger()
    states = [client.get(f"/api/gadget/items/Q{n}?revision=1").json["freshness"] for n in range(101, 111)]
    gate.set()
    assert states == ["checking"] * 8 + ["queued"] * 2
    assert checked(client, "Q108")["freshness"] == "current"
    assert len(checked(client, "Q101")["cases"]) == 1


def test_a_failing_wiki_retires_no_case(site, wiki):
    checked(site.stranger(), "Q101")
    wiki.intercept = lambda request: Reply(503)
    item = checked(site.stranger(), "Q101", revision=2)
    assert (item["freshness"], len(item["cases"])) == ("queued", 1)


def test_without_a_model_the_wiki_is_left_alone(site, wiki):
    site.app.extensions["gadget_model"] = None
    assert checked(site.stranger(), "Q101") == {"freshness": "queued", "cases": []}
    assert wiki.requests == []


def test_a_folder_that_is_no_model_stops_the_start(site, tmp_path):
    with pytest.raises(WikimendError, match="is not a model"):
        create_app(site.settings.model_copy(update={"model": tmp_path}))


@pytest.mark.parametrize("entity_id", ["P19", "q101", "Q101|Q102", "Q0"])
def test_only_items_are_checked(site, wiki, entity_id):
    assert site.stranger().get(f"/api/gadget/items/{entity_id}").status_code == 404
    assert wiki.requests == []


def test_a_mass_error_is_rationed_and_leaves_room_for_other_constraints(site, wiki, monkeypatch):
    monkeypatch.setattr(rationing, "MAX_SCORED", 3)
    save(wiki, person("Q110", "Much Married", P26=["Q101", "Q102", "Q103", "Q105"], P106="Q14"))
    curator = site.signed_in("Ada")
    cases = checked(curator, "Q110")["cases"]
    types = sorted(case["constraint"]["type"] for case in cases)
    assert types == ["itemRequiresStatement", "symmetric", "symmetric"]
    for case in cases:
        body = {"request_id": str(uuid4()), "action": "reject_all", "snapshot": case["snapshot"]}
        curator.post(f"/api/gadget/violations/{case['id']}/decisions", json=body | {"wiki_user": "Ada"})
    later = checked(curator, "Q110", revision=2)["cases"]
    assert sorted(case["triples"][0]["value"]["id"] for case in later) == ["Q103", "Q105"]


def test_a_practice_model_never_suggests_for_the_live_wiki(site, tmp_path):
    card = Card(FORMAT_VERSION, "v1", "", 0, False, "", (), 0, 0, {}, {}, practice=True)
    (tmp_path / CARD_FILE).write_bytes(msgspec.json.encode(card))
    with pytest.raises(WikimendError, match="practice"):
        create_app(site.settings.model_copy(update={"model": tmp_path}))
