"""The API modules that read, in format version 2. What is not imitated is refused, never ignored."""

import hashlib
import re

from tests.loopback_wiki.pages import snaks_of

_MAX_VALUES = 50
_ALL_PROPS = "info|sitelinks|aliases|labels|descriptions|claims|datatype"


class RefusalError(Exception):
    def __init__(self, code, info, **details):
        self.error = {"code": code, "info": info, **details}


def values(parameters, name, default=""):
    """Take a list from `parameters`. Modules consume what they understand."""
    text = parameters.pop(name, default)
    found = text[1:].split("\x1f") if text.startswith("\x1f") else text.split("|") if text else []
    if len(found) > _MAX_VALUES:
        raise RefusalError(
            "toomanyvalues", f'Too many values supplied for parameter "{name}". The limit is {_MAX_VALUES}.'
        )
    return found


def wbgetentities(wiki, parameters):
    ids = values(parameters, "ids")
    props = values(parameters, "props", _ALL_PROPS)
    languages = values(parameters, "languages")
    follow = parameters.pop("redirects", "yes") == "yes"
    for entity_id in ids:
        if not re.fullmatch(r"[QqPp][1-9]\d*", entity_id) or int(entity_id[1:]) >= 2**31:
            info = f'Could not find an entity with the ID "{entity_id}".'
            raise RefusalError("no-such-entity", info, id=entity_id)
    ids = map(str.upper, ids)
    return {"entities": {each: _entity(wiki, each, props, languages, follow) for each in ids}, "success": 1}


def _entity(wiki, entity_id, props, languages, follow):
    page = wiki.pages.get(entity_id)
    if page and follow and (target := page.entity.get("redirect")):
        page = wiki.pages.get(target)
    if not page or "redirect" in (entity := wiki.entity(page.entity_id)):
        return {"id": entity_id, "missing": ""}
    answer = {}
    if "info" in props:
        newest = page.revisions[-1]
        answer = _identity(page) | {"lastrevid": newest.id, "modified": newest.timestamp}
    if page.entity_id != entity_id:
        answer["redirects"] = {"from": entity_id, "to": page.entity_id}
    answer |= {key: value for key, value in entity.items() if key in ("type", "datatype", "id", *props)}
    for key in {"labels", "descriptions", "aliases"} & set(answer) if languages else ():
        answer[key] = {language: text for language, text in answer[key].items() if language in languages}
    return answer


def wbsearchentities(wiki, parameters):
    """By id, or by the start of a label in the same letter case."""
    text, language = parameters.pop("search"), parameters.pop("language")
    kind, limit = parameters.pop("type", "item"), int(parameters.pop("limit", 7))
    parameters.pop("uselang", None)
    found = []
    for entity in map(wiki.entity, wiki.pages):
        terms = {
            part: _in_language(entity.get(f"{part}s") or {}, language) for part in ("label", "description")
        }
        texts = {part: term["value"] for part, term in terms.items() if term}
        if entity.get("type") == kind and (entity["id"] == text or texts.get("label", "").startswith(text)):
            found.append({"id": entity["id"], **texts})
    return {"searchinfo": {"search": text}, "search": found[:limit], "success": 1}


def _in_language(terms, language):
    return terms.get(language) or terms.get("en")


def query(wiki, parameters):
    parameters.pop("continue", None)
    module = parameters.pop("list", None) or parameters.pop("prop", None)
    modules = {"backlinks": _backlinks, "recentchanges": _recent_changes, "revisions": _revisions}
    if module not in modules:
        raise RefusalError("not-imitated", f"The loopback wiki has no query module {module}.")
    return modules[module](wiki, parameters)


def _identity(page):
    return {"pageid": page.id, "ns": page.namespace, "title": page.title}


def _limit(wiki, parameters, name, most=500):
    limit = parameters.pop(name, "10")
    return min(most if limit == "max" else int(limit), most, wiki.page_size)


def _listing(name, rows, position):
    reply = {"batchcomplete": True, "query": {name: rows}}
    return reply | {"continue": position | {"continue": "-||"}} if position else reply


def _backlinks(wiki, parameters):
    title = parameters.pop("bltitle")
    namespaces = values(parameters, "blnamespace")
    limit = _limit(wiki, parameters, "bllimit")
    start = tuple(map(int, parameters.pop("blcontinue", "0|0").split("|")))
    target = title.rpartition(":")[2]
    pages = [
        page
        for page in sorted(wiki.pages.values(), key=lambda page: (page.namespace, page.id))
        if (page.namespace, page.id) >= start
        and (not namespaces or str(page.namespace) in namespaces)
        and wiki.title_of(target)[1] == title
        and f'"{target}"' in page.revisions[-1].content
        and target in _links(page.entity)
    ]
    rest = pages[limit:]
    position = rest and {"blcontinue": f"{rest[0].namespace}|{rest[0].id}"}
    return _listing("backlinks", [_identity(page) for page in pages[:limit]], position)


def _links(entity):
    for snak in snaks_of(entity):
        yield snak["property"]
        if snak.get("datavalue", {}).get("type") == "wikibase-entityid":
            yield snak["datavalue"]["value"].get("id")


def _stamp(timestamp):
    return re.sub(r"\D", "", timestamp)


def _recent_changes(wiki, parameters):
    if parameters.pop("rcdir", "older") != "newer":
        raise RefusalError("not-imitated", "The loopback wiki lists changes oldest first only.")
    props = values(parameters, "rcprop", "title|timestamp|ids")
    namespaces = values(parameters, "rcnamespace")
    limit = _limit(wiki, parameters, "rclimit")
    earliest, latest = _stamp(parameters.pop("rcstart", "")), _stamp(parameters.pop("rcend", "9"))
    stamp, _, change_id = parameters.pop("rccontinue", "|0").partition("|")
    changes = [
        change
        for change in sorted(wiki.changes, key=lambda change: (change.timestamp, change.id))
        if earliest <= _stamp(change.timestamp) <= latest
        and (_stamp(change.timestamp), change.id) >= (stamp, int(change_id))
        and (not namespaces or str(change.page.namespace) in namespaces)
    ]
    rest = changes[limit:]
    position = rest and {"rccontinue": f"{_stamp(rest[0].timestamp)}|{rest[0].id}"}
    return _listing("recentchanges", [_change(change, props) for change in changes[:limit]], position)


def _change(change, props):
    page, revision = change.page, change.revision
    revision_id, parent_id = (revision.id, revision.parent_id) if revision else (0, 0)
    parts = {
        "title": {"ns": page.namespace, "title": page.title},
        "ids": {"pageid": page.id, "revid": revision_id, "old_revid": parent_id, "rcid": change.id},
        "timestamp": {"timestamp": change.timestamp},
    }
    if revision:
        parts |= _authorship(revision)
    row = {"type": "log" if not revision else "edit" if parent_id else "new"}
    return row | {key: value for prop in props for key, value in parts.get(prop, {}).items()}


def _authorship(revision):
    anonymous = {"anon": True} if re.fullmatch(r"[\d.]+", revision.user) else {}
    return {
        "user": {"user": revision.user} | anonymous,
        "comment": {"comment": revision.comment},
        "tags": {"tags": revision.tags},
    }


def _revisions(wiki, parameters):
    props = values(parameters, "rvprop", "ids|timestamp|flags|comment|user")
    if "content" in props and parameters.pop("rvslots", None) != "main":
        raise RefusalError("not-imitated", "The loopback wiki gives content with rvslots=main only.")
    if "revids" in parameters:
        return _revisions_by_id(wiki, list(map(int, values(parameters, "revids"))), props)
    titles = values(parameters, "titles")
    listing = any(name in parameters for name in ("rvlimit", "rvdir", "rvcontinue", "rvstart", "rvend"))
    if listing and len(titles) > 1:
        raise RefusalError("invalidparammix", "rvlimit and rvdir may only be used on a single page.")
    limit = _limit(wiki, parameters, "rvlimit", 50 if "content" in props else 500) if listing else 1
    oldest_first = parameters.pop("rvdir", "older") == "newer"
    bounds = [_stamp(parameters.pop(name, "")) for name in ("rvstart", "rvend")]
    earliest, latest = bounds if oldest_first else reversed(bounds)
    position = parameters.pop("rvcontinue", None)
    pages, rest = [], []
    for title in titles:
        if not (page := wiki.page_titled(title)):
            pages.append({"ns": wiki.title_of(title.rpartition(":")[2])[0], "title": title, "missing": True})
            continue
        revisions = [each for each in page.revisions if earliest <= _stamp(each.timestamp) <= (latest or "9")]
        revisions = revisions if oldest_first else revisions[::-1]
        if position:
            revisions = revisions[[_position(each) for each in revisions].index(position) :]
        pages.append(_with_revisions(page, revisions[:limit], props))
        rest = revisions[limit:] if listing else []
    if rest:
        return {"continue": {"rvcontinue": _position(rest[0]), "continue": "||"}, "query": {"pages": pages}}
    return {"batchcomplete": True, "query": {"pages": pages}}


def _position(revision):
    return f"{_stamp(revision.timestamp)}|{revision.id}"


def _revisions_by_id(wiki, ids, props):
    result = {"pages": []}
    for page in wiki.pages.values():
        if revisions := [revision for revision in page.revisions if revision.id in ids]:
            result["pages"].append(_with_revisions(page, revisions, props))
            ids = set(ids) - {revision.id for revision in revisions}
    if ids:
        result["badrevids"] = {str(each): {"revid": each, "missing": True} for each in ids}
    return {"batchcomplete": True, "query": result}


def _with_revisions(page, revisions, props):
    rows = [_revision(page, revision, props) for revision in revisions]
    return _identity(page) | ({"revisions": rows} if rows else {})


def _revision(page, revision, props):
    model = "wikibase-property" if page.entity_id.startswith("P") else "wikibase-item"
    slot = {"contentmodel": model, "contentformat": "application/json", "content": revision.content}
    parts = _authorship(revision) | {
        "ids": {"revid": revision.id, "parentid": revision.parent_id},
        "flags": {"minor": revision.minor},
        "timestamp": {"timestamp": revision.timestamp},
        "sha1": {"sha1": hashlib.sha1(revision.content.encode()).hexdigest()},
        "content": {"slots": {"main": slot}},
    }
    return {key: value for prop in props for key, value in parts.get(prop, {}).items()}


ACTIONS = {"wbgetentities": wbgetentities, "wbsearchentities": wbsearchentities, "query": query}
