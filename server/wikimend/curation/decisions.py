"""Records curators' decisions."""

import time
from collections.abc import Iterator
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field, model_validator
from sqlalchemy import select
from sqlalchemy.orm import Session

from wikimend.curation.history import Action, Outcome
from wikimend.curation.queue import Entry, load_entries
from wikimend.curation.tally import Tally
from wikimend.curation.wikis import writing
from wikimend.db.schema import DecisionRow, VerdictRow, ViolationRow
from wikimend.errors import WikimendError


class UnknownViolationError(WikimendError):
    def __init__(self, violation_id: int) -> None:
        super().__init__(f"There is no case {violation_id}.")


class DecisionRefusedError(WikimendError):
    """The decision does not fit the case as it now stands."""


class DecisionRequest(BaseModel, frozen=True):
    request_id: UUID = Field(description="Made up by the client. Sending it again records nothing new.")
    action: Action
    snapshot: str = Field(description="The case's `snapshot`, which names what was on screen.")
    repair_key: str | None = Field(None, description="The repair to accept or reject.")
    takes_back: UUID | None = Field(
        None, description="The `request_id` of the case's last standing decision."
    )
    seconds_taken: float | None = Field(None, ge=0, allow_inf_nan=False)

    @model_validator(mode="after")
    def _fits_the_action(self) -> Self:
        if (self.action in ("accept", "reject")) != (self.repair_key is not None):
            raise ValueError("repair_key goes with accept and reject, and only with them")
        if (self.action == "take_back") != (self.takes_back is not None):
            raise ValueError("takes_back goes with take_back, and only with it")
        return self


def decide(session: Session, violation_id: int, curator: str, request: DecisionRequest) -> None:
    wiki_id = session.scalar(select(ViolationRow.wiki_id).where(ViolationRow.id == violation_id))
    if wiki_id is None:
        raise UnknownViolationError(violation_id)
    with writing(session, wiki_id):
        if _is_recorded(session, violation_id, request):
            return
        (entry,) = load_entries(session, [violation_id])
        if reason := _objection(entry, request):
            raise DecisionRefusedError(f"{reason} Your decision was not recorded.")
        taken_back = entry.history.standing[-1] if request.action == "take_back" else None
        decision = DecisionRow(
            request_id=str(request.request_id),
            violation_id=violation_id,
            snapshot_digest=entry.violation.snapshot_digest,
            model_version=entry.scored.model_version,
            curator=curator,
            action=request.action,
            repair_key=request.repair_key,
            takes_back_id=taken_back.id if taken_back else None,
            closes_case=_closes(entry, request),
            decided_at=time.time(),
            seconds_taken=request.seconds_taken,
        )
        session.add(decision)
        session.flush()
        session.add_all(_verdicts(entry, decision))
        _refile(session, violation_id)


def _is_recorded(session: Session, violation_id: int, request: DecisionRequest) -> bool:
    earlier = session.scalar(select(DecisionRow).where(DecisionRow.request_id == str(request.request_id)))
    if earlier is None:
        return False
    if (earlier.violation_id, earlier.action, earlier.repair_key) != (
        violation_id,
        request.action,
        request.repair_key,
    ):
        raise DecisionRefusedError("This request_id belongs to another decision.")
    return True


def _open_keys(entry: Entry) -> set[str]:
    return {offer.repair_key for offer in entry.scored.offers} - entry.history.rejected_keys


def _objection(entry: Entry, request: DecisionRequest) -> str | None:
    if request.action == "take_back":
        standing = entry.history.standing
        is_last = standing and standing[-1].request_id == str(request.takes_back)
        return None if is_last else "Only the last standing decision on a case can be taken back."
    if entry.standing.status == "obsolete":
        return "A later scan no longer finds this violation."
    if entry.standing.status in ("accepted", "rejected"):
        return "This case has already been decided."
    if request.snapshot != entry.violation.snapshot_digest:
        return "This case or its suggestions changed after you loaded it."
    if request.repair_key is not None and request.repair_key not in _open_keys(entry):
        return "That repair is not on offer for this case."
    if request.action == "reject_all" and not _open_keys(entry):
        return "This case has no suggestion to reject."
    return None


def _closes(entry: Entry, request: DecisionRequest) -> bool:
    if request.action == "reject":
        return _open_keys(entry) == {request.repair_key}
    return request.action in ("accept", "reject_all")


def _verdicts(entry: Entry, decision: DecisionRow) -> Iterator[VerdictRow]:
    open_keys = _open_keys(entry)
    for answer in entry.scored.answers:
        system = {"decision_id": decision.id, "system": answer.system, "system_title": answer.title}
        if decision.closes_case and not answer.offers:
            yield VerdictRow(**system, place=0, outcome="no_suggestion")
        for place, offer in enumerate(answer.offers, start=1):
            key = offer.repair_key
            if key in open_keys and (outcome := _outcome(decision, key)):
                yield VerdictRow(**system, place=place, repair_key=key, outcome=outcome)


def _outcome(decision: DecisionRow, repair_key: str) -> Outcome | None:
    is_meant = repair_key == decision.repair_key
    match decision.action:
        case "accept":
            return "accepted" if is_meant else "not_chosen"
        case "reject":
            return "rejected" if is_meant else None
        case "reject_all":
            return "rejected"
        case "skip":
            return "skipped"
    return None


def _refile(session: Session, violation_id: int) -> None:
    (entry,) = load_entries(session, [violation_id])
    violation = entry.violation
    tally = Tally(session, violation.wiki_id)
    violation.facet_id = tally.move(
        violation.property_id, violation.facet_id, entry.scored.constraint.type, entry.standing
    )
    violation.position = entry.standing.position(violation.repeats)
    tally.save()
