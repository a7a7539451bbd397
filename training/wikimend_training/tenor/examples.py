"""The ranker's examples: past cases, each answered from a memory that lacks it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wikimend.batching import batched
from wikimend.progress import progress_bar
from wikimend.suggesters.tenor.candidates import draw_up
from wikimend.suggesters.tenor.recall import query_of
from wikimend.suggesters.tenor.tables import Floats, Integers, ranks_in_runs
from wikimend.suggesters.tenor.view import view_of
from wikimend_training.corpus import Corpus
from wikimend_training.tenor.archive import Archive, Mask

MAX_PRECEDENTS = 400_000
ROW, INCIDENT, CONSTRAINT = range(3)

_ROWS_PER_INCIDENT = 12
_ROWS_PER_NEW_CONSTRAINT = 4
_FOLDS = 8
_ENOUGH_EXAMPLES = {ROW: 25_000, INCIDENT: 25_000, CONSTRAINT: 5_000}
_BATCH = 256


@dataclass(frozen=True)
class Examples:
    rows: Integers
    held_out: Integers  # What the memory lacked: the `ROW`, its `INCIDENT` or its `CONSTRAINT`.
    answers: Integers  # The right candidate's place within its case, or -1.
    starts: Integers
    candidate_features: Floats
    case_features: Floats


def choose_precedents(corpus: Corpus, seed: int) -> Corpus:
    """A few rows stand for each incident. If that is too many, the commonest constraints lose theirs."""
    rows = np.random.default_rng(seed).permutation(len(corpus))
    constraints = corpus.constraint_numbers
    runs = corpus.incidents.astype(np.int64) * len(corpus.constraints) + constraints
    rows = rows[_places(runs[rows]) < _ROWS_PER_INCIDENT]
    if len(rows) > MAX_PRECEDENTS:
        rows = rows[np.argsort(_places(runs[rows]), kind="stable")]
        rows = rows[np.argsort(_places(constraints[rows]), kind="stable")[:MAX_PRECEDENTS]]
    return corpus.subset(np.sort(rows))


def make_examples(corpus: Corpus, archive: Archive, seed: int) -> Examples:
    parts = []
    plan = list(_held_out(corpus, seed))
    with progress_bar("Tenor: trying candidates", sum(len(rows) for _, rows, _ in plan)) as advance:
        for known, rows, unit in plan:
            memory = archive.memory(known)
            for batch in batched(rows.tolist(), _BATCH):
                pasts = list(corpus.subset(np.array(batch)))
                slate = draw_up(memory, [query_of(view_of(past.case)) for past in pasts])
                repairs = [candidate.repair for candidate in slate.candidates]
                answers = [
                    offered.index(past.repair) if past.repair in (offered := repairs[start:end]) else -1
                    for past, start, end in zip(pasts, slate.starts, slate.starts[1:], strict=False)
                ]
                units = np.full(len(batch), unit)
                sizes = np.diff(slate.starts)
                parts.append((batch, units, answers, sizes, slate.candidate_features, slate.case_features))
                advance(len(batch))
            del memory
    rows, units, places, sizes, candidates, cases = map(np.concatenate, zip(*parts, strict=True))
    return Examples(rows, units, places, np.concatenate([[0], np.cumsum(sizes)]), candidates, cases)


def _held_out(corpus: Corpus, seed: int) -> Iterator[tuple[Mask, Integers, int]]:
    """The rows to remember, the rows to ask about, and the unit that was held out.

    A new case may come from a known incident, a new incident or a new constraint, so all three are practised.
    """
    random = np.random.default_rng(seed)
    shuffled, constraints = random.permutation(len(corpus)), corpus.constraint_numbers
    few_of_each = shuffled[_places(constraints[shuffled]) < _ROWS_PER_NEW_CONSTRAINT]
    for unit, folds, askable in (
        (ROW, random.permutation(len(corpus)) % _FOLDS, shuffled),
        (INCIDENT, corpus.folds(_FOLDS, seed), shuffled),
        (CONSTRAINT, random.permutation(len(corpus.constraints))[constraints] % (_FOLDS // 2), few_of_each),
    ):
        wanted = _ENOUGH_EXAMPLES[unit]
        for fold in range(_FOLDS):
            rows = np.sort(askable[folds[askable] == fold][:wanted])
            wanted -= len(rows)
            if len(rows):
                yield folds != fold, rows, unit


def _places(groups: Integers) -> Integers:
    """How many earlier elements are in the same group."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = ranks_in_runs(groups[order])
    return places
