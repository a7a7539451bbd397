import time

import pytest
from msgspec import structs
from sqlalchemy import func, select

from tests.app.scripted import HUMAN, INSTANCE_OF, abstaining, adding, deleting, finding
from wikimend.curation.wikis import PRACTICE, RECORDED
from wikimend.db.schema import SnapshotRow
from wikimend.repairs.outlook import Outlook, SideEffect
from wikimend.repairs.repair import PastRepair, Repair
from wikimend.repairs.suggestion import Suggestion
from wikimend.repairs.terms import entity_term


def clash(first, second):
    one, other = (finding(number, "distinct", value='"same"') for number in (first, second))
    return structs.replace(one, case=structs.replace(one.case, triples=one.case.triples + other.case.triples))


def test_rescan_updates_in_place_and_keeps_what_was_shown(intake, curator, engine):
    intake().add([finding(1), finding(2)])
    before = curator.decide("Q1", "accept", 0)
    again = intake(version="v2", first=adding(0.3))
    again.add([finding(1), finding(2), finding(2)])
    after = curator.case("Q1")
    assert (again.totals.new, again.totals.known) == (0, 2)
    assert (after["id"], after["status"], after["model_version"]) == (before["id"], "accepted", "v2")
    (row,) = curator.export()
    assert row["model_version"] == "v1"
    assert '"confidence":0.8' in row["shown"]
    with engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(SnapshotRow)) == 3
    intake().add([finding(1)])
    assert curator.case("Q1")["snapshot"] == before["snapshot"]


def test_clash_is_one_violation_from_either_side(intake, curator):
    scan = intake()
    scan.add([clash(1, 2)])
    scan.add([clash(2, 1)])
    assert curator.get("counts")["total"] == 1
    assert scan.queued_subjects(involving=["Q1"]) == scan.queued_subjects() == {"Q2"}
    assert scan.queued_subjects(involving=["Q3"]) == set()


def test_rejected_suggestion_does_not_come_back_but_a_new_one_does(intake, curator):
    intake(first=deleting()).add([finding(1)])
    curator.decide("Q1", "reject_all")
    intake(version="v2", other=deleting(0.99)).add([finding(1)])
    assert curator.subjects() == []
    intake(version="v3", first=deleting(0.99), second=adding(0.2)).add([finding(1)])
    (listed,) = curator.get("violations")["violations"]
    assert listed["best"]["confidence"] == 0.2


def test_only_what_a_rescan_covered_and_judged_becomes_obsolete(intake, curator):
    scan = intake()
    scan.add(
        [finding(1), finding(2), finding(3), finding(4), finding(5, property_id="P20"), finding(6, "oneOf")]
    )
    intake(PRACTICE).add([finding(7)])
    curator.decide("Q2", "reject", 0)
    started = time.time()
    scan.add([finding(1)])
    scan.keep([("Q3$a", finding(3).case.constraint.id)])
    scan.mark_obsolete(started, ["Q1", "Q2", "Q3", "Q5", "Q6", "Q7"], ["P19"], ["type"])
    assert curator.subjects(status="obsolete") == ["Q2"]
    scan.mark_obsolete(started)
    assert sorted(curator.subjects()) == ["Q1", "Q3", "Q7"]
    scan.add([finding(2)])
    reopened = curator.case("Q2")
    assert (reopened["status"], len(reopened["rejected_keys"])) == ("open", 1)
    assert (scan.totals.obsolete, scan.totals.reopened) == (4, 1)


def test_outlooks_are_kept_and_impossible_repairs_dropped(intake, curator):
    def simulator(found, repairs):
        effect = SideEffect(entity_term("Q1"), found.case.constraint)
        return [
            Outlook(True, breaks=(effect,), deleted_references=2) if repair.delete else None
            for repair in repairs
        ]

    intake().add([finding(1)], simulator)
    first, second = curator.case("Q1")["answers"]
    outlook = second["offers"][0]["outlook"]
    assert first["offers"] == []
    assert (outlook["clears"], outlook["deleted_references"]) == (True, 2)
    assert outlook["breaks"][0]["entity"]["text"] == "item 1"


KNOWN = (entity_term("Q1"), INSTANCE_OF, HUMAN)
CHECKED = finding(1).case.triples[0]


@pytest.mark.parametrize(
    ("repair", "offered"),
    [
        (Repair(), False),
        (Repair(add=KNOWN), False),
        (Repair(add=CHECKED), False),
        (Repair(add=KNOWN, delete=CHECKED), False),
        (Repair(add=CHECKED, delete=CHECKED), False),
        (Repair(delete=(entity_term("Q1"), INSTANCE_OF, entity_term("Q6"))), False),
        (Repair(delete=KNOWN), True),
        (Repair(add=(CHECKED[2], INSTANCE_OF, HUMAN)), True),
    ],
)
def test_recorded_case_offers_only_real_changes(intake, curator, repair, offered):
    case = finding(1, facts={INSTANCE_OF: (HUMAN,)}).case
    intake(RECORDED, only=lambda _: [Suggestion(repair, 0.9)]).add_recorded(
        [PastRepair(case, Repair(delete=CHECKED), 5)]
    )
    assert bool(curator.case("Q1")["answers"][0]["offers"]) == offered


def test_labels_fall_back_and_stay_within_their_wiki(intake, curator):
    scan = intake(first=adding(), second=abstaining)
    scan.add([finding(1)])
    assert scan.take_unlabelled() == {"P19", "P31", "Q5", "Q10000001"}
    scan.add_labels(
        [("P19", "de", "Geburtsort"), ("P19", "mul", "born"), ("Q5", "ja", "𠮷ヒト"), ("Q1", "en", "renamed")]
    )
    intake(PRACTICE).add_labels([("P19", "en", "made up")])
    case = curator.case("Q1")
    assert [term["text"] for term in case["triples"][0].values()] == ["renamed", "born", "Q10000001"]
    assert case["constraint"]["classes"][0]["text"] == "𠮷ヒト"
    assert (curator.subjects(search="renamed"), curator.subjects(search="item")) == (["Q1"], [])
