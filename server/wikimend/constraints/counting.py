"""Counting a property's values within groups that separators set apart."""

from collections.abc import Collection, Hashable, Sequence
from typing import ClassVar

from wikimend.constraints.parameters import Parameters
from wikimend.constraints.rule import Breach, Outcome, Rule, Site
from wikimend.wikibase.entities import Statement, best_ranked


class CountingRule(Rule):
    best_rank_only: ClassVar[bool] = False

    def __init__(self, parameters: Parameters) -> None:
        super().__init__(parameters)
        self.separators = parameters.property_ids("separator", required=False)
        # The last statements seen, with their groups: an entity may have thousands to check in a row.
        self._grouped: tuple[Sequence[Statement], dict[Hashable, list[Statement]]] = ((), {})

    def count(self, site: Site) -> int:
        return len(self.group(site) if site.context == "statement" else site.beside(self.property_id))

    def group(self, site: Site) -> Sequence[Statement]:
        """The statements that count, and that no separator sets apart from the checked one."""
        statements = site.entity.claims.get(self.property_id, ())
        if len(statements) == 1:
            return statements
        seen, groups = self._grouped
        if seen is not statements:
            groups = {}
            for statement in best_ranked(statements) if self.best_rank_only else statements:
                if statement.rank != "deprecated":
                    groups.setdefault(separation(statement, self.separators), []).append(statement)
            self._grouped = statements, groups
        return groups.get(separation(site.statement, self.separators), ())

    def at_most_one(self, site: Site, message: str) -> Outcome:
        if self.count(site) <= 1:
            return None
        if site.context != "statement":
            return Breach(message)
        rival = next(statement for statement in self.group(site) if statement is not site.statement)
        return Breach(message, Site(site.entity, rival, rival.mainsnak))


def separation(statement: Statement, separators: Collection[str]) -> Hashable:
    """Equal for statements with the same separator values. An unknown value equals no other."""
    snaks = [snak for separator in separators for snak in statement.qualifiers.get(separator, ())]
    if any(snak.snaktype == "somevalue" for snak in snaks):
        return id(statement)
    return frozenset((snak.property, snak.datavalue) for snak in snaks)
