"""Membership of classes, which the type and value type constraints share."""

from collections.abc import Collection, Iterator

from wikimend.constraints.parameters import Parameters, listed
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, lacking
from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import Term
from wikimend.wikibase.entities import Entity

_RELATIONS = {
    "instance_of": ("instance_of",),
    "subclass_of": ("subclass_of",),
    "instance_or_subclass_of": ("instance_of", "subclass_of"),
}
# How many classes Wikidata's checker loads, by default, before it asks the query service instead.
_WALK_LIMIT = 1000
_SUPERCLASSES_UNKNOWN = lacking("some of the superclasses")


class ClassRule(Rule):
    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        names = parameters.settings.properties
        self.classes = parameters.ids("class")
        relations = parameters.choice("relation", _RELATIONS)
        self.relations = [names[name] for name in relations]
        self._subclass_of = names["subclass_of"]
        self._wanted = frozenset(self.classes)
        self._demand = f"{' or '.join(relations).replace('_', ' ')} {listed(self.classes)}"

    def other_properties_read(self) -> Collection[str]:
        return (*self.relations, self._subclass_of)

    def check_membership(self, entity: Entity, reader: Reader) -> Outcome:
        complete = True
        direct = [
            class_id
            for relation in self.relations
            for statement in entity.best(relation)
            if (class_id := statement.mainsnak.entity_id)
        ]
        if not self._wanted.isdisjoint(direct):
            return None
        for class_id in direct:
            ancestry = reader.ancestry(class_id)
            if not self._wanted.isdisjoint(ancestry.ids):
                if not ancestry.crosses_redirect:
                    return None
                postponed = reader.postponed
                if self._reached_despite_redirects(class_id, reader) and reader.postponed == postponed:
                    return None
                complete &= reader.postponed == postponed
            complete &= ancestry.complete
        return Breach(f"{entity.id} should be {self._demand}.") if complete else _SUPERCLASSES_UNKNOWN

    def _reached_despite_redirects(self, class_id: str, reader: Reader) -> bool:
        """Wikidata's checker walks depth first, through redirects and round cycles, up to a limit.

        Past the limit it asks the query service, where a redirect leads nowhere.
        """
        if not self._wanted.isdisjoint(reader.climb(class_id, follow_redirects=False).ids):
            return True
        pending = [class_id]
        for _ in range(_WALK_LIMIT):
            if isinstance(entity := reader.outline(pending.pop()), Entity):
                pending += reversed(reader.parents(entity))
            if not pending or pending[-1] in self._wanted:
                return bool(pending)
        return False


def class_additions(case: Case, member: Term) -> Iterator[Repair]:
    for relation in case.constraint.relations:
        for wanted in case.constraint.classes:
            yield Repair(add=(member, relation, wanted))
