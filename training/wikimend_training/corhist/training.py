"""Mines every constraint's rules, with settings fitted by cross-validation inside the training set."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wikimend.progress import progress_bar
from wikimend.suggesters.corhist.rules import Rule, RuleIndex, RuleSet
from wikimend_training.corhist.mining import ConstraintHistory, Rows
from wikimend_training.corpus import Corpus
from wikimend_training.evaluation.scores import best_threshold
from wikimend_training.recipe import LARGE_CORPUS_ROWS, Recipe

_FOLDS = 4
_PAPER_SUPPORT = 10
_LOWEST_CONFIDENCE = 0.1


@dataclass(frozen=True)
class _Setting:
    min_support: int
    caution: float


def train(corpus: Corpus, folder: Path, recipe: Recipe, plus: bool) -> dict[str, Any]:
    large = len(corpus) >= LARGE_CORPUS_ROWS
    supports = (
        (_PAPER_SUPPORT,) if recipe.paper else (3, _PAPER_SUPPORT) if large else (1, 2, 4, _PAPER_SUPPORT)
    )
    cautions = (0.0,) if recipe.paper else (0.25, 0.5, 1.0, 2.0)
    folds = corpus.folds(_FOLDS, recipe.seed)
    validated_folds = range(1 if large else _FOLDS)
    trials = _Trials(len(corpus), supports, cautions)
    mined: defaultdict[int, list[Rule]] = defaultdict(list)
    with progress_bar("Mining CorHist+" if plus else "Mining CorHist", len(corpus)) as advance:
        for rows in _rows_by_constraint(corpus):
            part = corpus.subset(rows)
            history = ConstraintHistory(part[0].case.constraint.id, part, part.incidents, plus)
            for fold in validated_folds:
                trials.run(history, rows, folds[rows] == fold)
            for min_support in supports:
                mined[min_support] += history.mine(np.arange(len(rows)), min_support)
            advance(len(rows))
    setting, min_confidence, score = trials.best(corpus.incident_weights() * np.isin(folds, validated_folds))
    rules = [
        rule for rule in mined[setting.min_support] if rule.confidence(setting.caution) >= min_confidence
    ]
    RuleSet(plus, setting.caution, rules).save(folder)
    return {
        "min_support": setting.min_support,
        "caution": setting.caution,
        "min_confidence": min_confidence,
        "rules": len(rules),
        "validation_f": score,
    }


def _rows_by_constraint(corpus: Corpus) -> Iterator[Rows]:
    _, numbers = np.unique([constraint.id for constraint in corpus.constraints], return_inverse=True)
    row_numbers = numbers[corpus.constraint_numbers]
    order = np.argsort(row_numbers, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(row_numbers[order])) + 1)


class _Trials:
    """For each setting, how rules mined without a row answered it."""

    def __init__(self, rows: int, supports: tuple[int, ...], cautions: tuple[float, ...]) -> None:
        self._supports, self._cautions = supports, cautions
        settings = [_Setting(support, caution) for support in supports for caution in cautions]
        self._confidences = {setting: np.full(rows, np.nan) for setting in settings}
        self._right = {setting: np.zeros(rows, bool) for setting in settings}

    def run(self, history: ConstraintHistory, rows: Rows, held_out: NDArray[np.bool_]) -> None:
        if held_out.all() or not held_out.any():
            return
        indexes = {
            support: RuleIndex(history.mine(np.flatnonzero(~held_out), support)) for support in self._supports
        }
        for row in np.flatnonzero(held_out).tolist():
            patterns, template = history.patterns_of(row), history.template_of(row)
            for support, index in indexes.items():
                matching = list(index.matching(patterns))
                for caution in self._cautions if matching else ():
                    _, number = max((rule.rank(caution), -number) for number, rule in enumerate(matching))
                    setting, rule = _Setting(support, caution), matching[-number]
                    self._confidences[setting][rows[row]] = rule.confidence(caution)
                    self._right[setting][rows[row]] = rule.then == template

    def best(self, weights: NDArray[np.float64]) -> tuple[_Setting, float, float]:
        """The setting and confidence threshold with the highest F, and that F."""
        results = [
            (setting, *best_threshold(confidences, self._right[setting], weights, _LOWEST_CONFIDENCE))
            for setting, confidences in self._confidences.items()
        ]
        return max(results, key=lambda result: result[2])
