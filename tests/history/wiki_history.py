"""Builds small edit histories for tests, and writes them as MediaWiki's XML."""

import json
from itertools import chain
from xml.sax.saxutils import escape

from wikimend.errors import WikimendError
from wikimend.repairs.case import PAPER_TYPES
from wikimend.repairs.paper.folder import SPLITS, Split
from wikimend.repairs.terms import abbreviate


def revision_xml(revision_id, text, parent_id=None, model="wikibase-item", comment=""):
    parent = f"<parentid>{parent_id}</parentid>" if parent_id else ""
    content = '<text deleted="deleted" />' if text is None else f"<text>{escape(text)}</text>"
    return (
        f"<revision><id>{revision_id}</id>{parent}<timestamp>2024-05-01T10:00:00Z</timestamp>"
        "<contributor><username>Editor</username><id>77</id></contributor>"
        f"<comment>{escape(comment)}</comment><model>{model}</model>{content}</revision>\n"
    )


def page_xml(title, *revisions):
    return f"<page><title>{title}</title><ns>0</ns><id>55</id>\n{''.join(revisions)}</page>\n"


def export_xml(*pages):
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n{"".join(pages)}</mediawiki>\n'


def snak(property_id, value):
    if value[0] in "QP" and value[1:].isdigit():
        datavalue = {"type": "wikibase-entityid", "value": {"id": value}}
    else:
        datavalue = {"type": "string", "value": value}
    return {"snaktype": "value", "property": property_id, "datavalue": datavalue}


class History:
    def __init__(self):
        self.revisions = []  # (entity id, JSON or None if hidden, comment); the id is the position plus one.

    def save(self, entity_id, *facts, comment="", label=None):
        """A fact reads "P31 Q5", or "P31 Q5 deprecated". Returns the revision's id."""
        claims = {}
        for fact in facts:
            property_id, value, rank = [*fact.split(), "normal"][:3]
            statement_id = f"{entity_id}${property_id}-{value}"
            statement = {"id": statement_id, "rank": rank, "mainsnak": snak(property_id, value)}
            claims.setdefault(property_id, []).append(statement)
        labels = {"en": {"language": "en", "value": label or f"Item {entity_id}"}}
        return self.append(
            entity_id, {"type": "item", "id": entity_id, "labels": labels, "claims": claims}, comment
        )

    def constrain(self, property_id, kind, datatype="wikibase-item", **parameters):
        statement = {
            "id": f"{property_id}${kind}",
            "rank": "normal",
            "mainsnak": snak("P2302", PAPER_TYPES[kind]),
            "qualifiers": {
                key: [snak(key, each) for each in text.split()] for key, text in parameters.items()
            },
        }
        content = {
            "type": "property",
            "id": property_id,
            "datatype": datatype,
            "claims": {"P2302": [statement]},
        }
        self.append(property_id, content)

    def merge(self, entity_id, target_id):
        emptied = {"type": "item", "id": entity_id, "labels": [], "claims": []}
        self.append(entity_id, emptied, f"/* wbmergeitems-to:0||{target_id} */")
        self.append(entity_id, {"entity": entity_id, "redirect": target_id})

    def append(self, entity_id, content, comment=""):
        self.revisions.append((entity_id, content, comment))
        return len(self.revisions)

    def write(self, path, only=None):
        pages, latest = {}, {}
        for revision_id, (entity_id, content, comment) in enumerate(self.revisions, start=1):
            model = "wikibase-property" if entity_id.startswith("P") else "wikibase-item"
            text = content and json.dumps(content)
            if only is None or entity_id in only:
                xml = revision_xml(revision_id, text, latest.get(entity_id), model, comment)
                pages.setdefault(entity_id, []).append(xml)
            latest[entity_id] = revision_id
        titled = ((f"Property:{key}" if key.startswith("P") else key, xml) for key, xml in pages.items())
        path.write_text(export_xml(*(page_xml(title, *xml) for title, xml in titled)), encoding="utf-8")
        return path

    def write_dump(self, path):
        latest = {
            entity_id: content | {"lastrevid": revision_id}
            for revision_id, (entity_id, content, _) in enumerate(self.revisions, start=1)
        }
        path.write_text("\n".join(map(json.dumps, latest.values())), encoding="utf-8")
        return path


def read_rows(data):
    """Every past repair in a DATA folder, by split."""
    rows = {}
    for split in SPLITS:
        try:
            rows[split] = [row.past for row in Split(data, split)]
        except WikimendError as error:
            if "no usable row" not in str(error):
                raise
            rows[split] = []
    return rows


def past_repairs(data):
    return sorted(chain(*read_rows(data).values()), key=lambda past: (past.revision_id, past.case.triples))


def summary(past):
    """Such as "oneOf: Q1 P21 Q9 => -Q1 P21 Q9 +Q1 P21 Q61"."""

    def short(triple):
        return " ".join(map(abbreviate, triple))

    signed = (("-", past.repair.delete), ("+", past.repair.add))
    repair = " ".join(sign + short(triple) for sign, triple in signed if triple)
    return f"{past.case.constraint.type}: {', '.join(map(short, past.case.triples))} => {repair}"
