import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wikimend_training.evaluation import scores

ANSWERED = np.array([1, 1, 1, 0, 1, 0], bool)
RIGHT = np.array([1, 1, 0, 0, 0, 0], bool)


def test_micro_pools_the_rows():
    assert scores.micro(ANSWERED, RIGHT) == scores.Score(2 / 4, 2 / 6, pytest.approx(0.4))


def test_macro_precision_leaves_out_constraints_without_an_answer():
    score = scores.macro(ANSWERED, RIGHT, np.array(list("aaaabc")))
    assert (score.precision, score.recall) == pytest.approx(((2 / 3 + 0) / 2, (2 / 4 + 0 + 0) / 3))
    assert score.f == pytest.approx(2 / 9)


def test_no_answers_give_no_precision():
    nothing = np.zeros(3, bool)
    assert (
        scores.micro(nothing, nothing)
        == scores.macro(nothing, nothing, np.arange(3))
        == scores.Score(None, 0, 0)
    )


def test_the_interval_widens_when_rows_share_incidents():
    right, answered = np.arange(400) < 200, np.ones(400, bool)
    assert scores.micro_f_interval(answered, right, np.arange(400)) == pytest.approx((0.451, 0.549), abs=0.01)
    low, high = scores.micro_f_interval(answered, right, np.arange(400) // 50)
    assert high - low > 0.5


@given(
    st.lists(
        st.tuples(st.sampled_from([np.nan, 0.05, 0.2, 0.5, 0.9]), st.booleans()), min_size=1, max_size=20
    )
)
def test_the_best_threshold_is_the_best(rows):
    confidences = np.array([confidence for confidence, _ in rows])
    right = np.array([is_right for _, is_right in rows]) & ~np.isnan(confidences)

    def f_at(threshold):
        return scores.micro(confidences >= threshold, right & (confidences >= threshold)).f

    threshold, score = scores.best_threshold(confidences, right, np.ones(len(rows)), lowest=0.1)
    assert score == pytest.approx(f_at(threshold))
    assert score == pytest.approx(max(map(f_at, (0.1, 0.5, 0.9))))


def test_equal_confidences_are_answered_together():
    coverage, precision = scores.precision_by_coverage(
        np.array([0.9, 0.9, 0.5, np.nan]), np.array([1, 0, 1, 0], bool)
    )
    assert (coverage.tolist(), precision.tolist()) == ([0.5, 0.75], [0.5, 2 / 3])


def test_calibration_error_is_the_mean_gap():
    bins = scores.reliability(np.array([1.0, 0.9, 0.25, 0.25, np.nan]), np.array([1, 0, 0, 0, 0], bool))
    assert scores.calibration_error(bins) == pytest.approx((0.45 + 0.25) / 2)
