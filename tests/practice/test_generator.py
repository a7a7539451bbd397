from collections import Counter
from random import Random

import numpy as np
import pytest

from tests.history.wiki_history import past_repairs
from tests.shared_data import shared
from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import find
from wikimend.constraints.settings import ConstraintSettings
from wikimend.practice.files import content_of
from wikimend.practice.generate import DUMP_FILE, HISTORY_FILE, generate
from wikimend.practice.properties import PROPERTIES
from wikimend.practice.vocabulary import REAL_ITEMS
from wikimend.practice.world import FIRST_INVENTED_ID, World
from wikimend.repairs.case import PAPER_TYPES
from wikimend.repairs.incidents import find_incidents, incident_key
from wikimend.repairs.repair import generalise
from wikimend.scanning.history.mining import mine_files
from wikimend.wikibase.dumps import DumpReader
from wikimend.wikibase.entities import CONTEXTS, decode_entity, entity_from_json
from wikimend.wikibase.history.exports import ExportReader
from wikimend.wikibase.knowledge import MemoryKnowledgeBase
from wikimend.wikibase.practice_mark import is_practice

ALL_TYPES = {*PAPER_TYPES, "format", "noneOf"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("practice")
    generate(folder)
    return folder


@pytest.fixture(scope="module")
def entities(folder):
    return {entity.id: entity for entity in DumpReader(folder / DUMP_FILE).entities()}


def checker_of(entities):
    return Checker(MemoryKnowledgeBase(entities, complete=True))


def test_the_seed_decides_every_byte(folder, tmp_path):
    generate(tmp_path / "same")
    generate(tmp_path / "other", seed=1)
    for name in (DUMP_FILE, HISTORY_FILE):
        assert (tmp_path / "same" / name).read_bytes() == (folder / name).read_bytes()
        assert (tmp_path / "other" / name).read_bytes() != (folder / name).read_bytes()


def test_before_its_mistakes_the_world_meets_every_constraint():
    entities = [entity_from_json(content_of(draft)) for draft in World(Random(0)).entities.values()]
    assert {verdict.status for verdict in checker_of(entities).check(entities)} == {"compliance"}


def test_every_type_has_open_violations(entities):
    checked = find(checker_of(entities.values()), entities.values())
    types = Counter(finding.case.constraint.type for finding in checked.findings)
    assert (set(types), checked.undecided) == (ALL_TYPES, set())
    assert min(types.values()) >= 5


def test_the_dump_is_the_end_of_the_history(folder, entities):
    latest = {revision.entity_id: revision for revision in ExportReader(folder / HISTORY_FILE)}
    assert {key: (each.id, decode_entity(each.content).claims) for key, each in latest.items()} == {
        key: (entity.lastrevid, entity.claims) for key, entity in entities.items()
    }


def test_everything_that_is_mentioned_has_a_label(entities):
    snaks = [
        snak for entity in entities.values() for context in CONTEXTS for *_, snak in entity.snaks_in(context)
    ]
    mentioned = {snak.property for snak in snaks} | {snak.entity_id for snak in snaks if snak.entity_id}
    assert all(entities[entity_id].labels["en"] for entity_id in mentioned)


def test_invented_items_have_ids_that_wikidata_has_not_reached(entities):
    invented = entities.keys() - REAL_ITEMS.keys() - PROPERTIES.keys()
    assert len(invented) > 3000
    assert min(int(item_id[1:]) for item_id in invented) >= FIRST_INVENTED_ID > 500_000_000


def test_the_history_has_varied_repairs_of_every_type_and_a_mass_edit(folder, tmp_path, capsys):
    mine_files([folder / HISTORY_FILE], [], tmp_path / "data", ConstraintSettings())
    assert "later reverted" in capsys.readouterr().err
    assert is_practice(tmp_path / "data")
    repairs = past_repairs(tmp_path / "data")
    ways = {(past.case.constraint.type, generalise(past.repair, past.case)) for past in repairs}
    ways_by_type = Counter(name for name, _ in ways)
    assert (set(ways_by_type), min(ways_by_type.values()) > 1) == (ALL_TYPES, True)
    incidents = find_incidents(np.array([incident_key(past) for past in repairs]))
    assert np.bincount(incidents).max() >= 20


def test_properties_have_wikidatas_datatypes():
    reader = DumpReader(shared("wikidata/properties-2020-03.ndjson.gz"))
    real = {entity.id: entity.datatype for entity in reader.entities() if entity.id in PROPERTIES}
    assert {key: definition.datatype for key, definition in PROPERTIES.items()} == real
