"""Training at the size of the paper's full set, each time as a whole command that starts from the files.

It takes about an hour and 15 GB of temporary disk space. The generated data is kept for the next run.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.figure import Figure
from tests.benchmarks.full_size_data import FULL_ROWS, write_data

TARGETS = {
    "corhist+": (10, "the paper's CorHist: 240 minutes"),
    "bass": (18, "the paper: 18 minutes for six epochs on a GPU, after loading"),
    "tenor": (30, ""),
}


def figures(systems=TARGETS):
    data = write_data(Path(tempfile.gettempdir(), "wikimend-full-size"))
    for system in systems:
        minutes, baseline = TARGETS[system]
        with tempfile.TemporaryDirectory() as scratch:
            start = time.perf_counter()
            command = [
                sys.executable,
                "-m",
                "wikimend",
                "train",
                data,
                "--system",
                system,
                "--out",
                f"{scratch}/model",
            ]
            _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
            elapsed = time.perf_counter() - start
            assert status == 0
        name = f"train {system}, {FULL_ROWS:,} generated rows"
        yield Figure(name, elapsed / 60, "minutes", at_most=minutes, baseline=baseline)
        yield Figure(f"{name}: CPU time", (usage.ru_utime + usage.ru_stime) / 60, "minutes")
        yield Figure(
            f"{name}: peak memory", usage.ru_maxrss / 2**20, "GiB", at_most=6, baseline="a Toolforge job"
        )
