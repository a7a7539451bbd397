"""Reads a live wiki's history through `prop=revisions`."""

from collections.abc import Iterator

from wikimend.wikibase.api import Document, Parameter, WikiClient
from wikimend.wikibase.history.revision import ENTITY_MODELS, Revision, entity_id_of


def read_revisions(client: WikiClient, title: str) -> Iterator[Revision]:
    """A page's whole history, oldest first."""
    return _revisions(client, title, rvdir="newer", rvlimit="max")


def revision_before(client: WikiClient, title: str, revision_id: int, timestamp: str) -> Revision | None:
    """The state of a page just before a revision of any page, which was saved at `timestamp`."""
    # Timestamps count whole seconds, so the first answers may be later than the revision.
    newest_first = _revisions(client, title, rvstart=timestamp, rvlimit=1)
    return next((revision for revision in newest_first if revision.id < revision_id), None)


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
