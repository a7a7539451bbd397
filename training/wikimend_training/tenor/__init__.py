"""Trains Tenor: remembers past repairs, then learns from held-out ones how to rank what the memory offers."""

from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from wikimend.suggesters.tenor.candidates import CANDIDATE_FEATURES, CASE_FEATURES
from wikimend.suggesters.tenor.ranker import RANKER_FILE, SETTINGS_FILE, Settings
from wikimend_training.corpus import Corpus
from wikimend_training.tenor.archive import Archive
from wikimend_training.tenor.calibration import f_score, first_answers, fit_cut_off, fit_temperature
from wikimend_training.tenor.examples import (
    CONSTRAINT,
    INCIDENT,
    ROW,
    Examples,
    choose_precedents,
    make_examples,
)
from wikimend_training.tenor.network import MEMBERS, fit, held_out_logits

# With fewer incidents of a type, the ranker's chances for it could not be believed.
_MIN_INCIDENTS = 20


def train(corpus: Corpus, folder: Path, seed: int) -> dict[str, Any]:
    """Write the model into `folder`, and return details for its card."""
    precedents = choose_precedents(corpus, seed)
    archive = Archive(precedents)
    archive.memory(np.ones(len(precedents), bool)).save(folder)
    families = _ranked_families(precedents)
    details: dict[str, Any] = {"precedents": len(precedents), "ranked_types": families, "cut_off": 0.0}
    if families:
        examples = make_examples(precedents, archive, seed)
        del archive
        details |= _train_ranker(precedents, examples, folder, seed)
    settings = Settings([*CANDIDATE_FEATURES, *CASE_FEATURES], families, details["cut_off"])
    (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings))
    return details


def _ranked_families(corpus: Corpus) -> list[str]:
    families = np.array([constraint.family for constraint in corpus.constraints])
    return [
        str(family)
        for family in np.unique(families)
        if len(np.unique(corpus.incidents[(families == family)[corpus.constraint_numbers]])) >= _MIN_INCIDENTS
    ]


def _train_ranker(corpus: Corpus, examples: Examples, folder: Path, seed: int) -> dict[str, Any]:
    weights = np.sqrt(corpus.incident_weights())[examples.rows]
    folds = corpus.folds(MEMBERS, seed + 1)[examples.rows]
    ranker = fit(examples, weights, folds, seed)
    logits = held_out_logits(ranker, examples, folds)
    temperature = fit_temperature(logits, examples.answers, weights)
    # That is one member's. Averaging the members already takes out about half of their overconfidence.
    ranker.temperature = temperature**0.5
    ranker.write(folder / RANKER_FILE)
    chances, right = first_answers(logits / temperature, examples.answers)
    usual = examples.held_out != CONSTRAINT
    cut_off = fit_cut_off(chances[usual], right[usual])
    figures = {
        "temperature": ranker.temperature,
        "cut_off": cut_off,
        "candidate_recall": float(np.mean(examples.answers[usual] >= 0)),
    }
    for name, unit in (("rows", ROW), ("incidents", INCIDENT), ("constraints", CONSTRAINT)):
        part = examples.held_out == unit
        figures[f"f_on_held_out_{name}"] = f_score(chances[part], right[part], cut_off)
    return {name: round(figure, 4) for name, figure in figures.items()}
