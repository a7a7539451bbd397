"""Repairs that do harm or no good, and what becomes of cases after an edit."""

from uuid import uuid4

import pytest
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.app.scripted import ScriptedModel
from tests.editing.desk import FILM, MOVE, REPLACE, TOWN, person, triple
from tests.small_wiki import claim, constraint, date, entity, prop
from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import find
from wikimend.constraints.simulation import Simulation
from wikimend.curation.intake import Intake, Vintage
from wikimend.curation.wikis import Wiki
from wikimend.db.schema import ViolationRow
from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Suggestion
from wikimend.wikibase.live import LiveKnowledgeBase

USELESS = Repair(add=triple("Q1", "P27", TOWN))
MAKE_IT_A_TOWN = Repair(add=triple(FILM, "P31", "Q515"))
SOURCE = {"P248": "Q200"}


def read(desk, *subjects):
    knowledge = LiveKnowledgeBase(desk.settings.wiki)
    checker = Checker(knowledge)
    findings = find(checker, list(map(knowledge.entity, subjects))).findings
    return findings, Simulation(checker), Vintage(knowledge.newest_revision_id, live=True)


def scan(desk, repair, *subjects, reading=None):
    """The ids of all cases. Without a repair, the first triple's removal is suggested."""
    model = ScriptedModel(only=lambda case: [Suggestion(repair or Repair(delete=case.triples[0]), 0.9)])
    Intake(desk.engine, Wiki.live(desk.settings.wiki.api_url), model).add(*reading or read(desk, *subjects))
    with Session(desk.engine) as session:
        return session.scalars(select(ViolationRow.id).order_by(ViolationRow.subject_id)).all()


def statuses(desk, cases):
    return [desk.case(case)["status"] for case in cases]


def allow_one_type(desk):
    desk.put(prop("P31", constraint("single")))


@pytest.mark.parametrize("repair", [USELESS, MAKE_IT_A_TOWN])
def test_a_doubtful_repair_is_never_saved_by_one_key(desk, repair):
    allow_one_type(desk)
    (case,) = scan(desk, repair, "Q1")
    assert desk.case(case)["answers"][0]["offers"][0]["needs_input"]
    assert not desk.preview(case)["is_plain"]
    assert desk._decide(case, str(uuid4()), action="accept", repair_key=desk.key(case)).status_code == 409
    desk.accept(case, previewed=None)
    assert (desk.send(case)["reason"], desk.revisions()) == ("doubtful", [])
    export = desk.client.get("/api/edits/quickstatements").json
    assert (export["commands"], len(export["left_out"])) == ("", 1)


@pytest.mark.parametrize(("previewed", "reason"), [(None, "doubtful"), (True, "changed")])
def test_harm_that_shows_only_just_before_saving_stops_the_edit(desk, previewed, reason):
    (case,) = scan(desk, MAKE_IT_A_TOWN, "Q1")
    desk.accept(case, previewed)
    allow_one_type(desk)
    assert (desk.send(case)["reason"], desk.revisions()) == (reason, [])


def test_an_own_fix_is_simulated(desk):
    desk.put(prop("P7", constraint("format", P1793=r"\d+"), datatype="string"))
    case = desk.queue(REPLACE)
    fix = {"remove": 0, "add": {"subject": "Q1", "property": "P7", "text": "abc"}}
    shown = desk.client.post(f"/api/violations/{case}/preview", json={"own_fix": fix}).json
    (broken,) = shown["outlook"]["breaks"]
    assert (broken["constraint_type"], broken["property"]["text"]) == ("format", "property P7")
    assert (shown["outlook"]["clears"], shown["is_plain"]) == (True, False)


def test_a_case_reopens_if_its_edit_leaves_the_violation(desk):
    (case,) = scan(desk, USELESS, "Q1")
    desk.accept(case)
    assert desk.send(case)["state"] == "saved"
    shown = desk.case(case)
    assert (shown["status"], shown["reopened"], shown["rejected_keys"]) == ("open", True, [desk.key(case)])
    assert shown["last_decision"]["action"] == "accept"
    assert desk.client.get("/api/counts").json["total"] == 1
    desk._decide(case, str(uuid4()), action="own_fix", own_fix={"remove": 0})
    assert (desk.send(case)["state"], desk.case(case)["status"]) == ("saved", "accepted")


@pytest.mark.parametrize("repair", [REPLACE, MAKE_IT_A_TOWN])
def test_a_revert_reopens_the_case_and_an_older_reading_does_not(desk, repair):
    older = read(desk, "Q1")
    (case,) = scan(desk, repair, reading=older)
    desk.accept(case)
    assert desk.send(case)["state"] == "saved"
    assert statuses(desk, scan(desk, repair, reading=older)) == ["accepted"]
    desk.put(person(), entity(FILM, P31="Q5"))
    assert statuses(desk, scan(desk, repair, "Q1")) == ["open"]
    assert desk.case(case)["rejected_keys"] == [desk.key(case)]


def test_identical_repairs_are_one_edit_whose_undo_reopens_them_all(desk):
    desk.put(person("Q3"), person("Q4"))
    cases = first, second, third = scan(desk, MAKE_IT_A_TOWN, "Q1", "Q3", "Q4")
    (member,) = desk.client.post(f"/api/violations/{first}/group", json={}).json["members"]
    assert (member["id"], sorted(member["twin_ids"])) == (first, sorted([second, third]))
    desk.accept(first)
    desk.accept(second)
    assert (desk.send(second)["state"], len(desk.revisions())) == ("obsolete", 1)
    assert statuses(desk, cases) == ["accepted", "obsolete", "obsolete"]
    desk.act(first, "undo")
    assert desk.send(first)["state"] == "undone"
    assert statuses(desk, cases) == ["open"] * 3
    assert desk.case(second)["rejected_keys"] == []


@pytest.mark.parametrize(
    ("doomed", "kept", "reason"),
    [
        (date("1852-00-00", 9), date("1852-11-09"), "Q42727519"),
        (date("1853-00-00", 9), date("1852-11-09"), None),
        (date("1852-11-09"), date("1852-00-00", 9), None),
        ("Q183", "Q7", "Q42727519"),
        ("Q183", TOWN, None),
    ],
)
def test_a_reason_is_preselected_only_for_a_less_precise_value(desk, doomed, kept, reason):
    datatype = "wikibase-item" if isinstance(kept, str) else "time"
    desk.put(prop("P7", constraint("single"), datatype=datatype), prop("P17"))
    desk.put(entity("Q42727519", {"en": "less precise"}), entity("Q183"), entity("Q7", P17="Q183"))
    desk.put(entity("Q9", P7=[claim(doomed, reference=SOURCE), kept]))
    (case,) = scan(desk, None, "Q9")
    shown = desk.preview(case)
    written = shown["swaps"][0]["reason"]
    assert (written and written["value"]["id"], shown["needs"]) == (reason, [] if reason else ["reason"])


def test_a_half_done_repair_can_be_dismissed(desk):
    case = desk.queue(MOVE)
    desk.accept(case)
    assert desk.act(case, "dismiss").status_code == 409
    desk.wiki.protected.add("Q1")
    assert desk.send(case)["can_dismiss"]
    assert desk.act(case, "dismiss").json["state"] == "dismissed"
    assert desk.client.get("/api/edits/counts").json["attention"] == 0
