"""An invented DATA folder with the size and shape of the paper's full training set. For timing only.

The shape follows the paper (rows per type) and the real sample (about 15 kB a row unpacked, a web page in
one row of twelve, some 40 facts a case, and long tails of constraints, values and repairs).
"""

import random
import string
from concurrent.futures import ProcessPoolExecutor
from functools import cache, lru_cache
from itertools import repeat

import msgspec
from isal import igzip

from tests.tiny_data import p, q
from wikimend.repairs.case import Constraint
from wikimend.repairs.paper.definitions import write_definitions
from wikimend.repairs.paper.folder import DEFINITIONS_FILE, corrections_path
from wikimend.repairs.terms import HISTORY_PREFIX, statement_term

FULL_ROWS = 1_300_000
# By type: its share of the rows, and its number of constraints.
SHAPE = {
    "type": (160, 2_000),
    "valueType": (160, 600),
    "oneOf": (20, 100),
    "itemRequiresStatement": (160, 2_500),
    "valueRequiresStatement": (160, 150),
    "conflictWith": (160, 400),
    "inverse": (160, 100),
    "single": (160, 1_500),
    "distinct": (160, 1_500),
}
ADD, DELETE = f"{HISTORY_PREFIX}addition>", f"{HISTORY_PREFIX}deletion>"
LANGUAGES = ["en", *(a + b for a in "bcdfghjklm" for b in "aeiounrs")]
TOPICS, ITEMS, PROPERTIES = 5_000, 20_000_000, 5_000


def long_tail(dice, size):
    """From 1 to `size`, with Zipf's law."""
    return int(size ** dice.random())


@cache
def words():
    dice = random.Random(0)
    return ["".join(dice.choices(string.ascii_lowercase, k=dice.randint(4, 11))) for _ in range(300_000)]


def phrase(dice, length):
    return " ".join([words()[long_tail(dice, 299_999)] for _ in range(length)])


@cache
def page_body(number):
    dice = random.Random(number)
    return "".join(f'<div class="entry">{phrase(dice, 6)}</div>\n' for _ in range(dice.randint(200, 3_000)))


@cache
def topic(number):
    """The facts that entities of one kind tend to share."""
    dice = random.Random(number)
    return [
        (p(31), q(number)),
        *((p(long_tail(dice, PROPERTIES)), q(long_tail(dice, 50_000))) for _ in range(5)),
    ]


@cache
def constraint(family, number):
    dice = random.Random(f"{family}{number}")
    items = tuple(q(long_tail(dice, TOPICS)) for _ in range(dice.randint(1, 8)))
    typed = family in ("type", "valueType")
    has_other = family in ("itemRequiresStatement", "valueRequiresStatement", "conflictWith", "inverse")
    return Constraint(
        statement_term(f"P{number}${family}"),
        family,
        p(dice.randint(1, PROPERTIES)),
        classes=items if typed else (),
        relations=(p(31),) if typed else (),
        other_predicate=p(long_tail(dice, PROPERTIES)) if has_other else None,
        values=items if family == "oneOf" else (),
    )


def entity_json(dice, term, topic_number, own_facts, languages):
    facts = {predicate: [value] for predicate, value in topic(topic_number) if dice.random() < 0.8}
    for _ in range(own_facts):
        value = q(long_tail(dice, ITEMS)) if dice.random() < 0.45 else f'"{dice.getrandbits(32)}"'
        facts.setdefault(p(long_tail(dice, PROPERTIES)), []).append(value)
    labels = dict.fromkeys(LANGUAGES[:languages], phrase(dice, 2))
    descriptions = dict.fromkeys(
        LANGUAGES[: languages // 2 + 1], f"{words()[topic_number]} {phrase(dice, 2)}"
    )
    return msgspec.json.encode(
        {"type": "entity", "id": term, "facts": facts, "labels": labels, "descriptions": descriptions}
    )


@lru_cache(maxsize=20_000)
def object_json(number):
    dice, famous = random.Random(number), number < 1_000
    own_facts = int(dice.expovariate(1 / (40 if famous else 10)))
    return entity_json(
        dice, q(number), long_tail(dice, TOPICS), own_facts, 80 if famous else long_tail(dice, 30)
    )


def repair_cells(dice, rule, first, second, topic_number):
    s, predicate, o = first
    usual = dice.random() < 0.7
    if second:
        return [*(second if usual == (topic_number % 2 == 0) else first), DELETE]
    if dice.random() < 0.05:
        return [*first, DELETE]
    if rule.type == "inverse":
        return [o, rule.other_predicate, s, ADD]
    value = topic(topic_number)[1][1] if usual else q(long_tail(dice, 300_000))
    if rule.type == "oneOf":
        return [*first, DELETE, s, predicate, dice.choice(rule.values), ADD]
    about = o if rule.type.startswith("value") else s
    return [about, rule.other_predicate or p(31), value, ADD]


def row(dice, family):
    number = long_tail(dice, SHAPE[family][1] + 1)
    rule, topic_number = constraint(family, number), (number * 37 + long_tail(dice, 300)) % TOPICS + 1
    s, item = q(ITEMS + dice.randrange(ITEMS)), long_tail(dice, ITEMS)
    literal = not family.startswith(("value", "inverse", "oneOf")) and number % 3 == 0
    o = f'"{dice.getrandbits(28)}"' if literal else q(item)
    if not literal:
        object_blob = object_json(item)
    elif dice.random() < 0.45:
        page = {
            "type": "page",
            "location": "https://ids.example/",
            "statusCode": dice.choice([200] * 9 + [404]),
        }
        object_blob = msgspec.json.encode(page | {"content": page_body(dice.randrange(100))})
    else:
        object_blob = b""
    first, second, third_blob = (s, rule.predicate, o), None, b""
    if family == "distinct":
        second = (q(ITEMS + dice.randrange(ITEMS)), rule.predicate, o)
        third_blob = entity_json(dice, second[0], topic_number, 8, 4)
    elif family in ("single", "conflictWith"):
        item = long_tail(dice, ITEMS)
        second, third_blob = (s, rule.other_predicate or rule.predicate, q(item)), object_json(item)
    revision = f"<http://www.wikidata.org/revision/{dice.randrange(700_000_000)}>"
    cells = [rule.id, revision, *first, *(second or ("", "", "")), "->"]
    cells += repair_cells(dice, rule, first, second, topic_number)
    subject_blob = entity_json(dice, s, topic_number, int(dice.expovariate(1 / 8)), long_tail(dice, 30))
    return b"\t".join(["\t".join(cells).encode(), subject_blob, object_blob, third_blob]) + b"\n"


def write_family(data, family, rows):
    dice = random.Random(family)
    share = SHAPE[family][0] / sum(share for share, _ in SHAPE.values())
    with igzip.open(corrections_path(data, family, "train"), "wb", compresslevel=1) as file:
        for _ in range(round(rows * share)):
            file.write(row(dice, family))


def write_data(data, rows=FULL_ROWS):
    """Does nothing if `data` is already complete."""
    if not (data / DEFINITIONS_FILE).exists():
        corrections_path(data, "type", "train").parent.mkdir(parents=True, exist_ok=True)
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_family, repeat(data), SHAPE, repeat(rows)))
        rules = [
            constraint(family, number + 1) for family, (_, size) in SHAPE.items() for number in range(size)
        ]
        write_definitions(data / DEFINITIONS_FILE, rules)
    return data
