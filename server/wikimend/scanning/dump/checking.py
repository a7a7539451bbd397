"""The second half of a scan: the entities of a store are checked, a stretch at a time."""

import threading
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from wikimend.constraints.checker import Checker
from wikimend.constraints.findings import Checked, find
from wikimend.constraints.settings import ConstraintSettings
from wikimend.errors import WikimendError
from wikimend.scanning.dump.workers import collector_paused
from wikimend.wikibase.store import LocalStore

STRETCH_STATEMENTS = 10_000
_STRETCH_ENTITIES = 1000

_worker = threading.local()


class Assignment(NamedTuple):
    """All that a worker needs to know of a scan."""

    run: str  # Tells this scan from an earlier one, whose store a long-lived worker may still have open.
    store_path: Path
    settings: ConstraintSettings
    types: tuple[str, ...] | None
    properties: tuple[str, ...] | None


class Stretch(Struct, frozen=True):
    assignment: Assignment
    first: int
    last: int


class CheckedStretch(Struct, frozen=True):
    last: int
    revision_ids: dict[str, int | None]
    checked: Checked


def stretches(store: LocalStore, assignment: Assignment, after: int) -> Iterator[Stretch]:
    while sizes := store.sizes(after, _STRETCH_ENTITIES):
        totals = list(accumulate(statements for _, statements in sizes))
        after = sizes[min(bisect_left(totals, STRETCH_STATEMENTS), len(sizes) - 1)][0]
        yield Stretch(assignment, sizes[0][0], after)


@collector_paused()
def check_stretch(stretch: Stretch) -> CheckedStretch:
    store, checker = _tools(stretch.assignment)
    entities = store.numbered(stretch.first, stretch.last)
    revision_ids = {part.id: entity.lastrevid for entity in entities for part in entity.parts}
    return CheckedStretch(stretch.last, revision_ids, find(checker, entities))


def release_store() -> None:
    """Close what this thread kept from one stretch to the next."""
    if kept := vars(_worker).pop("kept", None):
        kept[1].close()


def _tools(assignment: Assignment) -> tuple[LocalStore, Checker]:
    if getattr(_worker, "kept", [None])[0] != assignment.run:
        release_store()
        if not assignment.store_path.exists():
            raise WikimendError(
                f"A worker cannot see {assignment.store_path}. "
                "The scan's folder must be on a file system that all workers have at the same path."
            )
        store = LocalStore(assignment.store_path, read_only=True)
        checker = Checker(
            store, assignment.settings, types=assignment.types, properties=assignment.properties
        )
        _worker.kept = assignment.run, store, checker
    return _worker.kept[1], _worker.kept[2]
