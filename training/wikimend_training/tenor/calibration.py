"""The temperature and the cut-off, fitted on out-of-fold predictions."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from wikimend.suggesters.tenor.tables import Floats, Integers

_TEMPERATURES = 0.8, 3
_MIN_CUT_OFF = 0.1  # Even if F is near 0, a hopeless guess is not worth a curator's time.


def fit_temperature(logits: Floats, answers: Integers, weights: Floats) -> float:
    def loss(temperature: float) -> float:
        return -float(
            log_softmax(logits / temperature, axis=1)[np.arange(len(answers)), answers + 1] @ weights
        )

    return float(minimize_scalar(loss, bounds=_TEMPERATURES, method="bounded", options={"xatol": 0.01}).x)


def first_answers(logits: Floats, answers: Integers) -> tuple[Floats, Floats]:
    """The chance given to each case's best candidate, and 1 where that was right."""
    chances = np.exp(log_softmax(logits, axis=1))[:, 1:]
    return chances.max(axis=1), (chances.argmax(axis=1) == answers).astype(np.float32)


def f_score(chances: Floats, right: Floats, cut_off: float) -> float:
    answered = chances >= cut_off
    return float(2 * right[answered].sum() / (answered.sum() + len(chances)))


def fit_cut_off(chances: Floats, right: Floats) -> float:
    """With calibrated chances, F is highest at a cut-off of half of F. That is steadier than a search."""
    cut_off = 0.0
    for _ in range(5):
        cut_off = max(f_score(chances, right, cut_off) / 2, _MIN_CUT_OFF)
    return cut_off
