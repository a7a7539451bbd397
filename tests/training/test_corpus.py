import gc
import gzip
import shutil
import tempfile

import numpy as np
from msgspec import structs

from tests.tiny_data import past_repairs
from wikimend.repairs.paper.folder import Split, corrections_path
from wikimend_training import corpus as corpora
from wikimend_training.cores import run_all
from wikimend_training.corhist import training as mining
from wikimend_training.corpus import Corpus
from wikimend_training.recipe import Recipe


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


def test_workers_read_and_mine_just_what_one_process_does(tiny_data, tmp_path, monkeypatch):
    data = shutil.copytree(tiny_data, tmp_path / "data")
    path = corrections_path(data, "oneOf", "dev")
    path.write_bytes(path.read_bytes() + gzip.compress(b"oops\n"))

    def rows_and_rules(in_parallel):
        for module in (corpora, mining):
            monkeypatch.setattr(module, "run_all", lambda work, tasks, _: run_all(work, tasks, in_parallel))
        splits = [Split(data, "train"), Split(data, "dev")]
        corpus = Corpus.read(splits)
        assert [split.malformed_rows for split in splits] == [0, 1]
        assert list(corpus) == [row.past for split in splits for row in split]
        mining.train(corpus, tmp_path, Recipe(), plus=True)
        return (tmp_path / "rules.json").read_text()

    monkeypatch.setattr(mining, "_ROWS_PER_TASK", 100)
    assert rows_and_rules(True) == rows_and_rules(False)


def test_the_rows_leave_the_disk_with_the_corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    corpus = Corpus(past_repairs(1))
    assert list(tmp_path.iterdir())
    del corpus
    assert not list(tmp_path.iterdir())
