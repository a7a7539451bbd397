"""New constraints, and types of constraint that training never saw."""

import pytest

from tests.tenor.cases import RULES, answer, case_of, fresh_repairs, reasons, swapped
from tests.tiny_data import BAND, constraint, p, q
from wikimend.repairs.case import Description, Page
from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import DATE_TIME, literal_term

S, V = q(1), q(2)


@pytest.fixture
def novice(trained_on):
    return trained_on(fresh_repairs("valueType")[:1])


def unsure_best(suggester, case):
    best = answer(suggester, case)[0]
    assert not best.calibrated
    assert best.confidence <= 0.6
    assert best.evidence[0].key == "tenor-new-constraint"
    return best


NEW_CONSTRAINTS = [
    (constraint("type", 900, classes=(q(70),), relations=(p(279),)), Repair((S, p(279), q(70)))),
    (constraint("valueType", 900, classes=(q(70), q(71)), relations=(p(31),)), Repair((V, p(31), q(70)))),
    (
        constraint("itemRequiresStatement", 900, other_predicate=p(8), values=(q(70),)),
        Repair((S, p(8), q(70))),
    ),
    (constraint("inverse", 900, other_predicate=p(901)), Repair((V, p(901), S))),
    (constraint("symmetric", 900), Repair((V, p(900), S))),
    (constraint("oneOf", 900, values=(q(70),)), Repair((S, p(900), q(70)), (S, p(900), V))),
]


@pytest.mark.parametrize(("rule", "expected"), NEW_CONSTRAINTS, ids=lambda rule: getattr(rule, "type", ""))
def test_a_new_constraint_is_answered_from_its_definition(novice, tenor, rule, expected):
    case = case_of(rule, S, V)
    assert unsure_best(novice, case).repair == expected
    suggestions = answer(tenor, case)
    assert expected in [suggestion.repair for suggestion in suggestions]
    assert suggestions[0].confidence < 0.9
    assert all("tenor-new-constraint" in reasons(suggestion) for suggestion in suggestions)


def test_does_not_fall_back_on_deleting_when_a_statement_is_missing(novice):
    assert answer(novice, case_of(constraint("itemRequiresStatement", 900, other_predicate=p(8)), S, V)) == []


def test_single_value_keeps_the_identifier_whose_page_agrees(novice):
    dead, alive = literal_term("1"), literal_term("2")
    pages = {dead: Page("https://ids.example/1", 404), alive: Page("https://ids.example/2", 200, (S,))}
    case = case_of(RULES["single"], S, dead, (S, p(214), alive), pages=pages)
    best = unsure_best(novice, case)
    assert best.repair == Repair(delete=(S, p(214), dead))
    assert reasons(best)["tenor-page-agrees"].arguments == (alive, dead)
    assert answer(novice, swapped(case)) == answer(novice, case)


def test_single_value_without_evidence_offers_both_as_about_even(novice):
    case = case_of(RULES["single"], S, q(10), (S, p(214), q(11)))
    first, second = answer(novice, case)
    assert {first.repair.delete, second.repair.delete} == set(case.triples)
    assert first.confidence - second.confidence < 0.1


@pytest.mark.parametrize(
    ("vague", "precise", "refined"),
    [
        ("1970-00-00", "1970-05-00", True),
        ("1970-00-00", "1970-05-17", True),
        ("1970-05-00", "1970-05-17", True),
        ("1970-04-00", "1970-05-17", False),
        ("1971-00-00", "1970-05-17", False),
    ],
)
def test_single_value_keeps_the_more_precise_of_two_dates_that_agree(novice, vague, precise, refined):
    vague, precise = (literal_term(f"{day}T00:00:00Z", DATE_TIME) for day in (vague, precise))
    best = unsure_best(novice, case_of(constraint("single", 569), S, precise, (S, p(569), vague)))
    assert ("tenor-more-precise" in reasons(best)) == refined
    assert best.repair.delete[2] == vague if refined else best.confidence < 0.5


def test_conflict_offers_to_remove_either_statement(novice):
    case = case_of(RULES["conflictWith"], S, literal_term("1970"), (S, p(31), BAND))
    assert reasons(unsure_best(novice, case))["tenor-conflict"].arguments == (p(31), BAND)
    assert [suggestion.repair.delete for suggestion in answer(novice, case)] == list(case.triples)


@pytest.mark.parametrize(
    ("pattern", "wrong", "right"),
    [
        (r"\d+", " 123 ", "123"),
        (r"tt\d+", "https://films.example/title/tt42/", "tt42"),
        (r"[A-Z]{2}", "fr", "FR"),
        (r"ENSG\d+", "ENSG0001.4", "ENSG0001"),
        (r"\d+", "unknown", None),
        (r"\Qa.b\E", "A.B", "a.b"),
        ("((a{9999}){9999}){9999}", "A", None),
        ("(unclosed", " 1", None),
        ("(a|aa)+$", "A" * 200 + "!", None),
    ],
)
def test_format_tidies_the_value_if_that_makes_it_fit(novice, pattern, wrong, right):
    case = case_of(constraint("format", 900, pattern=pattern), S, literal_term(wrong))
    added = right and (S, p(900), literal_term(right))
    assert unsure_best(novice, case).repair == Repair(added, case.triples[0])


def test_none_of_removes_the_forbidden_value(tenor):
    case = case_of(constraint("noneOf", 900, values=(V,)), S, V)
    assert unsure_best(tenor, case).repair == Repair(delete=case.triples[0])


def test_a_class_that_is_already_there_is_not_offered(novice):
    rule = constraint("type", 900, classes=(q(70), q(71)), relations=(p(31),))
    case = case_of(rule, S, V, entities={S: Description({p(31): (q(70),)})})
    assert answer(novice, case)[0].repair == Repair((S, p(31), q(71)))
