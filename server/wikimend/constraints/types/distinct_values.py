"""Distinct values: no other entity has the same value, unless separators tell them apart."""

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.reader import Reader
from wikimend.constraints.rule import Breach, Outcome, Rule, Site, Support, lacking
from wikimend.wikibase.entities import Context, Entity, Statement
from wikimend.wikibase.knowledge import Absent

_OTHERS_UNKNOWN = lacking("the other entities that might have this value")

_CONTEXTS: dict[Context, Support] = {
    "statement": "default",
    "qualifier": "on request",
    "reference": "on request",
}


class DistinctValues(Rule):
    name = "distinct"
    contexts = _CONTEXTS

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.separators = parameters.property_ids("separator", required=False)

    def check(self, site: Site, reader: Reader) -> Outcome:
        if site.snak.datavalue is None:
            return None
        holders = reader.holders(site.snak, site.context)
        complete = holders.complete
        for holder_id in holders.entity_ids:
            if holder_id == site.entity.id:
                continue
            postponed = reader.postponed
            holder = reader.entity(holder_id)
            if isinstance(holder, Absent):
                if reader.postponed != postponed:
                    # One at a time, so that the rival does not depend on what happens to be cached.
                    return _OTHERS_UNKNOWN
                complete &= holder is Absent.MISSING
            elif holder.id != site.entity.id and (rival := self._rival_on(holder, site)):
                return Breach(f"{holder.id} has the same value of {self.property_id}.", rival)
        return None if complete else _OTHERS_UNKNOWN

    def _rival_on(self, holder: Entity, site: Site) -> Site | None:
        if site.context == "statement":
            for statement in holder.claims.get(self.property_id, ()):
                if (
                    statement.rank != "deprecated"
                    and statement.mainsnak.says_the_same(site.snak)
                    and not self._set_apart(site.statement, statement)
                ):
                    return Site(holder, statement, statement.mainsnak)
            return None
        for statement, reference, snak in holder.snaks_in(site.context):
            # References count even on deprecated statements.
            if snak.says_the_same(site.snak) and (reference or statement.rank != "deprecated"):
                return Site(holder, statement, snak, site.context, reference)
        return None

    def _set_apart(self, checked: Statement, other: Statement) -> bool:
        """A duplicate has every separator value of the checked statement, and no separator that it lacks."""
        for separator in self.separators:
            own, others = checked.qualifiers.get(separator, ()), other.qualifiers.get(separator, ())
            if others and not own:
                return True
            if any(snak.snaktype == "somevalue" or not any(map(snak.says_the_same, others)) for snak in own):
                return True
        return False
