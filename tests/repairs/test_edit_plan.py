import msgspec
from msgspec.structs import replace

from tests.small_wiki import claim, entity, prop, quantity, snak, snaks
from wikimend.repairs.edit_plan import Choices, EditPlan, Refusal, apply_plan, plan_repair
from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import DECIMAL, entity_term, literal_term, predicate_term
from wikimend.wikibase.entities import Reference
from wikimend.wikibase.knowledge import Absent

SOURCED = claim("Q2", "preferred", reference={"P9": "a book"}, P8="a qualifier")


def triple(value, subject="Q1"):
    return entity_term(subject), predicate_term("P1"), entity_term(value)


def test_a_replacement_keeps_the_rank_and_moves_no_reference():
    entities = {"Q1": entity("Q1", P1=[SOURCED, "Q4"]), "P1": prop("P1")}
    plan = plan_repair(Repair(triple("Q3"), triple("Q2")), entities)
    edited = apply_plan(plan, entities)
    kept, added = edited["Q1"].claims["P1"]
    assert (kept.id, added.mainsnak.entity_id, added.rank) == ("Q1$2", "Q3", "preferred")
    assert (added.references, added.qualifiers, added.id[:3]) == ((), {}, "Q1$")
    assert entities["Q1"] == entity("Q1", P1=[SOURCED, "Q4"])
    assert apply_plan(plan, edited) == edited
    assert plan.base_revision_ids == {"Q1": 1}
    assert msgspec.json.decode(msgspec.json.encode(plan), type=EditPlan) == plan


def test_deprecating_keeps_the_statement_and_a_source_goes_on_the_new_one():
    entities = {"Q1": entity("Q1", P1=SOURCED), "Q5": entity("Q5")}
    choices = Choices(deprecate=True, reason=snak("P2241", "Q7"), source=Reference(snaks({"P854": "a page"})))
    edited = apply_plan(
        plan_repair(Repair(triple("Q1", "Q5"), triple("Q2")), entities, choices=choices), entities
    )
    old, new = edited["Q1"].statement("Q1$1"), edited["Q5"].claims["P1"][0]
    assert (old.rank, old.references, old.qualifiers_order) == (
        "deprecated",
        SOURCED.references,
        ("P8", "P2241"),
    )
    assert (new.rank, new.references) == ("normal", (choices.source,))


def test_of_two_equal_statements_the_one_without_references_goes():
    for statements, doomed in (([SOURCED, "Q2"], "Q1$2"), (["Q2", SOURCED], "Q1$1")):
        plan = plan_repair(Repair(delete=triple("Q2")), {"Q1": entity("Q1", P1=statements)}, ("Q1$1", "Q1$2"))
        assert [operation.statement.id for operation in plan.operations] == [doomed]


def test_the_curator_completes_a_quantity():
    entities = {"Q1": entity("Q1"), "P1": prop("P1", datatype="quantity")}
    repair = Repair(add=(*triple("Q2")[:2], literal_term("3", DECIMAL)))
    assert plan_repair(repair, entities).value_incomplete
    plan = plan_repair(repair, entities, choices=Choices(value=quantity(3, "Q11573")))
    assert (plan.value_incomplete, plan.operations[0].statement.mainsnak.datavalue) == (
        False,
        quantity(3, "Q11573"),
    )


def test_refusals_name_their_cause():
    subject = entity("Q1", P1=claim("Q2", "deprecated"))
    entities = {"Q1": subject, "Q7": Absent.MISSING, "Q8": replace(subject, id="Q1")}
    assert plan_repair(Repair(), entities) is Refusal.CHANGES_NOTHING
    assert plan_repair(Repair(add=triple("Q2")), entities) is Refusal.ALREADY_THERE
    assert plan_repair(Repair(delete=triple("Q2")), entities) is Refusal.NOT_THERE
    assert plan_repair(Repair(add=triple("Q2", "Q7")), entities) is Refusal.IMPOSSIBLE
    assert plan_repair(Repair(add=triple("Q2", "Q9")), entities) is Refusal.UNKNOWN_ENTITY
    assert plan_repair(Repair(add=triple("Q3", "Q8")), entities).operations[0].entity_id == "Q1"
