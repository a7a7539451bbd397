import bz2
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shared_data import shared
from tests.small_wiki import entity
from wikimend.errors import WikimendError
from wikimend.wikibase.dumps import DumpReader
from wikimend.wikibase.entities import (
    decode_entity,
    encode_entity,
    entity_from_json,
    entity_to_json,
    statement_to_json,
)

DOCUMENTS = [entity_to_json(entity(f"Q{n}", {"en": f"é {n}"}, P1=f"value {n}")) for n in range(1, 41)]
LINES = list(map(json.dumps, DOCUMENTS))
ARRAY = "[\n" + ",\n".join(LINES) + "\n]\n"
FORMS = {
    "array": ARRAY,
    "comma after the last": ARRAY.replace("\n]", ",\n]"),
    "lines": "\n".join(LINES),
    "from Windows": "\ufeff" + "\r\n\r\n".join(LINES),
    "one line": json.dumps(DOCUMENTS),
    "indented": json.dumps(DOCUMENTS, indent=2),
    "bracket on the first entity's line": "[" + ",\n".join(LINES) + "]",
    "API response": json.dumps(
        {"entities": {"Q99": {"id": "Q99", "missing": ""}} | {each["id"]: each for each in DOCUMENTS}}
    ),
}


def in_two_streams(data):
    return gzip.compress(data[:500]) + gzip.compress(data[500:])


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, in_two_streams])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_entities(tmp_path, form, pack):
    (path := tmp_path / "dump").write_bytes(pack(FORMS[form].encode()))
    reader = DumpReader(path)
    assert list(map(entity_to_json, reader.entities())) == DOCUMENTS
    assert reader.damage == []


@given(st.integers(len(LINES[0]) + 3, len(ARRAY) - 2))
def test_a_cut_dump_keeps_each_whole_line_and_says_where_it_broke(tmp_path_factory, size):
    (path := tmp_path_factory.getbasetemp() / "cut.json").write_text(ARRAY[:size])
    reader = DumpReader(path)
    assert len(list(reader.entities())) == sum(line in ARRAY[:size] for line in LINES)
    assert [damage.line for damage in reader.damage] == [len(ARRAY[:size].splitlines())]


@pytest.mark.parametrize("name", ["dump-2021.json.gz", "dump-2015-11.json.bz2"])
def test_a_cut_real_dump(tmp_path, name):
    (path := tmp_path / name).write_bytes(shared(f"wikidata/entities/{name}").read_bytes()[:500_000])
    reader = DumpReader(path)
    count = len(list(reader.entities()))
    assert count > 10
    assert [(damage.line, "breaks off" in damage.cause) for damage in reader.damage] == [(count + 2, True)]


def test_a_bad_line_costs_only_itself(tmp_path):
    (path := tmp_path / "dump").write_text("\n".join([LINES[0], "oops", '{"id": "x"}', "[" * 9999, LINES[1]]))
    reader = DumpReader(path)
    assert [each.id for each in reader.entities()] == ["Q1", "Q2"]
    assert [damage.line for damage in reader.damage] == [2, 3, 4]


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"a,b\n1,2\n", b"<xml/>", b"\x1f\x8b\x08broken", ARRAY.encode("utf-16")]
)
def test_a_file_without_entities_is_refused_by_name(tmp_path, content):
    (path := tmp_path / "odd.json").write_bytes(content)
    with pytest.raises(WikimendError, match=r"odd\.json holds no Wikibase entities"):
        list(DumpReader(path).entities())


def test_old_and_malformed_shapes():
    def statement(datavalue):
        main = {"snaktype": "value", "property": "P1", "datavalue": datavalue}
        return {"mainsnak": main, "id": "q1$1", "type": "statement", "rank": "normal"}

    old = statement({"type": "wikibase-entityid", "value": {"entity-type": "item", "numeric-id": 5}})
    bad = statement({"type": "time", "value": {"time": "yesterday"}, "error": "not a timestamp"})
    read = entity_from_json({"id": "Q1", "labels": [], "claims": {"P1": [old | {"qualifiers": []}, bad]}})
    first, second = read.claims["P1"]
    assert (read.type, read.labels, first.mainsnak.entity_id, first.qualifiers) == ("item", {}, "Q5", {})
    assert statement_to_json(second) == bad
    assert decode_entity(encode_entity(read)) == read
    assert decode_entity('{"id": "Q1", "claims": []}').claims == {}


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("entitydata-P31-2026.json.gz", ["P31"]),
        ("entitydata-L42-lexeme-2025.json", ["L42"]),
        ("wbgetentities-Q6-Q42-P31-2015.json", ["Q42", "P31"]),
        ("entitydata-Q461419-empty-arrays-2015.json", ["Q461419"]),
    ],
)
def test_real_api_responses(name, ids):
    reader = DumpReader(shared(f"wikidata/api/{name}"))
    entities = list(reader.entities())
    assert ([each.id for each in entities], reader.damage) == (ids, [])
    assert all(part.labels for each in entities for part in each.parts)


def test_real_statements_are_written_back_unchanged():
    for _, data in DumpReader(shared("wikidata/entities/items-2026.ndjson.gz")).records():
        assert entity_to_json(decode_entity(data))["claims"] == json.loads(data)["claims"]
