"""`make bench [ONLY="name ..."]`: runs `figures()` of each `bench_<name>` module in a process of its own."""

import pkgutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

NAMES = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]


def run(name):
    met = True
    try:
        for figure in import_module(f"tests.benchmarks.bench_{name}").figures():
            print(figure, flush=True)
            met &= figure.met
    except pytest.skip.Exception as skipped:
        print(f"{name}: skipped, {skipped.msg}")
    return met


if __name__ == "__main__":
    names = sys.argv[1:] or NAMES
    if unknown := set(names) - set(NAMES):
        sys.exit(f"No benchmark {', '.join(sorted(unknown))}; there are {', '.join(NAMES)}.")
    if len(names) == 1:
        sys.exit(0 if run(names[0]) else 1)
    sys.exit(max(subprocess.call([sys.executable, "-m", "tests.benchmarks", name]) for name in names))
