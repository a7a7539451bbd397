"""Entities as JSON, written briefly."""

import re
from itertools import count

_serial = count(1)


def snak(property_id, value):
    if isinstance(value, dict):
        datavalue = value
    elif re.fullmatch(r"[QP]\d+", value):
        entity_type = "item" if value[0] == "Q" else "property"
        reference = {"entity-type": entity_type, "numeric-id": int(value[1:]), "id": value}
        datavalue = {"type": "wikibase-entityid", "value": reference}
    else:
        datavalue = {"type": "string", "value": value}
    return {"snaktype": "value", "property": property_id, "datavalue": datavalue}


def claim(property_id, value, rank="normal", **qualifiers):
    statement = {"mainsnak": snak(property_id, value), "type": "statement", "rank": rank}
    if qualifiers:
        statement["qualifiers"] = {name: [snak(name, each)] for name, each in qualifiers.items()}
    return statement


def item(entity_id, *statements, label=None):
    claims = {}
    for statement in statements:
        # A statement that is used again keeps its id, as it does through an edit.
        statement.setdefault("id", f"{entity_id}$00000000-0000-4000-8000-{next(_serial):012}")
        claims.setdefault(statement["mainsnak"]["property"], []).append(statement)
    labels = {"en": {"language": "en", "value": label or f"name of {entity_id}"}}
    return {"type": "item", "id": entity_id, "labels": labels, "claims": claims}


def prop(property_id, datatype, *statements):
    return item(property_id, *statements) | {"type": "property", "datatype": datatype}
