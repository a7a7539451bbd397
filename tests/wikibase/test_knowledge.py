"""One suite for the knowledge bases that hold their own entities."""

import pytest
from msgspec.structs import replace

from tests.small_wiki import claim, entity, snak
from wikimend.errors import WikimendError
from wikimend.wikibase.knowledge import HOLDER_LIMIT, Absent, Holders, MemoryKnowledgeBase
from wikimend.wikibase.store import LocalStore

ENTITIES = [
    entity("Q1", {"en": "one"}, P1=[claim("a", "preferred", P3="x"), claim("b", "deprecated")]),
    replace(entity("L1"), forms=(entity("L1-F1", P1="c"),)),
    *(entity(f"Q{n}", P2="common") for n in range(100, 101 + HOLDER_LIMIT)),
]


@pytest.fixture(params=["memory", "store"])
def build(request, tmp_path):
    with LocalStore(tmp_path / "a store?.sqlite") as store:

        def built(complete):
            if request.param == "memory":
                return MemoryKnowledgeBase(ENTITIES, {"Q2": "Q1"}, complete=complete)
            store.put(ENTITIES)
            store.put_redirects({"Q2": "Q1"})
            store.set_complete(complete)
            return store

        yield built


@pytest.mark.parametrize(("complete", "absent"), [(True, Absent.MISSING), (False, Absent.UNKNOWN)])
def test_entities(build, complete, absent):
    wiki = build(complete)
    assert wiki.entities(["Q1", "Q2", "Q3", "L1-F1", "L1-F2"]) == {
        "Q1": ENTITIES[0],
        "Q2": ENTITIES[0],
        "Q3": absent,
        "L1-F1": ENTITIES[1].forms[0],
        "L1-F2": Absent.MISSING,
    }
    outline = wiki.outlines(["Q2"])["Q2"]
    assert (outline.id, [each.mainsnak for each in outline.best("P1")]) == ("Q1", [snak("P1", "a")])


@pytest.mark.parametrize("complete", [True, False])
def test_holders(build, complete):
    *rare, common = build(complete).holders([*(snak("P1", text) for text in "abc"), snak("P2", "common")])
    assert rare == [Holders(ids, complete) for ids in (("Q1",), (), ("L1-F1",))]
    assert (len(common.entity_ids), common.complete) == (HOLDER_LIMIT, False)


def test_a_new_state_replaces_the_old(build):
    wiki, changed = build(True), entity("Q1", P1="d")
    wiki.holders([snak("P1", "a")])
    wiki.put([changed] if isinstance(wiki, LocalStore) else changed)
    assert wiki.entity("Q2") == changed
    assert [found.entity_ids for found in wiki.holders([snak("P1", "a"), snak("P1", "d")])] == [(), ("Q1",)]


def test_a_file_that_is_no_store_is_named(tmp_path):
    (path := tmp_path / "store").write_text("not a database, though long enough to be taken for one")
    with pytest.raises(WikimendError, match="Cannot use the entity store"):
        LocalStore(path)
