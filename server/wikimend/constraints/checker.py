"""`Checker`: judges entities against the constraints of the properties that they use."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from wikimend.constraints.definition import BROKEN, Definition, Status, read_definitions
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Site
from wikimend.constraints.settings import ConstraintSettings
from wikimend.constraints.types import RULES
from wikimend.errors import WikimendError
from wikimend.wikibase.entities import CONTEXTS, Context, Entity, Snak, Statement
from wikimend.wikibase.knowledge import Absent, KnowledgeBase

VIOLATED = frozenset(BROKEN.values())
VIOLATED_OR_UNKNOWN: frozenset[Status] = VIOLATED | {"unknown"}


class Verdict(Struct, frozen=True, gc=False):
    site: Site
    definition: Definition
    status: Status
    message: str | None = None
    rival: Site | None = None

    @property
    def entity(self) -> Entity:
        return self.site.entity

    @property
    def statement(self) -> Statement:
        return self.site.statement

    @property
    def snak(self) -> Snak:
        return self.site.snak

    @property
    def context(self) -> Context:
        return self.site.context


class Checker:
    """Takes entities in batches, and reads what they need in a few batched rounds. Not for several threads.

    `types` and `properties` limit which constraints are checked.
    """

    def __init__(
        self,
        knowledge: KnowledgeBase,
        settings: ConstraintSettings | None = None,
        *,
        types: Collection[str] | None = None,
        properties: Collection[str] | None = None,
    ) -> None:
        if unknown := set(types or ()) - RULES.keys():
            raise WikimendError(
                f"No constraint type is called {min(unknown)!r}. There are: {', '.join(RULES)}."
            )
        self.knowledge = knowledge
        self.settings = settings or ConstraintSettings()
        self.reader = Reader(knowledge, self.settings.properties["subclass_of"])
        self.datatypes: dict[str, str] = {}  # Of the properties read so far.
        self.unknown_properties: set[str] = set()  # Those that the source could not give.
        self._types = types
        self._properties = None if properties is None else frozenset(properties)
        self._definitions: dict[str, list[Definition]] = {}
        self._chosen: dict[str, list[Definition]] = {}

    def check(
        self,
        entities: Iterable[Entity],
        contexts: Sequence[Context] = CONTEXTS,
        statuses: Collection[Status] | None = None,
    ) -> list[Verdict]:
        """A verdict for each snak and constraint, on the entities and their forms and senses."""
        self.reader.trim()
        sites = list(self.sites(entities, contexts))
        return judge(sites, self.chosen({site.snak.property for site in sites}), self.reader, statuses)

    def violations(self, entities: Iterable[Entity]) -> list[Verdict]:
        return self.check(entities, statuses=VIOLATED)

    def judge(self, checks: Iterable[tuple[Entity, Statement, Definition]]) -> list[Verdict]:
        """One verdict for each main statement and constraint, without a look at the entity's others."""
        self.reader.trim()
        pairs = [
            (Site(entity, statement, statement.mainsnak), definition)
            for entity, statement, definition in checks
        ]
        return _judge_pairs(pairs, self.reader, None)

    def sites(self, entities: Iterable[Entity], contexts: Sequence[Context]) -> Iterator[Site]:
        unchecked = self.settings.unchecked_qualifiers_of
        for entity in (part for page in entities for part in page.parts):
            for context in contexts:
                for statement, reference, snak in entity.snaks_in(context):
                    if context != "qualifier" or statement.mainsnak.property not in unchecked:
                        yield Site(entity, statement, snak, context, reference)

    def definitions(self, property_ids: Collection[str]) -> dict[str, list[Definition]]:
        """All constraints of each property, whatever this checker is limited to."""
        if new := [property_id for property_id in property_ids if property_id not in self._definitions]:
            for property_id, owner in self.knowledge.entities(new).items():
                if isinstance(owner, Entity):
                    self._definitions[property_id] = read_definitions(owner, self.settings)
                    if owner.datatype:
                        self.datatypes[property_id] = owner.datatype
                else:
                    self._definitions[property_id] = []
                    if owner is Absent.UNKNOWN:
                        self.unknown_properties.add(property_id)
        return {property_id: self._definitions[property_id] for property_id in property_ids}

    def chosen(self, property_ids: Collection[str]) -> dict[str, list[Definition]]:
        """The constraints of each property that this checker is limited to."""
        if self._properties is not None:
            property_ids = self._properties.intersection(property_ids)
        new = [property_id for property_id in property_ids if property_id not in self._chosen]
        self._chosen |= select(
            self.definitions(new), lambda found: self._types is None or found.type in self._types
        )
        return {property_id: self._chosen[property_id] for property_id in property_ids}

    def forget(self, ids: Collection[str] | None = None) -> None:
        """Drop what was read of entities that have changed since; without ids, of all."""
        self.reader.forget(ids)
        for property_id in list(self._definitions) if ids is None else ids:
            self._definitions.pop(property_id, None)
            self._chosen.pop(property_id, None)
            self.unknown_properties.discard(property_id)


def select(
    definitions: Mapping[str, Sequence[Definition]], wanted: Callable[[Definition], bool]
) -> dict[str, list[Definition]]:
    return {property_id: list(filter(wanted, found)) for property_id, found in definitions.items()}


def judge(
    sites: Iterable[Site],
    definitions: Mapping[str, Sequence[Definition]],
    reader: Reader,
    statuses: Collection[Status] | None = None,
) -> list[Verdict]:
    """The verdicts that have one of the statuses, in the order of the sites."""
    checks = ((site, definition) for site in sites for definition in definitions.get(site.snak.property, ()))
    return _judge_pairs(checks, reader, statuses)


def _judge_pairs(
    checks: Iterable[tuple[Site, Definition]], reader: Reader, statuses: Collection[Status] | None
) -> list[Verdict]:
    verdicts: list[Verdict] = []
    waiting: list[int] = []  # Places in `verdicts` whose check lacked something that can be fetched.
    for site, definition in checks:
        postponed = reader.postponed
        status, message, rival = definition.judge(site, reader)
        if status == "unknown" and reader.postponed != postponed:
            waiting.append(len(verdicts))
        elif statuses is not None and status not in statuses:
            continue
        verdicts.append(Verdict(site, definition, status, message, rival))
    while waiting:
        reader.fetch()
        current, waiting = waiting, []
        for index in current:
            site, definition, postponed = verdicts[index].site, verdicts[index].definition, reader.postponed
            verdict = verdicts[index] = Verdict(site, definition, *definition.judge(site, reader))
            if verdict.status == "unknown" and reader.postponed != postponed:
                waiting.append(index)
    return verdicts if statuses is None else [verdict for verdict in verdicts if verdict.status in statuses]
