"""Small cases, and a model whose answers the test dictates."""

from types import SimpleNamespace

from wikimend.repairs.case import Case, Constraint, Description
from wikimend.repairs.finding import Finding
from wikimend.repairs.repair import Repair
from wikimend.repairs.suggestion import Suggestion
from wikimend.repairs.terms import entity_term, literal_term, predicate_term, statement_term

INSTANCE_OF, HUMAN = predicate_term("P31"), entity_term("Q5")


def finding(number, kind="type", property_id="P19", value=None, label=None, facts=None, severity="normal"):
    subject, predicate = entity_term(f"Q{number}"), predicate_term(property_id)
    constraint = Constraint(
        statement_term(f"{property_id}${kind}"),
        kind,
        predicate,
        severity=severity,
        classes=(HUMAN,),
        relations=(INSTANCE_OF,),
    )
    value = value or entity_term(f"Q{number + 10_000_000}")
    described = Description({predicate: (value,)} | (facts or {}), {"en": label or f"item {number}"})
    return Finding(
        Case(constraint, ((subject, predicate, value),), {subject: described}), (f"Q{number}$a",), 1
    )


def clash(number, other, facts=None, other_facts=None):
    """Two items with one identifier."""
    first, second = (
        finding(each, "distinct", "P214", literal_term("123"), facts=more).case
        for each, more in ((number, facts), (other, other_facts))
    )
    case = Case(first.constraint, first.triples + second.triples, first.entities | second.entities)
    return Finding(case, (f"Q{number}$a", f"Q{other}$a"), 1)


def deleting(confidence=0.6, **more):
    return lambda case: [Suggestion(Repair(delete=case.triples[0]), confidence, **more)]


def adding(confidence=0.8, value=HUMAN, **more):
    return lambda case: [Suggestion(Repair(add=(case.triples[0][0], INSTANCE_OF, value)), confidence, **more)]


def abstaining(case):
    return []


class ScriptedModel:
    """Takes, for each system, a function from a case to its suggestions."""

    def __init__(self, version="v1", **systems):
        self._systems = systems or {"first": adding(), "second": deleting()}
        self.curator_systems = list(self._systems)
        titles = {name: SimpleNamespace(title=name.title()) for name in self._systems}
        self.card = SimpleNamespace(version=version, systems=titles)

    def suggester(self, system):
        return SimpleNamespace(suggest=lambda cases: [self._systems[system](case) for case in cases])

    def refuse_if_practice(self):
        pass
