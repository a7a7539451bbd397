"""Incidents: runs of past repairs with one cause, such as a mass edit, which count as one witness."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from wikimend.repairs.repair import PastRepair, generalise

# "Nearby" is a share of the history's length, so that it fits any wiki. On the paper's data it comes to
# about 14,000 revisions, or an hour of editing.
_NEARBY_SHARE = 1 / 50_000
_NEARBY_AT_LEAST = 3


def incident_key(past: PastRepair) -> tuple[int, int, int]:
    """The revision, and hashes of (constraint, value) and of (constraint, fix)."""
    constraint, fix = past.case.constraint.id, generalise(past.repair, past.case)
    return (
        past.revision_id,
        _hash(f"{constraint}\n{past.case.triples[0][2]}"),
        _hash(f"{constraint}\n{fix.add}\n{fix.delete}"),
    )


def find_incidents(keys: NDArray[np.int64]) -> NDArray[np.int32]:
    """Number the incidents of rows of `incident_key`s, from 0.

    Repairs are linked if one revision made them, or if nearby ones share the constraint and the value or fix.
    """
    if not len(keys):
        return np.zeros(0, np.int32)
    revisions = keys[:, 0]
    nearby = max(_NEARBY_AT_LEAST, int(np.ptp(revisions) * _NEARBY_SHARE))
    links = []
    for cause in keys.T:
        order = np.lexsort((revisions, cause))
        linked = (cause[order[1:]] == cause[order[:-1]]) & (np.diff(revisions[order]) <= nearby)
        links.append(np.stack([order[:-1][linked], order[1:][linked]]))
    edges = np.concatenate(links, axis=1)
    graph = coo_array((np.ones(edges.shape[1], np.int8), tuple(edges)), shape=(len(keys), len(keys)))
    incidents: NDArray[np.int32] = connected_components(graph, directed=False)[1]
    return incidents


def _hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)
