import json
import random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tiny_data import CONSTRAINTS, p, past_repairs, q
from wikimend.repairs.case import Case, Description
from wikimend.repairs.repair import PastRepair, Repair, generalise
from wikimend.suggesters import corhist
from wikimend.suggesters.corhist.rules import IS, patterns_of
from wikimend_training.corhist.mining import MIN_GAIN, ConstraintHistory
from wikimend_training.corhist.training import train
from wikimend_training.corpus import Corpus
from wikimend_training.recipe import Recipe

RULE = CONSTRAINTS[0]


def past(number, properties, added, revision_id=None):
    subject = q(1000 + number)
    case = Case(
        RULE,
        ((subject, RULE.predicate, q(5000 + number)),),
        {subject: Description({p(n): (q(1),) for n in properties})},
    )
    return PastRepair(case, Repair(add=(subject, p(31), q(added))), revision_id or 1000 * (number + 1))


def mine(repairs, min_support, plus=True):
    return ConstraintHistory(RULE.id, repairs, np.arange(len(repairs)), plus).mine(
        np.arange(len(repairs)), min_support
    )


def share_right(folder, repairs):
    answers = corhist.load(folder).suggest([repair.case for repair in repairs])
    return np.mean(
        [
            bool(answer) and answer[0].repair == made.repair
            for answer, made in zip(answers, repairs, strict=True)
        ]
    )


@settings(max_examples=50)
@given(
    st.lists(st.tuples(st.sets(st.integers(1, 6)), st.integers(1, 3)), min_size=1, max_size=40),
    st.integers(1, 4),
)
def test_every_rule_has_true_counts_and_passes_the_papers_pruning(rows, min_support):
    repairs = [past(number, *row) for number, row in enumerate(rows)]

    def counts(when, then):
        matching = [repair for repair in repairs if set(when) <= set(patterns_of(repair.case))]
        return sum(generalise(repair.repair, repair.case) == then for repair in matching), len(matching)

    for rule in mine(repairs, min_support):
        assert (rule.support, rule.matches) == counts(rule.when, rule.then)
        assert rule.support >= min_support
        assert sum(pattern[1] != IS for pattern in rule.when) <= 3
        if rule.when:
            support, matches = counts(rule.when[:-1], rule.then)
            assert rule.confidence(0) >= support / matches + MIN_GAIN - 1e-6


def test_only_corhist_plus_finds_a_rule_that_needs_three_patterns():
    dice = random.Random(0)
    sets = [{n for n in range(1, 7) if dice.random() < 0.6} for _ in range(300)]
    repairs = [past(number, present, 1 if {1, 2, 3} <= present else 2) for number, present in enumerate(sets)]

    def best(plus):
        return max(
            (rule for rule in mine(repairs, 10, plus) if rule.then.add[2] == q(1)),
            key=lambda rule: rule.rank(1),
        )

    assert (best(True).confidence(0), {pattern[1] for pattern in best(True).when}) == (1, {p(1), p(2), p(3)})
    assert len(best(False).when) == 1


def test_only_corhist_plus_uses_web_pages_and_the_second_triple(tmp_path):
    unseen = [repair for repair in past_repairs(20, start=900, seed=5) if len(repair.case.triples) == 2]
    unseen = [repair for repair in unseen if repair.case.constraint.type in ("single", "distinct")]
    train(Corpus(past_repairs(40)), tmp_path, Recipe(), plus=True)
    assert share_right(tmp_path, unseen) == 1
    train(Corpus(past_repairs(40)), tmp_path, Recipe(), plus=False)
    assert share_right(tmp_path, unseen) < 0.7


def test_a_suggestion_carries_its_rule_support_and_confidence(tmp_path):
    repairs = [past(number, {number % 2 + 1}, number % 2 + 1) for number in range(40)]
    train(Corpus(repairs), tmp_path, Recipe(paper=True), plus=True)
    [[suggestion]] = corhist.load(tmp_path).suggest([past(99, {2}, 2).case])
    evidence = {item.key: item.arguments for item in suggestion.evidence}
    assert suggestion.confidence == 1
    assert evidence["rule-support"] == (20, 20, 20)
    assert evidence["rule-has-property"] == (q(1099), p(2))
    assert evidence["rule-text"] == ('"P264-type ∧ (?s P2 ?any) → add (?s P31 Q2)"',)
    assert json.loads((tmp_path / "rules.json").read_text())["rules"][-1]["support"] == 20


def test_a_mass_edit_earns_less_confidence_than_separate_fixes():
    def confidence(revision_id):
        corpus = Corpus(past(number, {1}, 1, revision_id) for number in range(50))
        [rule] = ConstraintHistory(RULE.id, corpus, corpus.incidents, True).mine(np.arange(50), 1)
        return rule.confidence(caution=0.5)

    assert confidence(revision_id=7) < 0.7 < 0.95 < confidence(revision_id=None)
