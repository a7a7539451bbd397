import gc

import numpy as np
from msgspec import structs

from tests.tiny_data import past_repairs
from wikimend_training.corpus import Corpus


def test_a_subset_reads_its_rows_after_the_whole_is_gone():
    repairs = past_repairs(3)
    part = Corpus(repairs).subset(np.array([20, 8, 3])).subset(np.array([True, True, False]))
    gc.collect()
    assert list(part) == [repairs[20], repairs[8]]


def test_folds_never_divide_an_incident():
    corpus = Corpus(
        structs.replace(past, revision_id=1000 * (row // 5)) for row, past in enumerate(past_repairs(10))
    )
    folds = corpus.folds(4, seed=1).reshape(-1, 5)
    assert (folds == folds[:, :1]).all()
    assert np.bincount(folds[:, 0]).tolist() == [5, 5, 5, 5]
    assert corpus.incident_weights().sum().round(6) == 20
