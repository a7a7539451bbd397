"""Logging in and editing. tests/editing/test_loopback_edits.py holds them to a real Wikibase."""

import json
import unicodedata
from dataclasses import dataclass, field
from uuid import uuid4

from tests.loopback_wiki.pages import snaks_of
from tests.loopback_wiki.read_api import RefusalError

ANONYMOUS_TOKEN = "+\\"


@dataclass
class Visit:
    """One client's session."""

    user: str | None = None
    token: str = field(default_factory=lambda: uuid4().hex + ANONYMOUS_TOKEN)


def tokens(_wiki, parameters, visit):
    if parameters.pop("type", "csrf") == "login":
        found = {"logintoken": visit.token}
    else:
        found = {"csrftoken": visit.token if visit.user else ANONYMOUS_TOKEN}
    return {"batchcomplete": True, "query": {"tokens": found}}


def login(wiki, parameters, visit):
    name, password, token = (parameters.pop(key) for key in ("lgname", "lgpassword", "lgtoken"))
    if token != visit.token:
        return {"login": {"result": "WrongToken"}}
    if wiki.bot_passwords.get(name) != password:
        reason = "Incorrect username or password entered. Please try again."
        return {"login": {"result": "Failed", "reason": reason}}
    visit.user = name.partition("@")[0]
    return {"login": {"result": "Success", "lguserid": 3, "lgusername": visit.user}}


def wbeditentity(wiki, parameters, visit):
    entity_id, summary = parameters.pop("id"), parameters.pop("summary", "")
    _admit(wiki, parameters, visit, entity_id)
    try:
        data = json.loads(parameters.pop("data"))
    except ValueError:
        raise _refusal("invalid-json", "wikibase-api-invalid-json") from None
    newest = wiki.pages[entity_id].revisions[-1].id
    base = parameters.pop("baserevid", None)
    if parameters or set(data) - {"claims", "lastrevid"} or base not in (None, str(newest)):
        raise RefusalError("not-imitated", "The loopback wiki edits statements only, and patches nothing.")
    if base is None and data.get("lastrevid", newest) != newest:
        raise _refusal("param-illegal", "wikibase-api-param-illegal")
    entity = wiki.entity(entity_id)
    claims = data.get("claims", [])
    for claim in (
        claims if isinstance(claims, list) else [each for group in claims.values() for each in group]
    ):
        _change(wiki, entity, claim)
    if _without_hashes(entity) == _without_hashes(wiki.entity(entity_id)):
        return {"entity": wiki.entity(entity_id) | {"lastrevid": newest, "nochange": True}, "success": 1}
    if visit.user in wiki.rate_limited:
        raise _refusal("failed-save", "wikibase-api-failed-save", "actionthrottledtext")
    comment = f"/* wbeditentity-update:0| */ {summary}".strip()
    revision = wiki.save(entity, user=visit.user or "127.0.0.1", comment=comment)
    return {"entity": wiki.entity(entity_id) | {"lastrevid": revision.id}, "success": 1}


def _refusal(code, *message_names):
    return RefusalError(code, f"Refused: {code}.", messages=[{"name": name} for name in message_names])


def _admit(wiki, parameters, visit, entity_id):
    if parameters.pop("assert", None) == "user" and not visit.user:
        raise _refusal("assertuserfailed")
    if parameters.pop("assertuser", visit.user) != visit.user:
        raise _refusal("assertnameduserfailed")
    if "token" not in parameters:
        raise _refusal("missingparam")
    if parameters.pop("token") != (visit.token if visit.user else ANONYMOUS_TOKEN):
        raise _refusal("badtoken")
    if wiki.read_only:
        raise RefusalError(
            "readonly", "The wiki is currently in read-only mode.", readonlyreason=wiki.read_only
        )
    if entity_id not in wiki.pages:
        raise _refusal("no-such-entity", "no-such-entity")
    if "redirect" in wiki.pages[entity_id].entity:
        raise _refusal("unresolved-redirect", "wikibase-api-unresolved-redirect")
    if visit.user in wiki.blocked:
        raise _refusal("permissiondenied", "wikibase-api-permissiondenied", "blockedtext")
    if entity_id in wiki.protected:
        raise _refusal("permissiondenied", "wikibase-api-permissiondenied", "protectedpagetext")


def _change(wiki, entity, claim):
    failure = _refusal("modification-failed", "wikibase-api-modification-failed")
    statement_id = claim.get("id") or f"{entity['id']}${str(uuid4()).upper()}"
    groups = entity["claims"]
    place = next(
        (
            (key, index)
            for key in groups
            for index, each in enumerate(groups[key])
            if each["id"] == statement_id
        ),
        None,
    )
    if "remove" in claim:
        if place is None:
            raise failure
        del groups[place[0]][place[1]]
        if not groups[place[0]]:
            del groups[place[0]]
        return
    if "mainsnak" not in claim:
        raise _refusal("invalid-claim", "wikibase-api-invalid-claim")
    property_id = claim["mainsnak"]["property"]
    if statement_id.partition("$")[0].upper() != entity["id"] or (place and place[0] != property_id):
        raise failure
    statement = {"type": "statement", "rank": "normal"} | claim | {"id": statement_id}
    for snak in snaks_of({"claims": {property_id: [statement]}}):
        value = snak.get("datavalue", {})
        if value.get("type") == "wikibase-entityid" and value["value"]["id"] not in wiki.pages:
            raise _refusal("modification-failed", "wikibase-validator-no-such-entity")
        if value.get("type") == "string":
            value["value"] = unicodedata.normalize("NFC", value["value"])
        if snak["property"] in wiki.datatypes:
            snak["datatype"] = wiki.datatypes[snak["property"]]
    if place:
        groups[property_id][place[1]] = statement
    else:
        groups.setdefault(property_id, []).append(statement)


def _without_hashes(value):
    if isinstance(value, dict):
        return {key: _without_hashes(each) for key, each in value.items() if key != "hash"}
    return list(map(_without_hashes, value)) if isinstance(value, list) else value


POSTED_ACTIONS = {"login": login, "wbeditentity": wbeditentity}
