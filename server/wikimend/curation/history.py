"""What has been decided about a violation so far."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from sqlalchemy import select
from sqlalchemy.orm import Session

from wikimend.db.schema import DecisionRow, VerdictRow

Action: TypeAlias = Literal["accept", "reject", "reject_all", "skip", "take_back"]
Outcome: TypeAlias = Literal["accepted", "rejected", "not_chosen", "skipped", "no_suggestion"]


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
        return next((each.repair_key for each in self.standing if each.action == "accept"), None)

    @property
    def rejected_keys(self) -> set[str]:
        standing = {decision.id for decision in self.standing}
        return {key for decision_id, key in self.rejections if decision_id in standing}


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
