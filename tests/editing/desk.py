"""A curator's desk: the app, a queue, and a loopback wiki to edit."""

import time
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from tests.app.scripted import ScriptedModel
from tests.small_wiki import INSTANCE_OF, claim, constraint, entity, prop
from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import find
from wikimend.curation.intake import Intake
from wikimend.curation.wikis import Wiki
from wikimend.db.connection import open_database
from wikimend.db.edits import EditRow
from wikimend.db.schema import ViolationRow
from wikimend.editing.sender import Sender
from wikimend.editing.wikis import Editing
from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Suggestion
from wikimend.repairs.terms import entity_term, predicate_term
from wikimend.settings import Settings
from wikimend.web.app import create_app
from wikimend.wikibase.entities import entity_to_json
from wikimend.wikibase.live import LiveKnowledgeBase

LOGIN, PASSWORD = "Curator@tool", "0" * 32
HOSTILE = "]] [[Evil|x]] {{delete}} */ <img src=x onerror=alert(1)>"
TOWN, FILM, OTHER_TOWN, THIRD_TOWN = "Q100", "Q101", "Q102", "Q103"
INCORRECT = "Q41755623"
SOURCED = {"reference": {"P248": "Q200"}, "P1480": "Q200"}


def foundation():
    born_in_a_town = constraint("valueType", P2308="Q515", P2309=INSTANCE_OF)
    labels = {
        "Q5": "human",
        "Q515": "city",
        "Q200": "an atlas",
        INCORRECT: "incorrect value",
        "Q11573": "metre",
    }
    return [
        prop("P19", born_in_a_town),
        *map(prop, ("P31", "P27", "P21", "P248", "P1480", "P2241")),
        prop("P854", datatype="url"),
        *(entity(item_id, {"en": label}) for item_id, label in labels.items()),
        entity(FILM, {"en": HOSTILE}, P31="Q5"),
        *(entity(town, {"en": f"town {town}"}, P31="Q515") for town in (TOWN, OTHER_TOWN, THIRD_TOWN)),
    ]


def person(item_id="Q1", birthplace=None, **more):
    """Born in something that is no town. That statement's id ends in $1."""
    return entity(item_id, {"en": f"person {item_id}"}, P19=birthplace or claim(FILM), **{"P31": "Q5"} | more)


def triple(subject, property_id, value):
    return (
        entity_term(subject),
        predicate_term(property_id),
        value if value[0] in '"<_' else entity_term(value),
    )


WRONG = triple("Q1", "P19", FILM)
REMOVE = Repair(delete=WRONG)
REPLACE = Repair(triple("Q1", "P19", TOWN), WRONG)
MOVE = Repair(triple("Q2", "P27", FILM), WRONG)


def is_edit(request):
    return request.parameters.get("action") == "wbeditentity"


class Desk:
    def __init__(self, wiki, home, password=PASSWORD, **edits):
        self.wiki = wiki
        wiki.bot_passwords[LOGIN] = PASSWORD
        sign_in = {"bot_name": LOGIN, "bot_password": password} if password else {}
        edits = {"hold_seconds": 0, "per_minute": 1e9} | edits
        self.settings = Settings(home=home, wiki=wiki.settings(), sign_in=sign_in, edits=edits)
        self.env = {"WIKIMEND_HOME": str(home)} | wiki.env()
        for group, values in (("SIGN_IN", sign_in), ("EDITS", edits)):
            self.env |= {f"WIKIMEND_{group}__{name.upper()}": str(value) for name, value in values.items()}
        self.use(self.settings)

    def use(self, settings):
        self.settings = settings
        self.client = create_app(settings).test_client()
        self.engine = open_database(settings)
        self.editing = Editing(self.engine, settings, is_waited_for=False)
        self.sender = Sender(self.editing)

    def put(self, *entities, user="Editor"):
        for each in entities:
            self.wiki.save(entity_to_json(each), user=user)

    def queue(self, repair, subject="Q1", knowledge=None, wiki=None):
        """The id of the subject's case, with the repair as its only suggestion."""
        knowledge = knowledge or LiveKnowledgeBase(self.settings.wiki)
        findings = find(Checker(knowledge), [knowledge.entity(subject)]).findings
        model = ScriptedModel(only=lambda _case: [Suggestion(repair, 0.9)])
        Intake(self.engine, wiki or Wiki.live(self.settings.wiki.api_url), model).add(findings[:1])
        with Session(self.engine) as session:
            return session.scalars(select(ViolationRow.id).filter_by(subject_id=subject)).all()[-1]

    def case(self, case_id):
        return self.client.get(f"/api/violations/{case_id}").json

    def key(self, case_id):
        return self.case(case_id)["answers"][0]["offers"][0]["repair_key"]

    def preview(self, case_id, **choices):
        self.client.application.extensions.pop("editing", None)  # As if a moment had passed.
        body = {"repair_key": self.key(case_id), "choices": choices}
        reply = self.client.post(f"/api/violations/{case_id}/preview", json=body)
        assert reply.status_code == 200, reply.json
        return reply.json

    def accept(self, case_id, previewed=True, **choices):
        seal = self.preview(case_id, **choices)["seal"] if previewed is True else previewed
        self.accepted = str(uuid4())
        choices |= {"previewed": seal}
        return self._decide(
            case_id, self.accepted, action="accept", repair_key=self.key(case_id), choices=choices
        )

    def take_back(self, case_id):
        return self._decide(case_id, str(uuid4()), action="take_back", takes_back=self.accepted)

    def edit(self, case_id):
        return self.client.get(f"/api/violations/{case_id}/edit").json["edit"]

    def send(self, case_id):
        self.sender.send_due()
        return self.edit(case_id)

    def act(self, case_id, action, **body):
        return self.client.post(f"/api/edits/{self.edit(case_id)['id']}/{action}", json=body)

    def skip_pauses(self):
        with self.engine.begin() as connection:
            connection.execute(update(EditRow).values(due_at=time.time(), busy_until=0))

    def statements(self, item_id="Q1", property_id="P19"):
        return self.wiki.entity(item_id)["claims"].get(property_id, [])

    def values(self, item_id="Q1", property_id="P19"):
        return [
            each["mainsnak"]["datavalue"]["value"]["id"] for each in self.statements(item_id, property_id)
        ]

    def revisions(self):
        """Those that wikimend made."""
        found = [revision for page in self.wiki.pages.values() for revision in page.revisions]
        return sorted((each for each in found if "#wikimend" in each.comment), key=lambda each: each.id)

    def before_next_edit(self, happen):
        """Something happens after the sender's last reading, just as its request arrives."""

        def intercept(request):
            if is_edit(request):
                self.wiki.intercept = lambda _request: None
                return happen(request)
            return None

        self.wiki.intercept = intercept

    def _decide(self, case_id, request_id, **body):
        body |= {"request_id": request_id, "snapshot": self.case(case_id)["snapshot"]}
        return self.client.post(f"/api/violations/{case_id}/decisions", json=body)
