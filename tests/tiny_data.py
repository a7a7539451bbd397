"""A small invented DATA folder with all nine file types, whose repairs follow rules that can be learned."""

import gzip
import random

from wikimend.repairs.case import Case, Constraint, Description, Page
from wikimend.repairs.paper.definitions import write_definitions
from wikimend.repairs.paper.folder import DEFINITIONS_FILE, corrections_path
from wikimend.repairs.paper.rows import format_row
from wikimend.repairs.repair import PastRepair, Repair
from wikimend.repairs.terms import entity_term, literal_term, predicate_term, statement_term


def q(number):
    return entity_term(f"Q{number}")


def p(number):
    return predicate_term(f"P{number}")


def constraint(kind, number, **parameters):
    return Constraint(statement_term(f"P{number}${kind}"), kind, p(number), **parameters)


HUMAN, CITY, BAND, FRANCE, PERU, MALE, MAN = q(5), q(515), q(215380), q(142), q(419), q(6581097), q(8441)
CONSTRAINTS = [
    constraint("type", 264, classes=(HUMAN, BAND), relations=(p(31),)),
    constraint("valueType", 19, classes=(CITY,), relations=(p(31),)),
    constraint("oneOf", 21, values=(MALE, q(6581072)), severity="mandatory"),
    constraint("itemRequiresStatement", 131, other_predicate=p(17)),
    constraint("valueRequiresStatement", 36, other_predicate=p(31), values=(CITY,)),
    constraint("conflictWith", 569, other_predicate=p(31), values=(BAND,)),
    constraint("inverse", 155, other_predicate=p(156)),
    constraint("symmetric", 26),
    constraint("single", 214),
    constraint("distinct", 227),
]
LABELS = {
    "Q5": "human",
    "Q515": "city",
    "Q215380": "musical group",
    "Q142": "France",
    "Q419": "Peru",
    "Q6581097": "male",
    "Q6581072": "female",
    "Q8441": "man",
    "P17": "country",
    "P19": "place of birth",
    "P21": "sex or gender",
    "P26": "spouse",
    "P31": "instance of",
    "P36": "capital",
    "P131": "located in",
    "P155": "follows",
    "P156": "followed by",
    "P214": "VIAF ID",
    "P227": "GND ID",
    "P264": "record label",
    "P569": "date of birth",
    "P571": "inception",
}


def past_repair(rule, number, dice):
    s, o, other = (q(900_000 + 3 * number + offset) for offset in range(3))
    heads = dice.random() < 0.5
    facts = {s: {}, o: {}, other: {}}
    second, pages = None, {}
    match rule.type:
        case "type":
            facts[s][p(569 if heads else 571)] = (literal_term(str(1900 + number % 100)),)
            repair = Repair(add=(s, p(31), HUMAN if heads else BAND))
        case "valueType" | "valueRequiresStatement":
            repair = Repair(add=(o, p(31), CITY))
        case "oneOf":
            o = MAN if heads else o
            repair = Repair((s, rule.predicate, MALE) if heads else None, (s, rule.predicate, o))
        case "itemRequiresStatement":
            facts[o][p(17)] = (FRANCE if heads else PERU,)
            repair = Repair(add=(s, p(17), facts[o][p(17)][0]))
        case "conflictWith":
            o, second = literal_term(str(1900 + number % 100)), (s, p(31), BAND)
            repair = Repair((s, p(571), o), (s, rule.predicate, o))
        case "inverse" | "symmetric":
            repair = Repair(add=(o, rule.other_predicate or rule.predicate, s))
        case "single":
            o, second = literal_term(f"{number}1"), (s, rule.predicate, literal_term(f"{number}2"))
            dead, alive = (o, second[2]) if heads else (second[2], o)
            pages = {
                dead: Page("https://ids.example/gone", 404),
                alive: Page("https://ids.example/1", 200, (s,)),
            }
            repair = Repair(delete=(s, rule.predicate, dead))
        case _:
            o = literal_term(f"{number}-é")
            second, wrong = (other, rule.predicate, o), s if heads else other
            facts[wrong][p(31)] = (q(4167410),)
            repair = Repair(delete=(wrong, rule.predicate, o))
    triples = ((s, rule.predicate, o), second) if second else ((s, rule.predicate, o),)
    for subject, predicate, value in triples:
        facts[subject][predicate] = (*facts[subject].get(predicate, ()), value)
    entities = {
        term: Description(known, {"en": f"Item {term[-7:-1]}"})
        for term, known in facts.items()
        if any(term in triple for triple in triples)
    }
    return PastRepair(Case(rule, triples, entities, pages), repair, 1_000 * (number + 1))


def past_repairs(per_constraint, start=0, seed=0):
    dice = random.Random(seed)
    rules = CONSTRAINTS * per_constraint
    return [past_repair(rule, number, dice) for number, rule in enumerate(rules, start)]


def write_split(data, split, repairs):
    for family in {past.case.constraint.family for past in repairs}:
        path = corrections_path(data, family, split)
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = [format_row(past) for past in repairs if past.case.constraint.family == family]
        path.write_bytes(gzip.compress(b"".join(rows), mtime=0))


def write_data(data):
    """400 train rows, and 100 each for dev and test."""
    write_split(data, "train", past_repairs(40))
    write_split(data, "dev", past_repairs(10, start=400, seed=1))
    write_split(data, "test", past_repairs(10, start=500, seed=2))
    write_definitions(data / DEFINITIONS_FILE, CONSTRAINTS)
    return data
