"""Each situation of baserevid-matrix.jsonl, met by each kind of edit that wikimend makes."""

import json

import pytest

from tests.editing.desk import FILM, INCORRECT, OTHER_TOWN, REMOVE, REPLACE, TOWN, WRONG, is_edit, triple
from tests.shared_data import shared
from tests.small_wiki import claim, entity, snak
from wikimend.repairs.repair import Repair
from wikimend.wikibase.entities import Reference, Statement, statement_to_json

ADD = Repair(add=triple("Q1", "P27", TOWN))
# The matrix's operations, as repairs with the curator's choice to deprecate.
OPERATIONS = {
    "add": (ADD, None),
    "remove": (REMOVE, False),
    "deprecate": (REMOVE, True),
    "change": (REPLACE, False),
    "add-and-remove": (Repair(ADD.add, WRONG), False),
    "change-and-add": (Repair(ADD.add, WRONG), True),
}


def _json(property_id, value, statement_id, **more):
    return statement_to_json(Statement(snak(property_id, value), statement_id, **more))


def _born(value, **more):
    return lambda item, _added: item["claims"].update(P19=[_json("P19", value, "Q1$1", **more)])


MEANWHILE = {
    "label-changed": lambda item, _added: item["labels"]["en"].update(value="renamed"),
    "other-statement-changed": lambda item, _added: item["claims"]["P31"][0].update(rank="preferred"),
    "statement-value-changed": _born(OTHER_TOWN),
    "statement-changed-to-our-value": _born(TOWN),
    "statement-gained-reference": _born(FILM, references=(Reference({"P248": (snak("P248", "Q200"),)}),)),
    "statement-removed": lambda item, _added: item["claims"].pop("P19"),
    "same-value-added": lambda item, added: (
        item["claims"].setdefault(added, []).append(_json(added, TOWN, "Q1$9"))
    ),
}


def expected_state(repair, meanwhile):
    if meanwhile in ("statement-value-changed", "statement-changed-to-our-value", "statement-removed"):
        return "obsolete"
    if meanwhile == "statement-gained-reference":
        return "stopped" if repair.delete else "saved"
    return "stopped" if meanwhile == "same-value-added" and repair.add else "saved"


def test_every_situation_of_the_matrix_is_met():
    rows = list(map(json.loads, shared("wikibase-api/baserevid-matrix.jsonl").read_text().splitlines()))
    assert {row["meanwhile"] for row in rows} - {None} == MEANWHILE.keys()
    # Two statements are removed at once only where they say the same.
    assert {row["operation"].partition("-")[2] for row in rows} - {"remove-two"} == OPERATIONS.keys()


@pytest.mark.parametrize("meanwhile", MEANWHILE)
@pytest.mark.parametrize("operation", OPERATIONS)
def test_nothing_is_lost_doubled_or_half_applied(desk, operation, meanwhile):
    repair, deprecate = OPERATIONS[operation]
    case = desk.queue(repair)
    untouched = desk.wiki.entity("Q1")
    # In the race, the other edit comes after our last reading. It may be by the curator's own account.
    for is_race, user in ((False, "Other"), (True, "Other"), (True, "Curator")):
        desk.wiki.save(untouched)
        assert desk.queue(repair) == case
        assert desk.accept(case, deprecate=deprecate, reason=INCORRECT).status_code == 200
        theirs = desk.wiki.entity("Q1")
        MEANWHILE[meanwhile](theirs, "P19" if repair is REPLACE else "P27")

        def interfere(_request=None, theirs=theirs, user=user):
            desk.wiki.save(theirs, user=user)

        earlier = len(desk.revisions())
        desk.before_next_edit(interfere) if is_race else interfere()
        state = desk.send(case)["state"]

        assert state == expected_state(repair, meanwhile)
        assert len(desk.revisions()) - earlier == (state == "saved")
        assert (desk.case(case)["status"] == "obsolete") == (state == "obsolete")
        if state == "saved":
            _assert_wholly_applied(desk, repair, deprecate)
            desk.act(case, "undo")
            assert desk.send(case)["state"] == "undone"
        else:
            assert desk.take_back(case).status_code == 200
        assert _said(desk.wiki.entity("Q1")) == _said(theirs)
    for request in filter(is_edit, desk.wiki.requests):
        assert "baserevid" not in request.parameters
        assert type(json.loads(request.parameters["data"])["lastrevid"]) is int


def _assert_wholly_applied(desk, repair, deprecate):
    ranks = [each["rank"] for each in desk.statements() if each["id"] == "Q1$1"]
    assert ranks == (["normal"] if not repair.delete else ["deprecated"] if deprecate else [])
    if repair.add:
        assert desk.values("Q1", "P19" if repair is REPLACE else "P27").count(TOWN) == 1


def _said(item):
    text = json.dumps(
        [
            item["labels"],
            sorted((s for group in item["claims"].values() for s in group), key=lambda s: s["id"]),
        ]
    )
    return json.loads(text, object_hook=lambda each: {key: each[key] for key in each if key != "datatype"})


@pytest.mark.parametrize("meanwhile", ["nothing", "one-removed"])
def test_two_statements_are_removed_together_or_not_at_all(desk, meanwhile):
    desk.put(entity("Q1", P19=FILM, P27=[claim(TOWN), claim(TOWN)]))
    case = desk.queue(Repair(delete=triple("Q1", "P27", TOWN)))
    desk.accept(case)
    if meanwhile == "one-removed":
        desk.before_next_edit(lambda _request: desk.put(entity("Q1", P19=FILM, P27=TOWN)))
    state = desk.send(case)["state"]
    assert (state, desk.values("Q1", "P27")) == (
        ("saved", []) if meanwhile == "nothing" else ("stopped", [TOWN])
    )


@pytest.mark.parametrize(
    "fix",
    [
        lambda desk: desk.put(entity(FILM, P31="Q515")),
        lambda desk: desk.wiki.save({"type": "property", "id": "P19", "datatype": "wikibase-item"}),
        lambda desk: desk.wiki.redirect("Q1", "Q2"),
        lambda desk: desk.wiki.delete("Q1"),
    ],
    ids=["on the value", "constraint gone", "merged", "deleted"],
)
def test_a_case_fixed_elsewhere_is_obsolete(desk, fix):
    case = desk.queue(REPLACE)
    desk.accept(case)
    fix(desk)
    assert desk.send(case)["state"] == desk.case(case)["status"] == "obsolete"
    assert not desk.revisions()
