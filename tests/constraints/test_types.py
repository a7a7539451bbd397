import time

import pytest
from msgspec.structs import replace

from tests.small_wiki import INSTANCE_OF, checker_of, claim, constraint, date, entity, prop, quantity
from wikimend.constraints.checker import Checker
from wikimend.constraints.settings import ConstraintSettings
from wikimend.constraints.types import RULES
from wikimend.wikibase.knowledge import MemoryKnowledgeBase

METRE, KILOMETRE, KILOGRAM, DAY, SECOND, YEAR = "Q11573", "Q828224", "Q11570", "Q573", "Q11574", "Q577"
WORLD = [
    entity("Q5", P279="Q6"),
    entity("Q6"),
    entity("Q10", P31="Q5", P1="Q1", P2="Q1", P569=date("1900-01-01")),
    entity("Q11"),
    entity("Q12", P1="taken"),
    entity(KILOMETRE, P2370=quantity(1000, METRE)),
    entity(DAY, P2370=quantity(86400, SECOND)),
]
OF_CLASS = {"P2308": "Q6", "P2309": INSTANCE_OF}
BORN = {"P569": date("1800-06-01")}

# For each type: its parameters, then statements that comply and statements that do not.
EXAMPLES = {
    "type": (OF_CLASS, {"P1": "Q11", "P31": "Q5"}, {"P1": "Q11", "P31": claim("Q5", "deprecated")}),
    "valueType": (OF_CLASS, {"P1": "Q10"}, {"P1": "Q5"}),
    "oneOf": ({"P2305": ["Q10", "novalue"]}, {"P1": "novalue"}, {"P1": "somevalue"}),
    "noneOf": ({"P2305": "Q10"}, {"P1": "Q11"}, {"P1": "Q10"}),
    "itemRequiresStatement": ({"P2306": "P2"}, {"P1": "a", "P2": claim("Q5", "deprecated")}, {"P1": "a"}),
    "valueRequiresStatement": ({"P2306": "P31", "P2305": "Q5"}, {"P1": "Q10"}, {"P1": "Q11"}),
    "conflictWith": ({"P2306": "P2"}, {"P1": "a", "P2": claim("Q5", "deprecated")}, {"P1": "a", "P2": "Q5"}),
    "inverse": ({"P2306": "P2"}, {"P1": "Q10"}, {"P1": "Q11"}),
    "symmetric": ({}, {"P1": "Q10"}, {"P1": "Q404"}),
    "single": ({"P4155": "P3"}, {"P1": [claim("a", P3="x"), "b"]}, {"P1": ["a", "b"]}),
    "singleBest": ({}, {"P1": [claim("a", "preferred"), "b"]}, {"P1": ["a", "b"]}),
    "multiValue": ({}, {"P1": ["a", "b"]}, {"P1": "a"}),
    "distinct": ({}, {"P1": ["free", "free"]}, {"P1": "taken"}),
    "format": ({"P1793": "a|b"}, {"P1": "a"}, {"P1": claim("ab", "deprecated")}),
    "range": (
        {"P2310": "novalue", "P2311": "somevalue"},
        {"P1": date("-0044-03-15")},
        {"P1": date("2999-01-01")},
    ),
    "differenceWithinRange": (
        {"P2306": "P569", "P2313": quantity(0, YEAR), "P2312": quantity(150, YEAR)},
        {"P1": date("1950-06-01"), **BORN},
        {"P1": date("1950-06-02"), **BORN},
    ),
    "contemporary": (
        {},
        {"P1": "Q10", "P570": date("1900-01-01")},
        {"P1": "Q10", "P570": date("1899-12-31")},
    ),
    "integer": ({}, {"P1": quantity(2.0)}, {"P1": quantity(2, bounds=("+1.5", "+2.5"))}),
    "noBounds": ({}, {"P1": quantity(2)}, {"P1": quantity(2, bounds=("+2", "+2"))}),
    "allowedUnits": ({"P2305": METRE}, {"P1": quantity(2, KILOMETRE)}, {"P1": quantity(2, KILOGRAM)}),
    "requiredQualifier": ({"P2306": "P3"}, {"P1": claim("a", P3="novalue")}, {"P1": "a"}),
    "allowedQualifiers": ({"P2306": "novalue"}, {"P1": "a"}, {"P1": claim("a", P3="x")}),
    "citationNeeded": ({}, {"P1": claim("a", reference={"P3": "x"})}, {"P1": "a"}),
    "propertyScope": ({"P5314": "Q54828449"}, {"P2": claim("a", P1="x")}, {"P1": "a"}),
    "usedForValuesOnly": ({}, {"P1": "a"}, {"P2": claim("a", P1="x")}),
    "usedAsQualifier": ({}, {"P2": claim("a", P1="x")}, {"P2": claim("a", reference={"P1": "x"})}),
    "usedAsReference": ({}, {"P2": claim("a", reference={"P1": "x"})}, {"P1": "a"}),
    "labelInLanguage": (
        {"P424": "de"},
        {"P1": "a", "labels": {"mul": "A"}},
        {"P1": "a", "labels": {"en": "A"}},
    ),
}


def statuses(rule, subject, *others, **options):
    checker = checker_of(prop("P1", rule), subject, *others, **options)
    return [verdict.status for verdict in checker.check([subject])]


def test_every_type_is_tested_and_has_an_id():
    assert (
        {*EXAMPLES, "lexemeLanguage", "allowedEntityTypes"}
        == RULES.keys()
        == ConstraintSettings().types.keys()
    )


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_type_tells_compliance_from_violation(name):
    parameters, good, bad = EXAMPLES[name]
    rule = constraint(name, **parameters)
    assert set(statuses(rule, entity("Q1", **good), *WORLD)) == {"compliance"}
    assert set(statuses(rule, entity("Q1", **bad), *WORLD)) == {"warning"}


@pytest.mark.parametrize("name", EXAMPLES)
def test_what_an_excerpt_lacks_is_never_a_violation(name):
    parameters, good, _ = EXAMPLES[name]
    found = statuses(constraint(name, **parameters), entity("Q1", **good), complete=False)
    assert set(found) in ({"compliance"}, {"unknown"})


def test_forms_are_checked_against_their_lexeme():
    lexeme = replace(entity("L1", P1="a"), language="Q7", forms=(entity("L1-F1", P1="a"),))
    assert statuses(constraint("lexemeLanguage", P2305="Q7"), lexeme) == ["compliance"] * 2
    assert statuses(constraint("lexemeLanguage", P2305="Q8"), lexeme) == ["warning"] * 2
    assert statuses(constraint("lexemeLanguage", P2305="Q8"), entity("Q1", P1="a")) == ["not-in-scope"]
    assert statuses(constraint("allowedEntityTypes", P2305="Q54285143"), lexeme) == ["warning", "compliance"]


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ({"P2316": "Q21502408"}, ["violation", "violation"]),
        ({"P2316": "Q62026391"}, ["suggestion", "suggestion"]),
        ({"P2316": "Q5"}, ["bad-parameters", "bad-parameters"]),
        ({"P2303": "Q1"}, ["exception", "warning"]),
        ({"P2303": "novalue"}, ["bad-parameters", "warning"]),
        ({"P4680": "Q46466783"}, ["not-in-scope", "warning"]),
        ({"P4680": "Q29934218"}, ["not-in-scope", "not-in-scope"]),
        ({"P6607": "novalue"}, ["bad-parameters", "bad-parameters"]),
    ],
)
def test_common_parameters_on_a_statement_and_its_qualifier(parameters, expected):
    assert (
        statuses(constraint("oneOf", P2305="Q5", **parameters), entity("Q1", P1=claim("Q6", P1="Q6")))
        == expected
    )


def test_a_scope_that_the_type_cannot_have():
    subject = entity("Q1", P2=claim("a", reference={"P1": "a"}))
    assert statuses(constraint("citationNeeded", P4680="Q46466805"), subject) == ["bad-parameters"]
    assert statuses(constraint("symmetric", P4680="Q46466805"), subject) == ["todo"]
    assert statuses(constraint("type", P4680="Q46466805", **OF_CLASS), subject) == ["not-in-scope"]


@pytest.mark.parametrize(
    ("parents", "expected"),
    [
        (["Q20"], "compliance"),  # Through a redirect, whose target is loaded.
        (["Q21"], "warning"),  # A redirect to the class is not the class.
        (["Q2", "Q5"], "compliance"),  # Round a cycle.
        (["Q20", "Q2"], "compliance"),
        (["Q2", "Q20"], "warning"),  # The cycle hands over to the query service, which stops at redirects.
    ],
)
def test_subclass_chains(parents, expected):
    subject, redirects = entity("Q1", P1="a", P31="Q2"), {"Q20": "Q5", "Q21": "Q6"}
    found = statuses(
        constraint("type", **OF_CLASS), subject, entity("Q2", P279=parents), *WORLD, redirects=redirects
    )
    assert found == [expected]


@pytest.mark.parametrize(
    ("own", "other", "expected"),
    [
        ([], [], "warning"),
        (["x"], ["x", "y"], "warning"),
        (["x", "y"], ["x"], "compliance"),
        ([], ["x"], "compliance"),
        (["novalue"], ["novalue"], "warning"),
        (["somevalue"], ["somevalue"], "compliance"),
    ],
)
def test_distinct_values_with_separators(own, other, expected):
    subject, rival = entity("Q1", P1=claim("a", P3=own)), entity("Q2", P1=claim("a", P3=other))
    assert statuses(constraint("distinct", P4155="P3"), subject, rival) == [expected]


def test_units_are_converted_where_the_wiki_says_how():
    within = constraint("range", P2313=quantity(1, METRE), P2312=quantity(1500, METRE))
    subject = entity("Q1", P1=[quantity(0.5, KILOMETRE), quantity(2, KILOMETRE)])
    assert statuses(within, subject, *WORLD) == ["compliance", "warning"]
    assert statuses(within, subject, complete=False) == ["unknown", "unknown"]
    a_week = constraint("differenceWithinRange", P2306="P569", P2313=quantity(0, DAY), P2312=quantity(7, DAY))
    subject = entity("Q1", P1=[date("1800-06-08"), date("1800-06-09")], **BORN)
    assert statuses(a_week, subject, *WORLD) == ["compliance", "warning"]


def test_a_runaway_pattern_is_undecided():
    started = time.monotonic()
    subject = entity("Q1", P1=["a" * (60 + n) + "!" for n in range(50)])
    assert set(statuses(constraint("format", P1793="(a|aa)+"), subject)) == {"unknown"}
    assert time.monotonic() - started < 60


def test_another_wiki_has_other_ids():
    settings = ConstraintSettings(properties={"constraint": "p9", "item": "P8"}, types={"one_of": "Q7"})
    subject = entity("Q1", P1="Q2")
    checker = checker_of(entity("P1", P9=claim("Q7", P8="Q3")), subject, settings=settings)
    assert [(verdict.definition.type, verdict.status) for verdict in checker.check([subject])] == [
        ("oneOf", "warning")
    ]
    with pytest.raises(ValueError, match="'colour' is not one of"):
        ConstraintSettings(properties={"colour": "P1"})


def test_look_ups_are_batched_and_can_be_forgotten():
    class Counting(MemoryKnowledgeBase):
        calls = 0

        def entities(self, ids):
            self.calls += 1
            return super().entities(ids)

    subjects = [entity(f"Q{n}", P1=f"Q{n + 1000}") for n in range(100, 300)]
    values = [entity(f"Q{n + 1000}", P31="Q5") for n in range(100, 300)]
    wiki = Counting([prop("P1", constraint("valueType", **OF_CLASS)), *WORLD, *values], complete=True)
    checker = Checker(wiki)
    assert checker.violations(subjects) == []
    assert wiki.calls <= 4
    wiki.put(entity("Q5"))
    checker.forget(["Q5"])
    assert len(checker.violations(subjects)) == 200
