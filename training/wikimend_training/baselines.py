"""Counts what the baselines need: the commonest repairs, and how often each baseline was right."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from wikimend.progress import tracked
from wikimend.repairs.repair import Repair, generalise
from wikimend.suggesters.baselines import FIXED_METHODS, Baseline, Method, Record
from wikimend_training.corpus import Corpus
from wikimend_training.evaluation.answers import examine
from wikimend_training.evaluation.scores import best_threshold
from wikimend_training.recipe import Recipe

_Counts = defaultdict[str, Counter[Repair]]


def train(corpus: Corpus, folder: Path, recipe: Recipe, method: Method) -> dict[str, Any]:
    baseline = _majority(corpus, recipe) if method == "majority" else _fixed(corpus, method)
    baseline.save(folder)
    return {"min_confidence": baseline.min_confidence}


def _majority(corpus: Corpus, recipe: Recipe) -> Baseline:
    """It abstains where the commonest repair is too rare, by a threshold fitted on held-out incidents."""
    held_out = corpus.folds(4, recipe.seed) == 0
    validation = corpus.subset(held_out)
    counts: _Counts = defaultdict(Counter)
    _count(corpus.subset(~held_out), counts)
    answers = examine({"": Baseline("majority", _commonest(counts))}, validation).answers[""]
    threshold, _ = best_threshold(answers.confidences, answers.right, validation.incident_weights(), lowest=0)
    _count(validation, counts)
    return Baseline("majority", _commonest(counts), threshold)


def _count(corpus: Corpus, counts: _Counts) -> None:
    for past in tracked(corpus, "Majority: counting", len(corpus)):
        template = generalise(past.repair, past.case)
        counts[past.case.constraint.id][template] += 1
        counts[past.case.constraint.family][template] += 1


def _commonest(counts: _Counts) -> dict[str, Record]:
    return {
        key: Record(count, templates.total(), template)
        for key, templates in counts.items()
        for template, count in templates.most_common(1)
    }


def _fixed(corpus: Corpus, method: Method) -> Baseline:
    outcomes: defaultdict[str, Counter[bool]] = defaultdict(Counter)
    for past in tracked(corpus, f"{method.title()}: counting", len(corpus)):
        if (repair := FIXED_METHODS[method](past.case)) is not None:
            outcomes[past.case.constraint.family][repair == past.repair] += 1
    return Baseline(
        method, {family: Record(counts[True], counts.total()) for family, counts in outcomes.items()}
    )
