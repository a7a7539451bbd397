"""A few items with violations on the loopback wiki, and a model that has repairs for them."""

from tests.access.site import Site
from tests.app.scripted import ScriptedModel
from tests.small_wiki import claim, constraint, entity, prop
from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Suggestion
from wikimend.repairs.terms import entity_term, predicate_term
from wikimend.wikibase.entities import entity_to_json

MARKUP = "<img src=x onerror=alert(1)> &lt;b&gt;"

NAMES = {
    "Q5": "human",
    "Q11": "Alphaville",
    "Q12": MARKUP,
    "Q13": "Gazetteer",
    "Q14": "painter",
    "Q15": "female",
    "Q41755623": "incorrect value",
}


def person(entity_id, label, **claims):
    return entity(entity_id, {"en": label}, **claims, P31="Q5")


def save(wiki, *entities):
    for each in entities:
        wiki.save(entity_to_json(each))


def fill(wiki):
    save(
        wiki,
        *(entity(entity_id, {"en": name}) for entity_id, name in NAMES.items()),
        *map(prop, ("P21", "P31", "P248", "P2241")),
        prop("P854", datatype="url"),
        prop("P19", constraint("single")),
        prop("P26", constraint("symmetric")),
        prop("P106", constraint("itemRequiresStatement", P2306="P21")),
        prop("P214", constraint("distinct"), datatype="external-id"),
        person("Q101", "Referenced Rita", P19=["Q11", claim("Q12", reference={"P248": "Q13"})]),
        person("Q102", "Plain Paul", P19=["Q11", "Q12"]),
        person("Q103", "Living Lea", P106="Q14"),
        person("Q104", "Married Max", P26="Q105"),
        person("Q105", "Single Sam"),
        person("Q106", "Twin Tom", P214="123"),
        person("Q107", "Twin Tim", P214="123"),
    )


def _likely(case):
    subject, predicate, value = case.triples[0]
    repairs = {
        "itemRequiresStatement": Repair(add=(subject, predicate_term("P21"), entity_term("Q15"))),
        "symmetric": Repair(add=(value, predicate, subject), delete=case.triples[0]),
    }
    last = max(case.triples, key=lambda triple: triple[2])
    return [Suggestion(repairs.get(case.constraint.type, Repair(delete=last)), 0.9, calibrated=True)]


def _doubtful(case):
    return [Suggestion(Repair(delete=min(case.triples, key=lambda triple: triple[2])), 0.4)]


def gadget_site(wiki, home):
    site = Site(wiki, home)
    site.app.extensions["gadget_model"] = ScriptedModel(likely=_likely, doubtful=_doubtful)
    return site


def configure(site, **gadget):
    limits = site.settings.gadget.model_copy(update=gadget)
    site.app.config["SETTINGS"] = site.settings.model_copy(update={"gadget": limits})


def checked(client, entity_id, revision=1, **options):
    """The item's cases, however slow the machine is."""
    address = f"/api/gadget/items/{entity_id}?revision={revision}"
    while (item := client.get(address, **options).json)["freshness"] == "checking":
        pass
    return item


def values(wiki, entity_id, property_id):
    statements = wiki.entity(entity_id)["claims"].get(property_id, [])
    return [(each["mainsnak"]["datavalue"]["value"]["id"], each["rank"]) for each in statements]
