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

MAX_PRECEDENTS = 250_000
_ROWS_PER_INCIDENT = 12
_FOLDS = 8
_ENOUGH_EXAMPLES = 25_000  # For each way of holding out.
_BATCH = 256


@dataclass(frozen=True)
class Examples:
    rows: Integers
    incident_seen: Mask  # Whether the memory had the other rows of the row's incident.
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
        for known, rows, incident_seen in plan:
            memory = archive.memory(known)
            for batch in batched(rows.tolist(), _BATCH):
                pasts = [corpus[row] for row in batch]
                slate = draw_up(memory, [query_of(view_of(past.case)) for past in pasts])
                repairs = [candidate.repair for candidate in slate.candidates]
                answers = [
                    offered.index(past.repair) if past.repair in (offered := repairs[start:end]) else -1
                    for past, start, end in zip(pasts, slate.starts, slate.starts[1:], strict=False)
                ]
                seen = np.full(len(batch), incident_seen)
                sizes = np.diff(slate.starts)
                parts.append((batch, seen, answers, sizes, slate.candidate_features, slate.case_features))
                advance(len(batch))
    rows, seen, places, sizes, candidates, cases = map(np.concatenate, zip(*parts, strict=True))
    return Examples(rows, seen, places, np.concatenate([[0], np.cumsum(sizes)]), candidates, cases)


def _held_out(corpus: Corpus, seed: int) -> Iterator[tuple[Mask, Integers, bool]]:
    """The rows to remember, the rows to ask about, and whether incidents were split between them.

    New cases come both from incidents that history knows and from new ones, so both are practised.
    """
    random = np.random.default_rng(seed)
    by_row = random.permutation(len(corpus)) % _FOLDS
    for folds, incident_seen in ((by_row, True), (corpus.folds(_FOLDS, seed), False)):
        wanted = _ENOUGH_EXAMPLES
        for fold in range(_FOLDS):
            rows = np.sort(random.permutation(np.flatnonzero(folds == fold))[:wanted])
            wanted -= len(rows)
            if len(rows):
                yield folds != fold, rows, incident_seen


def _places(groups: Integers) -> Integers:
    """How many earlier elements are in the same group."""
    order = np.argsort(groups, kind="stable")
    places = np.empty(len(groups), np.int64)
    places[order] = ranks_in_runs(groups[order])
    return places
