"""Which violations one edit removed, and which of its changes removed each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wikimend.constraints.checker import VIOLATED, Checker, Verdict, judge
from wikimend.constraints.counting import CountingRule
from wikimend.constraints.definition import Definition
from wikimend.constraints.rule import Site, ValueEntityRule
from wikimend.constraints.types.distinct_values import DistinctValues
from wikimend.constraints.types.inverse import Inverse
from wikimend.scanning.history.changes import Change, counterpart, difference, fact_of, with_changes
from wikimend.scanning.history.past_wiki import PastWiki
from wikimend.wikibase.entities import Entity, Statement


class Removal(NamedTuple):
    verdict: Verdict  # From before the edit.
    added: Change | None
    deleted: Change | None


class EditAnalysis:
    """The wiki stands just before the edit. Only the checks that the edit can have changed are run."""

    def __init__(self, wiki: PastWiki, checker: Checker, before: Entity, after: Entity) -> None:
        self.is_doubtful = False  # Some of the edit's effects cannot be told.
        self._wiki = wiki
        self._checker = checker
        self._before = before
        self._after = after
        self._changes = changes = difference(before, after)
        self._deleted = {change.fact: change for change in changes.deleted}
        self._touched = {change.property_id for change in (*changes.added, *changes.deleted)}

    def values_to_judge(self) -> list[str]:
        """The entities whose state decides whether a deleted statement was a violation."""
        return [
            value_id
            for change in self._changes.deleted
            if (value_id := change.statement.mainsnak.entity_id)
            and any(isinstance(each.rule, ValueEntityRule) for each in self._definitions(change.property_id))
        ]

    def removals(self) -> list[Removal]:
        self.is_doubtful = False
        self._checker.reader.forget()
        violations = list(self._own_violations())
        violations += [*self._rival_violations(violations), *self._referrer_violations()]
        return [removal for verdict in violations if (removal := self._removal(verdict))]

    def _definitions(self, property_id: str) -> list[Definition]:
        found = self._checker.chosen([property_id]).get(property_id, ())
        return [definition for definition in found if definition.yields_cases and definition.rule]

    def _reads_a_change(self, definition: Definition) -> bool:
        rule = definition.rule
        assert rule is not None
        counted = isinstance(rule, CountingRule) and definition.property_id in self._touched
        return counted or not self._touched.isdisjoint(rule.other_properties_read())

    def _own_violations(self) -> Iterator[Verdict]:
        self._checker.definitions(self._before.claims)
        for property_id, statements in self._before.claims.items():
            definitions = self._definitions(property_id)
            affected = [
                definition
                for definition in definitions
                if not isinstance(definition.rule, ValueEntityRule) and self._reads_a_change(definition)
            ]
            if affected or property_id in self._touched:
                for statement in statements:
                    wanted = definitions if fact_of(statement) in self._deleted else affected
                    yield from self._violations(self._before, statement, wanted)

    def _rival_violations(self, own: Sequence[Verdict]) -> Iterator[Verdict]:
        """A value that two entities share is a violation on both."""
        for verdict in own:
            if isinstance(verdict.definition.rule, DistinctValues) and (rival := verdict.rival):
                yield from self._violations(rival.entity, rival.statement, [verdict.definition])

    def _referrer_violations(self) -> Iterator[Verdict]:
        """Those of statements on other entities that have the edited one as their value."""
        entity_id = self._before.id
        property_ids = self._wiki.linking_properties(entity_id)
        self._checker.definitions(property_ids)
        for property_id in property_ids:
            for definition in self._definitions(property_id):
                if not isinstance(definition.rule, ValueEntityRule):
                    continue
                for key, referrer in self._wiki.entities(self._referrer_ids(definition)).items():
                    if isinstance(referrer, Entity) and referrer.id == key:
                        for statement in referrer.claims.get(property_id, ()):
                            if statement.mainsnak.entity_id == entity_id:
                                yield from self._violations(referrer, statement, [definition])

    def _referrer_ids(self, definition: Definition) -> list[str]:
        if isinstance(rule := definition.rule, Inverse):
            back = rule.other_property or definition.property_id
            snaks = (
                change.statement.mainsnak for change in self._changes.added if change.property_id == back
            )
            return [snak.entity_id for snak in snaks if snak.entity_id]
        if self._reads_a_change(definition):
            return self._wiki.referrers(self._before.id, definition.property_id)
        return []

    def _violations(
        self, entity: Entity, statement: Statement, definitions: Sequence[Definition]
    ) -> Iterator[Verdict]:
        if not definitions or statement.rank == "deprecated":
            return
        site = Site(entity, statement, statement.mainsnak)
        for verdict in judge([site], {site.snak.property: definitions}, self._checker.reader):
            if verdict.status in VIOLATED:
                yield verdict
            else:
                self._note_doubt(verdict)

    def _note_doubt(self, verdict: Verdict) -> None:
        # No history is known to be the whole wiki, so a value can never be shown to be unique.
        if verdict.status == "unknown" and not isinstance(verdict.definition.rule, DistinctValues):
            self.is_doubtful = True

    def _removal(self, verdict: Verdict) -> Removal | None:
        for site in filter(None, (verdict.site, verdict.rival)):
            if site.entity.id == self._before.id and (deleted := self._deleted.get(fact_of(site.statement))):
                added = counterpart(deleted, self._changes.added)
                # What stands in the checked statement's place must not break the constraint in turn.
                heir = (added and added.statement) if site is verdict.site else verdict.statement
                if heir and (again := self._recheck(verdict, heir, self._after)) and again.status in VIOLATED:
                    return None
                return Removal(verdict, added, deleted)
        if not self._complies(verdict, self._after):
            return None
        # The edit may have done many things. The repair is the first of them that suffices.
        for added, deleted in self._single_repairs(verdict.definition):
            if self._complies(verdict, with_changes(self._before, added, deleted)):
                return Removal(verdict, added, deleted)
        return None

    def _single_repairs(self, definition: Definition) -> Iterator[tuple[Change | None, Change | None]]:
        for added in self._changes.added:
            if added.property_id in definition.properties_read:
                yield added, counterpart(added, self._changes.deleted)
        for deleted in self._changes.deleted:
            if deleted.property_id in definition.properties_read:
                yield None, deleted

    def _complies(self, verdict: Verdict, edited: Entity) -> bool:
        statement = verdict.statement
        if verdict.entity.id == edited.id:
            # A new qualifier or rank may be what changed the verdict.
            statement = edited.statement(statement.id) or statement
        again = self._recheck(verdict, statement, edited)
        if again:
            self._note_doubt(again)
        return again is not None and again.status == "compliance"

    def _recheck(self, verdict: Verdict, statement: Statement, edited: Entity) -> Verdict | None:
        """The verdict on a statement after the edit; `None` if it has another property."""
        site = Site(
            edited if verdict.entity.id == edited.id else verdict.entity, statement, statement.mainsnak
        )
        reader = self._checker.reader.with_changes({edited.id: edited}, self._touched)
        return next(iter(judge([site], {verdict.definition.property_id: [verdict.definition]}, reader)), None)
