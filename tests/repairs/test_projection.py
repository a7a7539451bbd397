import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shared_data import shared
from tests.small_wiki import claim, date, entity, quantity, snak
from wikimend.repairs.projection import describe, read_term, snak_term
from wikimend.repairs.terms import DATE_TIME, DECIMAL, WKT, entity_term, id_of, parse_term, predicate_term
from wikimend.wikibase.dumps import DumpReader
from wikimend.wikibase.values import Coordinate, CoordinateValue, StringValue, Text, TextValue

FILE_PATH = "<http://commons.wikimedia.org/wiki/Special:FilePath/"


@pytest.mark.parametrize(
    ("value", "datatype", "term", "complete"),
    [
        ("L1-F2", "wikibase-form", entity_term("L1-F2"), True),
        ('say "a\\b"', "string", r'"say \"a\\b\""', True),
        ("https://a.example/?q=ü", "url", "<https://a.example/?q=ü>", True),
        ("Añ (1), 5%?.jpg", "commonsMedia", f"{FILE_PATH}Añ%20(1),%205%25%3F.jpg>", True),
        (TextValue(Text("a", "de-ch")), "monolingualtext", '"a"@de-ch', True),
        (date("1952-03-11"), "time", f'"1952-03-11T00:00:00Z"{DATE_TIME}', True),
        (date("1952-00-00", 9), "time", f'"1952-00-00T00:00:00Z"{DATE_TIME}', True),
        (date("1950-00-00", 9), "time", f'"1950-00-00T00:00:00Z"{DATE_TIME}', False),
        (date("1952-01-01", 9), "time", f'"1952-01-01T00:00:00Z"{DATE_TIME}', False),
        (date("-0044-03-15"), "time", f'"-044-03-15T00:00:00Z"{DATE_TIME}', False),
        (quantity(12), "quantity", f'"12"{DECIMAL}', False),
        (quantity(1.5, "Q11573"), "quantity", f'"+1.5"{DECIMAL}', False),
        (CoordinateValue(Coordinate(48, 10.5)), "globe-coordinate", f'"POINT(10.5 48.0)"{WKT}', False),
        ("novalue", "string", "<http://www.wikidata.org/prop/novalue/P1>", True),
    ],
)
def test_spelling_and_the_way_back(value, datatype, term, complete):
    original = snak("P1", value)
    assert snak_term(original, "Q1$1", datatype) == term
    reading = read_term("P1", term, datatype)
    assert reading.complete == complete
    assert reading.snak.says_the_same(original) or not complete
    assert snak_term(reading.snak, "Q1$1") == term


@given(
    st.text(min_size=1).filter(lambda text: text.isprintable() and text == text.strip()),
    st.sampled_from(["string", "url", "commonsMedia"]),
)
def test_any_string_comes_back(text, datatype):
    original = snak("P1", StringValue(text))
    assert read_term("P1", parse_term(snak_term(original, "", datatype)), datatype).snak.says_the_same(
        original
    )


@pytest.mark.parametrize(
    ("term", "datatype"),
    [
        (entity_term("Q1"), "string"),
        (entity_term("Q1"), "wikibase-property"),
        ('"a"', "wikibase-item"),
        ('"a"', "monolingualtext"),
        ('" a"', "string"),
        ('"a"@en', "string"),
        (f'"1952-13-01T00:00:00Z"{DATE_TIME}', "time"),
        (f'"many"{DECIMAL}', "quantity"),
    ],
)
def test_a_term_of_another_datatype_is_no_value(term, datatype):
    assert read_term("P1", term, datatype) is None


def test_facts_are_the_best_ranked_values():
    subject = entity(
        "Q1", {"mul": "A"}, P1=[claim("Q2", "preferred"), "Q3"], P2=claim("Q2", "deprecated"), P3="novalue"
    )
    description = describe(subject)
    assert (description.facts, description.labels) == (
        {predicate_term("P1"): (entity_term("Q2"),)},
        {"mul": "A"},
    )


def test_real_values_come_back_exactly_unless_marked_incomplete():
    complete = 0
    for name in ("dump-2021.json.gz", "items-2026.ndjson.gz"):
        for subject in DumpReader(shared(f"wikidata/entities/{name}")).entities():
            for original in (statement.mainsnak for statement in subject.statements()):
                term = snak_term(original, "")
                reading = read_term(original.property, term, original.datatype)
                assert snak_term(reading.snak, "") == term
                # No term shows that a date after 1582 is Julian, or that a full date claims less precision.
                if reading.complete and original.datatype != "time":
                    assert reading.snak.says_the_same(original)
                    complete += 1
    assert complete > 10_000


def test_terms_of_the_papers_files_are_spelled_the_same_again():
    path = shared(
        "bass-sample/constraint-corrections/constraint-corrections-valueType.tsv.gz.full.train.tsv.gz"
    )
    with gzip.open(path, "rt", encoding="utf-8") as file:
        blobs = [json.loads(cell) for line in file for cell in line.split("\t")[-3:] if cell.strip()]
    facts = {
        (id_of(key), parse_term(term))
        for blob in blobs
        for key, terms in blob.get("facts", {}).items()
        for term in terms
    }
    assert len(facts) > 5000
    for property_id, term in facts:
        if not term.startswith("_:"):
            datatype = (
                "commonsMedia"
                if term.startswith(FILE_PATH)
                else "url"
                if term[0] == "<" and not id_of(term)
                else None
            )
            assert snak_term(read_term(property_id, term, datatype).snak, "") == term
