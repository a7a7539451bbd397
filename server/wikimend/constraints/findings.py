"""Violations as `Finding`s, for suggesters and the queue."""

from collections.abc import Iterable, Sequence
from itertools import chain

from msgspec import Struct

from wikimend.constraints.checker import VIOLATED, VIOLATED_OR_UNKNOWN, Checker, Verdict, judge, select
from wikimend.constraints.rule import Site
from wikimend.repairs.case import Case, Description
from wikimend.repairs.finding import Finding
from wikimend.repairs.projection import describe, triple_of
from wikimend.repairs.terms import Term, entity_term
from wikimend.wikibase.entities import Entity


class Checked(Struct, frozen=True):
    """A case that is absent from `findings` is fixed, unless it is undecided or its property is unknown."""

    findings: list[Finding]
    undecided: set[tuple[str, Term]]  # Statement ids with constraint ids.
    unknown_properties: set[str]


def find(checker: Checker, entities: Iterable[Entity]) -> Checked:
    checker.reader.trim()
    sites = list(checker.sites(entities, ["statement"]))
    used = {site.snak.property for site in sites}
    definitions = select(checker.chosen(used), lambda definition: definition.yields_cases)
    verdicts = judge(sites, definitions, checker.reader, VIOLATED_OR_UNKNOWN)
    undecided = {
        (verdict.site.statement.id, verdict.definition.constraint.id)
        for verdict in verdicts
        if verdict.status == "unknown"
    }
    return Checked(findings_of(checker, verdicts), undecided, used & checker.unknown_properties)


def findings_of(checker: Checker, verdicts: Iterable[Verdict]) -> list[Finding]:
    """The violations that a triple can repair. Two statements of one entity that clash make one finding."""
    unique: dict[tuple[object, ...], Verdict] = {}
    for verdict in filter(_yields_case, verdicts):
        statement_ids = frozenset(site.statement.id for site in _sites(verdict))
        unique.setdefault((verdict.definition.id, verdict.entity.id, statement_ids), verdict)
    descriptions = _describe(checker, [site for verdict in unique.values() for site in _sites(verdict)])
    return [_finding(checker, verdict, descriptions) for verdict in unique.values()]


def _yields_case(verdict: Verdict) -> bool:
    # Editors deprecate a statement to keep a wrong value on record, so it is not for us to repair.
    return (
        verdict.status in VIOLATED
        and verdict.definition.yields_cases
        and verdict.context == "statement"
        and verdict.statement.rank != "deprecated"
    )


def _sites(verdict: Verdict) -> tuple[Site, ...]:
    return (verdict.site, verdict.rival) if verdict.rival else (verdict.site,)


def _describe(checker: Checker, sites: Sequence[Site]) -> dict[str, Description]:
    subjects = {site.entity.id: site.entity for site in sites}
    value_ids = {value_id for site in sites if (value_id := site.snak.entity_id)}
    values = checker.reader.load(value_ids - subjects.keys())
    entities = {
        key: entity for key, entity in chain(subjects.items(), values.items()) if isinstance(entity, Entity)
    }
    # Snaks from revisions lack their datatype, which decides how a string is spelled.
    checker.definitions(
        {
            property_id
            for entity in entities.values()
            for property_id, statements in entity.claims.items()
            if statements and not statements[0].mainsnak.datatype
        }
    )
    return {key: describe(entity, checker.datatypes) for key, entity in entities.items()}


def _finding(checker: Checker, verdict: Verdict, descriptions: dict[str, Description]) -> Finding:
    sites = _sites(verdict)
    ids = [entity_id for site in sites for entity_id in (site.entity.id, site.snak.entity_id)]
    case = Case(
        verdict.definition.constraint,
        tuple(triple_of(site.entity.id, site.statement, checker.datatypes) for site in sites),
        {entity_term(key): descriptions[key] for key in ids if key is not None and key in descriptions},
    )
    return Finding(case, tuple(site.statement.id for site in sites), verdict.entity.lastrevid)
