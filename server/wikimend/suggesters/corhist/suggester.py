"""Serves mined rules: the matching rule with the highest confidence makes the suggestion."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from wikimend.repairs.case import PAGE_CONTAINS_LABEL, PAGE_STATUS_CODE, Case
from wikimend.repairs.repair import ROLES, instantiate
from wikimend.repairs.suggestion import Evidence, Suggestion
from wikimend.repairs.terms import Term, literal_term
from wikimend.suggesters.corhist.rules import (
    ANY,
    IS,
    Pattern,
    Rule,
    RuleIndex,
    RuleSet,
    patterns_of,
    visible_part,
)


class CorHist:
    def __init__(self, folder: Path) -> None:
        rule_set = RuleSet.load(folder)
        self._plus, self._caution = rule_set.plus, rule_set.caution
        by_constraint: defaultdict[Term, list[Rule]] = defaultdict(list)
        for rule in rule_set.rules:
            by_constraint[rule.constraint].append(rule)
        self._indexes = {constraint: RuleIndex(rules) for constraint, rules in by_constraint.items()}

    def suggest(self, cases: Sequence[Case]) -> list[list[Suggestion]]:
        return [self._answer(visible_part(case, self._plus)) for case in cases]

    def _answer(self, case: Case) -> list[Suggestion]:
        if (index := self._indexes.get(case.constraint.id)) is None:
            return []
        rules = index.matching(set(patterns_of(case)))
        for rule in sorted(rules, key=lambda rule: rule.rank(self._caution), reverse=True):
            if (repair := instantiate(rule.then, case)) is not None:
                return [Suggestion(repair, rule.confidence(self._caution), _evidence(rule, case))]
        return []


def _evidence(rule: Rule, case: Case) -> tuple[Evidence, ...]:
    return (
        Evidence("rule-support", (rule.support, rule.matches, rule.incidents)),
        *(_condition(pattern, case) for pattern in rule.when),
        Evidence("rule-text", (literal_term(str(rule)),)),
    )


def _condition(pattern: Pattern, case: Case) -> Evidence:
    terms = dict(zip(ROLES, case.terms, strict=False))
    subject, predicate, value = (terms.get(term, term) for term in pattern)
    if predicate == IS:
        return Evidence("rule-value", (value,))
    if predicate == PAGE_STATUS_CODE:
        status = literal_term(str(case.pages[subject].status_code))
        return Evidence("rule-page-status", (subject, status))
    if predicate == PAGE_CONTAINS_LABEL:
        return Evidence(
            "rule-page-mentions", (subject, case.pages[subject].mentions[0] if value == ANY else value)
        )
    if value == ANY:
        return Evidence("rule-has-property", (subject, predicate))
    return Evidence("rule-has-statement", (subject, predicate, value))
