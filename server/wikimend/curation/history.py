"""What has been decided about a violation so far."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from msgspec import msgpack
from sqlalchemy import select
from sqlalchemy.orm import Session

from wikimend.db.schema import DecisionRow, VerdictRow
from wikimend.repairs.repair import Repair

# Verdicts on the case itself. Each is also the status that it gives, and its outcome for the suggestions.
Ruling: TypeAlias = Literal["data_right", "constraint_wrong", "duplicates", "unsure"]
Action: TypeAlias = Literal["accept", "own_fix", "reject", "reject_all", "skip", "take_back", Ruling]
Outcome: TypeAlias = Literal[
    "accepted", "rejected", "not_chosen", "own_fix", "skipped", "no_suggestion", Ruling
]

RULINGS: dict[str, Ruling] = {name: name for name in get_args(Ruling)}
REPAIRING = ("accept", "own_fix")


@dataclass
class History:
    decisions: list[DecisionRow] = field(default_factory=list)  # Oldest first.
    rejections: list[tuple[int, str]] = field(default_factory=list)  # Decision id and repair key.

    @property
    def standing(self) -> list[DecisionRow]:
        """The decisions that have not been taken back."""
        taken_back = {decision.takes_back_id for decision in self.decisions}
        return [each for each in self.decisions if each.action != "take_back" and each.id not in taken_back]

    @property
    def accepted_key(self) -> str | None:
        return next((each.repair_key for each in self.standing if each.action in REPAIRING), None)

    @property
    def ruling(self) -> Ruling | None:
        return next(
            (RULINGS[each.action] for each in reversed(self.standing) if each.action in RULINGS), None
        )

    def is_skipped_by(self, curator: str) -> bool:
        return any(each.action == "skip" and each.curator == curator for each in self.standing)

    def last_for(self, curator: str) -> DecisionRow | None:
        """The last standing decision. Other curators' skips are their own affair."""
        shared = [each for each in self.standing if each.action != "skip" or each.curator == curator]
        return shared[-1] if shared else None

    @property
    def rejected_keys(self) -> set[str]:
        standing = {decision.id for decision in self.standing}
        return {key for decision_id, key in self.rejections if decision_id in standing}


def own_repair(decision: DecisionRow) -> Repair | None:
    return msgpack.decode(decision.own_repair, type=Repair) if decision.own_repair else None


def load_histories(session: Session, violation_ids: Collection[int]) -> defaultdict[int, History]:
    histories: defaultdict[int, History] = defaultdict(History)
    rows = session.execute(
        select(DecisionRow, VerdictRow.repair_key)
        .outerjoin(
            VerdictRow, (VerdictRow.decision_id == DecisionRow.id) & (VerdictRow.outcome == "rejected")
        )
        .where(DecisionRow.violation_id.in_(violation_ids))
        .order_by(DecisionRow.id)
    )
    for decision, rejected_key in rows:
        history = histories[decision.violation_id]
        if decision not in history.decisions:
            history.decisions.append(decision)
        if rejected_key is not None:
            history.rejections.append((decision.id, rejected_key))
    return histories
