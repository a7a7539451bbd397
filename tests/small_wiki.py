"""Builds entities from a short notation."""

from itertools import count

from msgspec import Raw, json
from msgspec.structs import replace

from wikimend.constraints.checker import Checker
from wikimend.constraints.settings import ConstraintSettings
from wikimend.wikibase.entities import Entity, Reference, Snak, Statement
from wikimend.wikibase.ids import ENTITY_IRI, is_entity_id
from wikimend.wikibase.knowledge import MemoryKnowledgeBase
from wikimend.wikibase.values import Quantity, QuantityValue, StringValue, Time, TimeValue, entity_value

TYPES = ConstraintSettings().types
INSTANCE_OF = "Q21503252"


def snak(property_id, value):
    if value in ("somevalue", "novalue"):
        return Snak(value, property_id)
    if isinstance(value, str):
        value = entity_value(value) if is_entity_id(value) else StringValue(value)
    return Snak("value", property_id, value)


def snaks(values):
    return {key: tuple(snak(key, each) for each in _several(value)) for key, value in values.items()}


def claim(value, rank="normal", reference=None, **qualifiers):
    references = (Reference(snaks(reference)),) if reference else ()
    return Statement(snak("", value), rank=rank, qualifiers=snaks(qualifiers), references=references)


def entity(entity_id, labels=None, **claims):
    """Statements get the ids `Q1$1`, `Q1$2` and so on."""
    numbers = count(1)

    def statement(property_id, value):
        made = value if isinstance(value, Statement) else claim(value)
        return replace(
            made, id=f"{entity_id}${next(numbers)}", mainsnak=replace(made.mainsnak, property=property_id)
        )

    terms = {language: {"language": language, "value": text} for language, text in (labels or {}).items()}
    statements = {
        key: tuple(statement(key, each) for each in _several(value)) for key, value in claims.items()
    }
    return Entity(entity_id, claims=statements, lastrevid=1, raw_labels=Raw(json.encode(terms)))


def constraint(type_name, **parameters):
    return claim(TYPES[type_name], **parameters)


def prop(property_id, *constraints, datatype="wikibase-item"):
    return replace(
        entity(property_id, {"en": f"property {property_id}"}, P2302=list(constraints)), datatype=datatype
    )


def quantity(amount, unit=None, bounds=(None, None)):
    return QuantityValue(Quantity(f"{amount:+}", ENTITY_IRI + unit if unit else "1", bounds[1], bounds[0]))


def date(day, precision=11):
    return TimeValue(Time(time=f"{'' if day[0] == '-' else '+'}{day}T00:00:00Z", precision=precision))


def checker_of(*entities, redirects=None, complete=True, settings=None):
    return Checker(MemoryKnowledgeBase(entities, redirects, complete=complete), settings)


def _several(value):
    return value if isinstance(value, list) else [value]
