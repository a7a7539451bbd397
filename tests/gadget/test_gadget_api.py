import json
from uuid import uuid4

import pytest

from tests.app.scripted import ScriptedModel, finding
from tests.gadget.world import checked, person, save, values
from wikimend.curation.intake import Intake
from wikimend.curation.wikis import RECORDED


class Page:
    """Calls the API as the gadget does on an item's page."""

    def __init__(self, site, entity_id, name="Ada"):
        self.client, self.name = site.stranger(), name
        self.headers = site.gadget_headers(site.signed_in(name))
        (self.case,) = checked(self.client, entity_id)["cases"]

    def post(self, path, **body):
        return self.client.post(f"/api/gadget/{path}", json=body, headers=self.headers)

    def decide(self, action="accept", **changes):
        body = {
            "request_id": str(uuid4()),
            "action": action,
            "snapshot": self.case["snapshot"],
            "repair_key": self.case["answers"][0]["offers"][0]["repair_key"],
            "wiki_user": self.name,
        }
        return self.post(f"violations/{self.case['id']}/decisions", **body | changes)

    def advance(self, edit_id=1, **report):
        return self.post(f"edits/{edit_id}/advance", **report).json


def test_a_decision_needs_a_token_for_the_user_who_is_on_the_page(site):
    page = Page(site, "Q102")
    assert "You are Bob on the wiki, but Ada" in page.decide("reject", wiki_user="Bob").json["message"]
    del page.headers["Authorization"]
    assert page.decide("reject").status_code == 401
    assert checked(site.stranger(), "Q102")["cases"][0]["rejected_keys"] == []


def test_the_request_is_strict_and_the_pages_word_alone_saves_nothing(site, wiki):
    page = Page(site, "Q102")
    request = page.advance(page.decide().json["edit_id"])["request"]
    assert json.loads(request["data"])["lastrevid"] == wiki.pages["Q102"].revisions[-1].id
    assert "baserevid" not in request
    edit = page.advance()["edit"]
    assert (edit["state"], edit["revisions"]) == ("throttled", [])


@pytest.mark.parametrize(
    ("author", "places", "is_believed"),
    [("Ada", ["Q11"], True), ("Bob", ["Q11"], False), ("Ada", ["Q11", "Q12"], False)],
)
def test_a_revision_counts_only_with_the_right_author_and_change(site, wiki, author, places, is_believed):
    page = Page(site, "Q102")
    request = page.advance(page.decide().json["edit_id"])["request"]
    edited = wiki.entity("Q102")
    edited["claims"]["P19"] = edited["claims"]["P19"][: len(places)]
    wiki.save(edited, user=author, comment=request["summary"])
    edit = page.advance()["edit"]
    assert (edit["state"] == "saved", bool(edit["revisions"])) == (is_believed, is_believed)


def test_a_referenced_statement_is_not_touched_without_a_preview(site):
    page = Page(site, "Q101")
    step = page.advance(page.decide().json["edit_id"])
    assert (step["request"], step["edit"]["reason"]) == (None, "incomplete")


def test_a_sensitive_property_needs_a_source(site):
    reply = Page(site, "Q103").decide()
    assert reply.status_code == 409
    assert "needs a source" in reply.json["message"]


def test_a_case_that_another_has_fixed_becomes_obsolete(site, wiki):
    page = Page(site, "Q102")
    save(wiki, person("Q102", "Plain Paul", P19="Q11"))
    step = page.advance(page.decide().json["edit_id"])
    assert (step["request"], step["edit"]["state"]) == (None, "obsolete")
    assert values(wiki, "Q102", "P19") == [("Q11", "normal")]


def test_nobody_advances_anothers_edit(site):
    bob = Page(site, "Q102", "Bob")
    edit_id = Page(site, "Q102").decide().json["edit_id"]
    assert bob.post(f"edits/{edit_id}/advance").status_code == 404


def test_another_wikis_case_is_out_of_reach(site):
    Intake(site.engine, RECORDED, ScriptedModel()).add([finding(102)])
    page = Page(site, "Q102")
    assert page.post("violations/1/preview", repair_key="any").status_code == 404


def test_there_is_no_practice_wiki_outside_the_demo(site):
    curator = site.signed_in("Ada")
    assert curator.get("/practice/Q101").status_code == 404
    assert curator.post("/practice/api.php", json={"action": "wbeditentity", "id": "Q101"}).status_code == 404
