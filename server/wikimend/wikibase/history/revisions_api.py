"""Reads a live wiki's history through `prop=revisions`."""

from collections.abc import Iterator
from contextlib import suppress

from wikimend.wikibase.api import Document, Parameter, WikiClient
from wikimend.wikibase.entities import decode_entity
from wikimend.wikibase.history.revision import ENTITY_MODELS, Revision, entity_id_of
from wikimend.wikibase.patches import Successor


def read_revisions(client: WikiClient, title: str) -> Iterator[Revision]:
    """A page's whole history, oldest first."""
    return _revisions(client, title, rvdir="newer", rvlimit="max")


def revision_before(client: WikiClient, title: str, revision_id: int, timestamp: str) -> Revision | None:
    """The state of a page just before a revision of any page, which was saved at `timestamp`."""
    # Timestamps count whole seconds, so the first answers may be later than the revision.
    newest_first = _revisions(client, title, rvstart=timestamp, rvlimit=1)
    return next((revision for revision in newest_first if revision.id < revision_id), None)


def read_successor(client: WikiClient, revision_id: int) -> Successor | None:
    """The revision whose parent is the given one. A deleted page has none."""
    reply = client.get(action="query", prop="revisions", revids=[revision_id], rvprop=["ids", "timestamp"])
    for page in reply.get("query", {}).get("pages", ()):
        replies = client.continued(
            None,
            action="query",
            prop="revisions",
            titles=[page["title"]],
            rvprop=["ids", "timestamp", "user", "comment", "content"],
            rvslots="main",
            rvdir="newer",
            rvstart=page["revisions"][0]["timestamp"],
            rvlimit=2,
        )
        rows = (row for each in replies for row in each["query"]["pages"][0].get("revisions", ()))
        if row := next((row for row in rows if row["revid"] > revision_id), None):
            revision, entity = _revision(entity_id_of(page["title"]), row), None
            with suppress(ValueError):  # A redirect, or hidden.
                entity = decode_entity(revision.content or b"")
            return Successor(revision.id, row.get("user", ""), revision.comment, entity)
    return None


def _revisions(client: WikiClient, title: str, **listing: Parameter) -> Iterator[Revision]:
    fields = ["ids", "timestamp", "comment", "content"]
    replies = client.continued(
        None, action="query", prop="revisions", titles=[title], rvprop=fields, rvslots="main", **listing
    )
    for reply in replies:
        for page in reply.get("query", {}).get("pages", ()):
            for row in page.get("revisions", ()):
                yield _revision(entity_id_of(page["title"]), row)


def _revision(entity_id: str, row: Document) -> Revision:
    # A hidden revision has `texthidden` in place of its content.
    slot = row.get("slots", {}).get("main", {})
    content = slot.get("content") if slot.get("contentmodel") in ENTITY_MODELS else None
    return Revision(
        entity_id,
        row["revid"],
        row.get("parentid") or None,
        row["timestamp"],
        row.get("comment", ""),
        content.encode() if content else None,
    )
