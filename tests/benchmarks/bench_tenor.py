"""Tenor on the authors' sample: training, loading and answering."""

import statistics
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figure import Figure
from tests.shared_data import shared
from wikimend.repairs.paper.folder import Split
from wikimend.suggesters.tenor import load
from wikimend_training.corpus import Corpus


def timed(work, clock=time.perf_counter):
    start = clock()
    result = work()
    return result, clock() - start


def figures():
    data = shared("bass-sample")
    corpus = Corpus(row.past for row in Split(data, "train"))
    cases = [row.past.case for row in Split(data, "dev")]
    from wikimend_training.tenor import train

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (_, seconds), cpu_seconds = timed(lambda: timed(lambda: train(corpus, folder, 0)), time.process_time)
        yield Figure(
            "Tenor: training on the sample", seconds, "s", at_most=35, baseline="all systems get 90 s"
        )
        yield Figure("Tenor: training on the sample, CPU time", cpu_seconds, "s")
        tenor, seconds = timed(lambda: load(folder))
    yield Figure("Tenor: loading the model", seconds, "s", at_most=1)

    _, seconds = timed(lambda: tenor.suggest(cases), time.process_time)
    yield Figure("Tenor: cases in bulk, with evidence", len(cases) / seconds, "per CPU s", at_least=1000)
    waits = [1000 * timed(lambda case=case: tenor.suggest([case]))[1] for case in cases[::5]]
    yield Figure("Tenor: one case, median", statistics.median(waits), "ms", at_most=20)
    yield Figure("Tenor: one case, 99th percentile", statistics.quantiles(waits, n=100)[-1], "ms", at_most=20)
