"""Past repairs to learn from: parsed once, kept on disk, and read back as often as a trainer likes."""

import copy
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from wikimend.repairs.case import Case, Constraint, Description, Page
from wikimend.repairs.incidents import find_incidents, incident_key
from wikimend.repairs.repair import PastRepair, Repair
from wikimend.repairs.terms import Term, Triple

_Stored = tuple[tuple[Triple, ...], dict[Term, Description], dict[Term, Page], Repair]
_decode = msgspec.msgpack.Decoder(_Stored).decode


class Corpus:
    """Memory holds a few numbers per row, so the full data set fits where its cases would not."""

    def __init__(self, repairs: Iterable[PastRepair]) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._whole: Corpus | None = None
        numbers: dict[Constraint, int] = {}
        columns = array("q")
        offset = 0
        for past in repairs:
            case = past.case
            packed = msgspec.msgpack.encode((case.triples, case.entities, case.pages, past.repair))
            if self._file.write(packed) != len(packed):
                raise OSError(f"{tempfile.gettempdir()} is full; set TMPDIR to a folder with more room")
            number = numbers.setdefault(case.constraint, len(numbers))
            columns.extend((offset, len(packed), number, *incident_key(past)))
            offset += len(packed)
        self.constraints = list(numbers)
        self._rows: NDArray[np.int64] = np.array(columns, np.int64).reshape(-1, 6)
        self.incidents = find_incidents(self.incident_keys)

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, row: int) -> PastRepair:
        offset, size, constraint, revision_id, _, _ = self._rows[row].tolist()
        self._file.seek(offset)
        triples, entities, pages, repair = _decode(self._file.read(size))
        return PastRepair(Case(self.constraints[constraint], triples, entities, pages), repair, revision_id)

    def __iter__(self) -> Iterator[PastRepair]:
        return map(self.__getitem__, range(len(self)))

    @property
    def constraint_numbers(self) -> NDArray[np.int64]:
        """Each row's index into `constraints`."""
        return self._rows[:, 2]

    @property
    def revision_ids(self) -> NDArray[np.int64]:
        return self._rows[:, 3]

    @property
    def incident_keys(self) -> NDArray[np.int64]:
        return self._rows[:, 3:]

    def subset(self, rows: NDArray[Any]) -> "Corpus":
        """The rows picked by indices or by a mask. Constraints and incidents keep their numbers."""
        part = copy.copy(self)
        part._whole = self  # The file closes when the corpus that opened it goes.
        part._rows, part.incidents = self._rows[rows], self.incidents[rows]
        return part

    def incident_weights(self) -> NDArray[np.float64]:
        """Row weights that sum to 1 within each incident."""
        return 1 / np.bincount(self.incidents)[self.incidents]

    def folds(self, count: int, seed: int) -> NDArray[np.int64]:
        """A fold for each row, such that no incident is split and the folds have equally many incidents."""
        incidents, incident_of_row = np.unique(self.incidents, return_inverse=True)
        return (np.random.default_rng(seed).permutation(len(incidents)) % count)[incident_of_row]
