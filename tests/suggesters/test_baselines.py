import pytest

from tests.tiny_data import BAND, CITY, HUMAN, p, past_repairs
from wikimend.repairs.repair import Repair
from wikimend.suggesters.model import Model

CASES = {past.case.constraint.type: past.case for past in past_repairs(1, start=900)}


def repair(model, system, kind):
    [suggestions] = Model(model).suggester(system).suggest([CASES[kind]])
    return suggestions[0].repair if suggestions else None


@pytest.mark.parametrize("kind", CASES)
def test_delete_removes_the_checked_triple(tiny_model, kind):
    assert repair(tiny_model, "delete", kind) == Repair(delete=CASES[kind].triples[0])


def test_add_gives_only_what_the_constraint_spells_out(tiny_model):
    added = {kind: found.add for kind in CASES if (found := repair(tiny_model, "add", kind))}
    s = {kind: case.triples[0][0] for kind, case in CASES.items()}
    o = {kind: case.triples[0][2] for kind, case in CASES.items()}
    assert added.pop("type") in {(s["type"], p(31), HUMAN), (s["type"], p(31), BAND)}
    assert added == {
        "valueType": (o["valueType"], p(31), CITY),
        "valueRequiresStatement": (o["valueRequiresStatement"], p(31), CITY),
        "inverse": (o["inverse"], p(156), s["inverse"]),
        "symmetric": (o["symmetric"], p(26), s["symmetric"]),
    }


def test_majority_repeats_the_commonest_repair_with_the_new_terms(tiny_model):
    s, predicate, o = CASES["conflictWith"].triples[0]
    assert repair(tiny_model, "majority", "conflictWith") == Repair((s, p(571), o), (s, predicate, o))
