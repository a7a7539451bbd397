"""The yardsticks: always delete, add what the constraint asks for, or repeat the commonest past repair."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import msgspec

from wikimend.repairs.case import Case
from wikimend.repairs.repair import Repair, instantiate
from wikimend.repairs.suggestion import Evidence, Suggestion
from wikimend.repairs.terms import Term

BASELINE_FILE = "baseline.json"

Method = Literal["add", "delete", "majority"]


class Record(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a baseline did on the past repairs of one constraint or type."""

    right: int
    answered: int
    commonest: Repair | None = None


class Baseline(msgspec.Struct, frozen=True):
    method: Method
    records: dict[str, Record]  # By constraint id or by type.
    min_confidence: float = 0.0

    def suggest(self, cases: Sequence[Case]) -> list[list[Suggestion]]:
        return [self._answer(case) for case in cases]

    def save(self, folder: Path) -> None:
        (folder / BASELINE_FILE).write_bytes(msgspec.json.encode(self))

    def _answer(self, case: Case) -> list[Suggestion]:
        record = (
            self.records.get(case.constraint.id) or self.records.get(case.constraint.family) or Record(0, 0)
        )
        if self.method == "majority":
            repair = instantiate(record.commonest, case) if record.commonest else None
        else:
            repair = FIXED_METHODS[self.method](case)
        confidence = record.right / max(record.answered, 1)
        if repair is None or confidence < self.min_confidence:
            return []
        evidence = Evidence("baseline-record", (record.right, record.answered))
        return [Suggestion(repair, confidence, (evidence,))]


def load(folder: Path) -> Baseline:
    return msgspec.json.decode((folder / BASELINE_FILE).read_bytes(), type=Baseline)


def _delete(case: Case) -> Repair:
    return Repair(delete=case.triples[0])


def _add(case: Case) -> Repair | None:
    constraint = case.constraint
    subject, predicate, value = case.triples[0]
    about = value if constraint.type in ("valueType", "valueRequiresStatement") else subject
    match constraint.type:
        case "symmetric":
            return Repair(add=(value, predicate, subject))
        case "inverse" if constraint.other_predicate:
            return Repair(add=(value, constraint.other_predicate, subject))
        case "type" | "valueType" if constraint.relations and constraint.classes:
            return Repair(add=(about, constraint.relations[0], _any_of(constraint.classes, about)))
        case "itemRequiresStatement" | "valueRequiresStatement" if (
            constraint.other_predicate and constraint.values
        ):
            return Repair(add=(about, constraint.other_predicate, _any_of(constraint.values, about)))
    return None


def _any_of(values: tuple[Term, ...], entity: Term) -> Term:
    """The paper picks at random. A hash does too, and gives a case the same answer every time."""
    return values[zlib.crc32(entity.encode()) % len(values)]


FIXED_METHODS = {"add": _add, "delete": _delete}
