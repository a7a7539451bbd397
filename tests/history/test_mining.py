import itertools

import pytest

from tests.history.wiki_history import past_repairs, summary
from wikimend.constraints.settings import ConstraintSettings
from wikimend.errors import WikimendError
from wikimend.repairs.terms import entity_term, predicate_term
from wikimend.scanning.history.mining import mine_files
from wikimend.scanning.history.past_wiki import REFERRER_LIMIT

SITE = "https://example.org/"


@pytest.fixture
def mine(history, tmp_path):
    numbers = itertools.count()

    def mine(only=None, dumps=(), exports=None):
        data = tmp_path / f"data-{next(numbers)}"
        try:
            mine_files(
                exports or [history.write(tmp_path / "history.xml", only)], dumps, data, ConstraintSettings()
            )
        except WikimendError as error:
            if "No edit in this history" not in str(error):
                raise
            assert not data.exists()
            return []
        return past_repairs(data)

    return mine


def play(history, script):
    """A script is revisions separated by semicolons, each such as "Q1: P31 Q5, P21 Q61"."""
    for revision in script.split(";"):
        entity_id, _, facts = revision.strip().partition(":")
        history.save(entity_id, *filter(str.strip, facts.split(",")))


REPAIRS = {
    "Q1: P21 Q9; Q1: P21 Q61": ["oneOf: Q1 P21 Q9 => -Q1 P21 Q9 +Q1 P21 Q61"],
    "Q1: P21 Q9; Q1: P21 Q9 deprecated": ["oneOf: Q1 P21 Q9 => -Q1 P21 Q9"],
    "Q1: P106 Q9; Q1: P106 Q9, P31 Q5": ["type: Q1 P106 Q9 => +Q1 P31 Q5"],
    "Q1: P106 Q9, P31 Q99; Q1: P106 Q9, P31 Q5": ["type: Q1 P106 Q9 => -Q1 P31 Q99 +Q1 P31 Q5"],
    "Q1: P106 Q9; Q1: P106 Q9, P21 Q61, P31 Q99, P31 Q5": ["type: Q1 P106 Q9 => +Q1 P31 Q5"],
    "Q1: P131 Q9; Q1: P131 Q9, P17 Q8": ["itemRequiresStatement: Q1 P131 Q9 => +Q1 P17 Q8"],
    "Q1: P31 Q5, P17 Q8; Q1: P31 Q5, P27 Q8": ["conflictWith: Q1 P17 Q8, Q1 P31 Q5 => -Q1 P17 Q8 +Q1 P27 Q8"],
    "Q1: P31 Q5, P17 Q8; Q1: P17 Q8": ["conflictWith: Q1 P17 Q8, Q1 P31 Q5 => -Q1 P31 Q5"],
    "Q1: P20 Q7, P20 Q8; Q1: P20 Q7": ["single: Q1 P20 Q7, Q1 P20 Q8 => -Q1 P20 Q8"],
    "Q2: P31 Q99; Q1: P19 Q2; Q1:": ["valueType: Q1 P19 Q2 => -Q1 P19 Q2"],
    # On another entity than the violating one
    "Q2:; Q1: P19 Q2; Q2: P31 Q515": ["valueType: Q1 P19 Q2 => +Q2 P31 Q515"],
    "Q2: P31 Q5; Q1: P50 Q2; Q2: P31 Q5, P106 Q9": ["valueRequiresStatement: Q1 P50 Q2 => +Q2 P106 Q9"],
    "Q2:; Q1: P36 Q2; Q2: P1376 Q1": ["inverse: Q1 P36 Q2 => +Q2 P1376 Q1"],
    "Q2:; Q1: P26 Q2; Q2: P26 Q1": ["symmetric: Q1 P26 Q2 => +Q2 P26 Q1"],
    f"Q1: P856 {SITE}; Q2: P856 {SITE}; Q2:": [
        f"distinct: Q1 P856 <{SITE}>, Q2 P856 <{SITE}> => -Q2 P856 <{SITE}>",
        f"distinct: Q2 P856 <{SITE}>, Q1 P856 <{SITE}> => -Q2 P856 <{SITE}>",
    ],
}
NOT_REPAIRS = {
    "another wrong value": "Q1: P21 Q9; Q1: P21 Q8",
    "another second value": "Q1: P20 Q7, P20 Q8; Q1: P20 Q7, P20 Q9",
    "another wrong class": "Q1: P106 Q9; Q1: P106 Q9, P31 Q99",
    "nothing was wrong": "Q1: P21 Q61; Q1: P21 Q62",
    "already deprecated": "Q1: P21 Q9 deprecated; Q1:",
    "a deletion reverted": "Q1: P21 Q9; Q1:; Q1: P21 Q9",
    "an addition reverted": "Q1: P131 Q9; Q1: P131 Q9, P17 Q8; Q1: P131 Q9, P17 Q8, P21 Q61; Q1: P131 Q9",
    "the link came later": "Q2:; Q2: P31 Q515; Q1: P19 Q2",
    "the value went wrong later": "Q2: P31 Q515; Q1: P19 Q2; Q1:; Q2: P31 Q99",
    "the class changed later": "Q7: P279 Q5; Q1: P31 Q7, P106 Q9; Q1: P31 Q7; Q7:",
    "the value was shared later": f"Q1: P856 {SITE}; Q1:; Q2: P856 {SITE}",
    "the neighbour is unknown": "Q1: P19 Q2; Q1:",
}


@pytest.mark.parametrize(("script", "expected"), REPAIRS.items())
def test_a_repair_is_found(history, mine, script, expected):
    play(history, script)
    found = mine()
    assert list(map(summary, found)) == expected
    assert {past.revision_id for past in found} == {len(history.revisions)}


@pytest.mark.parametrize("script", NOT_REPAIRS.values(), ids=NOT_REPAIRS)
def test_what_is_no_lasting_repair_is_left_out(history, mine, script):
    play(history, script)
    assert mine() == []


def test_of_an_edit_war_only_the_last_repair_counts(history, mine):
    play(history, "Q1: P21 Q9; Q1:; Q1: P21 Q9; Q1:")
    assert [past.revision_id for past in mine()] == [len(history.revisions)]


def test_a_neighbour_is_read_anew_after_it_changes(history, mine):
    play(history, "Q2: P31 Q515; Q1: P19 Q2; Q3: P19 Q2; Q1:; Q2: P31 Q99; Q3:")
    assert list(map(summary, mine())) == ["valueType: Q3 P19 Q2 => -Q3 P19 Q2"]


def test_a_merge_neither_repairs_nor_reverts(history, mine):
    play(history, f"Q2: P856 {SITE}; Q1: P856 {SITE}, P131 Q9; Q1: P856 {SITE}, P131 Q9, P17 Q8")
    history.merge("Q1", "Q2")
    assert list(map(summary, mine())) == ["itemRequiresStatement: Q1 P131 Q9 => +Q1 P17 Q8"]


def test_a_redirect_leads_to_its_target(history, mine):
    play(history, "Q3: P31 Q99; Q2: P31 Q515; Q1: P19 Q2")
    history.merge("Q2", "Q3")
    play(history, "Q1:")
    assert list(map(summary, mine())) == ["valueType: Q1 P19 Q2 => -Q1 P19 Q2"]


@pytest.mark.parametrize("content", [None, {"id": "Q1", "claims": "broken"}], ids=["hidden", "unreadable"])
def test_a_change_across_a_lost_revision_is_nobodys_repair(history, mine, content):
    play(history, "Q1: P21 Q9")
    history.append("Q1", content)
    play(history, "Q1: P21 Q61, P21 Q8; Q1: P21 Q61")
    assert list(map(summary, mine())) == ["oneOf: Q1 P21 Q8 => -Q1 P21 Q8"]


def test_the_case_holds_what_was_known_just_before_the_edit(history, mine):
    history.save("Q2", label="first name")
    history.save("Q1", "P26 Q2")
    history.save("Q2", "P21 Q61", label="name at the time")
    history.save("Q2", "P21 Q61", "P26 Q1", label="name at the time")
    history.save("Q2", "P21 Q61", "P26 Q1", "P31 Q5", label="later name")
    history.save("Q1", "P26 Q2", "P31 Q5")
    [past] = mine()
    subject, value = past.case.entities[entity_term("Q1")], past.case.entities[entity_term("Q2")]
    assert (list(subject.facts), list(value.facts)) == ([predicate_term("P26")], [predicate_term("P21")])
    assert value.labels == {"en": "name at the time"}


def test_a_later_dump_serves_the_verdict_but_stays_out_of_the_case(history, mine, tmp_path):
    play(history, "Q2: P31 Q99; Q3: P31 Q99; Q1: P19 Q2, P19 Q3; Q1:; Q3: P31 Q99, P21 Q61")
    assert mine(only={"Q1"}) == []
    found = mine(only={"Q1"}, dumps=[history.write_dump(tmp_path / "dump.json")])
    assert [sorted(past.case.entities) for past in found] == [
        [entity_term("Q1"), entity_term("Q2")],
        [entity_term("Q1")],
    ]


def test_a_statement_known_only_from_a_later_dump_makes_no_case(history, mine, tmp_path):
    play(history, "Q2:; Q2: P31 Q515; Q1: P19 Q2")
    assert mine(only={"Q2"}, dumps=[history.write_dump(tmp_path / "dump.json")]) == []


def test_a_later_dump_shows_a_revert_that_the_export_lacks(history, mine, tmp_path):
    play(history, "Q1: P21 Q9; Q1:")
    export = history.write(tmp_path / "early.xml")
    play(history, "Q1: P21 Q9")
    assert len(mine(exports=[export])) == 1
    assert mine(exports=[export], dumps=[history.write_dump(tmp_path / "dump.json")]) == []


def test_files_may_overlap_and_come_in_any_order(history, mine, tmp_path):
    play(history, "Q2:; Q1: P26 Q2")
    early = history.write(tmp_path / "early.xml")
    play(history, "Q2: P26 Q1")
    part = history.write(tmp_path / "part.xml", {"Q2"})
    assert mine(exports=[part, early, part]) == mine() != []


def test_one_edit_that_repairs_very_many_statements_gives_a_bounded_number_of_rows(history, mine):
    history.save("Q2")
    for number in range(REFERRER_LIMIT + 50):
        history.save(f"Q{1000 + number}", "P19 Q2")
    history.save("Q2", "P31 Q515")
    assert len(mine()) == REFERRER_LIMIT
