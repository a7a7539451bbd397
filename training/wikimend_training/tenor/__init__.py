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
from wikimend_training.tenor.examples import Examples, choose_precedents, make_examples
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
    ranker.temperature = fit_temperature(logits, examples.answers, weights)
    ranker.write(folder / RANKER_FILE)
    chances, right = first_answers(logits / ranker.temperature, examples.answers)
    cut_off, seen = fit_cut_off(chances, right), examples.incident_seen
    figures = {
        "temperature": ranker.temperature,
        "cut_off": cut_off,
        "candidate_recall": float(np.mean(examples.answers >= 0)),
        "f_on_held_out_rows": f_score(chances[seen], right[seen], cut_off),
        "f_on_held_out_incidents": f_score(chances[~seen], right[~seen], cut_off),
    }
    return {name: round(figure, 4) for name, figure in figures.items()}
