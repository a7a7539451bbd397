"""`Revision`: one saved state of an entity's page, whichever source it was read from."""

from msgspec import Struct

ENTITY_MODELS = frozenset({"wikibase-item", "wikibase-property", "wikibase-lexeme"})


class Revision(Struct, frozen=True, gc=False):
    entity_id: str
    id: int
    parent_id: int | None  # None for the revision that created the page.
    timestamp: str
    comment: str
    content: bytes | None  # The entity's JSON, or a redirect's; None if it was deleted or suppressed.


def entity_id_of(title: str) -> str:
    """`P31` for `Property:P31`. Namespaces have other names on other wikis."""
    return title.rpartition(":")[2]
