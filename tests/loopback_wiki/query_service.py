"""The wiki's main statements as Wikibase's RDF format spells them, in a real SPARQL 1.1 engine."""

from collections import defaultdict
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, Quad, QueryResultsFormat, Store

_ONTOLOGY = "http://wikiba.se/ontology#"
_XSD = "http://www.w3.org/2001/XMLSchema#"
_SCHOLARLY_ARTICLE = "Q13442814"


class Graphs:
    """`main` and `scholarly`, split as on Wikidata: an item is in one of them, a property in both."""

    def __init__(self, wiki, base):
        self._base = base
        self._stores = defaultdict(Store)
        for entity_id in wiki.pages:
            entity = wiki.entity(entity_id)
            for graph in _graphs_of(entity):
                self._stores[graph].extend(Quad(*triple) for triple in self._triples(entity_id, entity))

    def answer(self, graph, query):
        return self._stores[graph].query(query).serialize(format=QueryResultsFormat.JSON)

    def _node(self, path):
        return NamedNode(self._base + path)

    def _triples(self, entity_id, entity):
        subject = self._node(f"entity/{entity_id}")
        if target := entity.get("redirect"):
            yield subject, NamedNode("http://www.w3.org/2002/07/owl#sameAs"), self._node(f"entity/{target}")
            return
        if entity["type"] == "property":
            yield subject, NamedNode(f"{_ONTOLOGY}directClaim"), self._node(f"prop/direct/{entity_id}")
        for property_id, statements in entity["claims"].items():
            best = "preferred" if any(each["rank"] == "preferred" for each in statements) else "normal"
            for statement in statements:
                node = self._node(f"entity/statement/{statement['id'].replace('$', '-')}")
                yield subject, self._node(f"prop/{property_id}"), node
                yield (
                    node,
                    NamedNode(f"{_ONTOLOGY}rank"),
                    NamedNode(f"{_ONTOLOGY}{statement['rank'].title()}Rank"),
                )
                if (value := self._value(statement["mainsnak"])) is not None:
                    yield node, self._node(f"prop/statement/{property_id}"), value
                    if statement["rank"] == best:
                        yield subject, self._node(f"prop/direct/{property_id}"), value

    def _value(self, snak):
        if snak["snaktype"] != "value":
            return None
        value = snak["datavalue"]["value"]
        match snak["datavalue"]["type"], snak.get("datatype"):
            case "wikibase-entityid", _:
                return self._node(f"entity/{value.get('id') or 'Q' + str(value['numeric-id'])}")
            case "string", "url":
                return NamedNode(quote(value, safe="%/:?#@!$&'()*+,;=~"))
            case "string", "commonsMedia":
                return NamedNode(
                    f"http://commons.wikimedia.org/wiki/Special:FilePath/{quote(value, safe='')}"
                )
            case "string", _:
                return Literal(value)
            case "monolingualtext", _:
                return Literal(value["text"], language=value["language"])
            case "quantity", _:
                return Literal(value["amount"], datatype=NamedNode(f"{_XSD}decimal"))
            case "time", _:
                text = value["time"].removeprefix("+").replace("-00", "-01")
                return Literal(text, datatype=NamedNode(f"{_XSD}dateTime"))
        return None


def _graphs_of(entity):
    if entity.get("type") == "property":
        return ["main", "scholarly"]
    classes = entity.get("claims", {}).get("P31", ())
    return ["scholarly" if f"'{_SCHOLARLY_ARTICLE}'" in str(classes) else "main"]
