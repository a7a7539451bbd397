"""How often curators agree with each system's first suggestion."""

from collections import Counter, defaultdict
from math import sqrt
from statistics import NormalDist

from pydantic import BaseModel, Field
from sqlalchemy import exists, func, select
from sqlalchemy.orm import Session, aliased

from wikimend.db.schema import DecisionRow, FacetRow, VerdictRow, ViolationRow, WikiRow

_Z_95 = NormalDist().inv_cdf(0.975)
_JUDGED = ("accepted", "rejected", "not_chosen", "own_fix", "data_right", "constraint_wrong", "duplicates")
_NOT_JUDGED = ("unsure", "later_accepted", "no_suggestion", "skipped")


class AgreementRow(BaseModel):
    wiki: str
    system: str
    title: str
    constraint_type: str | None = Field(description="Null for all types together.")
    judged: int = Field(description="First suggestions with any outcome but a skip or `unsure`.")
    accepted: int
    rejected: int
    not_chosen: int = Field(description="Another repair was accepted.")
    own_fix: int = Field(description="The curator made another repair, of their own.")
    data_right: int = Field(description="The curator found that the data is right.")
    constraint_wrong: int = Field(description="The curator found that the constraint is wrong.")
    duplicates: int = Field(description="The curator found that the items are duplicates.")
    unsure: int = Field(description="Times that a curator was unsure.")
    later_accepted: int = Field(description="The system's second or third suggestion was accepted.")
    no_suggestion: int = Field(description="Decided cases for which the system offered nothing.")
    skipped: int = Field(description="Times that a case was skipped.")
    acceptance: float | None = Field(description="`accepted` over `judged`.")
    acceptance_low: float | None = Field(description="95% Wilson interval.")
    acceptance_high: float | None


def agreement(session: Session) -> list[AgreementRow]:
    """Wikis are never pooled, so practice does not count as real work. Decisions taken back are left out."""
    taking_back = aliased(DecisionRow)
    groups = (
        WikiRow.name,
        VerdictRow.system,
        VerdictRow.system_title,
        FacetRow.constraint_type,
        VerdictRow.place,
        VerdictRow.outcome,
    )
    rows = session.execute(
        select(*groups, func.count())
        .select_from(VerdictRow)
        .join(DecisionRow)
        .join(ViolationRow)
        .join(FacetRow)
        .join(WikiRow, WikiRow.id == ViolationRow.wiki_id)
        .where(~exists().where(taking_back.takes_back_id == DecisionRow.id))
        .group_by(*groups)
    )
    titles = {}
    outcomes: defaultdict[tuple[str, str, str], Counter[str]] = defaultdict(Counter)
    for wiki, system, title, constraint_type, place, outcome, count in rows:
        titles[system] = title
        if place <= 1 or outcome == "accepted":
            for group in ("", constraint_type):
                outcomes[wiki, system, group][outcome if place <= 1 else "later_accepted"] += count
    return [
        _row(wiki, system, titles[system], constraint_type, counts)
        for (wiki, system, constraint_type), counts in sorted(outcomes.items())
    ]


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """At 95%. Written out, so that the server need not load statsmodels."""
    spread = _Z_95 * sqrt(successes * (trials - successes) / trials + _Z_95**2 / 4)
    centre, scale = successes + _Z_95**2 / 2, trials + _Z_95**2
    return max(0, (centre - spread) / scale), min(1, (centre + spread) / scale)


def _row(wiki: str, system: str, title: str, constraint_type: str, counts: Counter[str]) -> AgreementRow:
    judged = sum(counts[outcome] for outcome in _JUDGED)
    low, high = wilson_interval(counts["accepted"], judged) if judged else (None, None)
    return AgreementRow(
        wiki=wiki,
        system=system,
        title=title,
        constraint_type=constraint_type or None,
        judged=judged,
        **{outcome: counts[outcome] for outcome in (*_JUDGED, *_NOT_JUDGED)},
        acceptance=counts["accepted"] / judged if judged else None,
        acceptance_low=low,
        acceptance_high=high,
    )
