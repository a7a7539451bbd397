"""The figures of an evaluation. `wikimend evaluate --json` prints exactly these structures."""

import numpy as np
from msgspec import Struct

from wikimend.repairs.case import PAPER_TYPES
from wikimend.repairs.incidents import find_incidents
from wikimend.repairs.paper.folder import Split
from wikimend.suggesters.model import INCIDENT_KEYS_FILE, Model
from wikimend_training.evaluation import scores
from wikimend_training.evaluation.answers import Answers, Exam, examine
from wikimend_training.evaluation.scores import Mask, ReliabilityBin, Score

_CURVE_POINTS = 100


class Scores(Struct, frozen=True):
    rows: int
    answered: int
    right: int
    micro: Score
    macro: Score
    micro_f_interval: tuple[float, float]


class SystemReport(Struct, frozen=True):
    title: str
    total: Scores
    types: dict[str, Scores]
    # Each of these is None where no row qualifies.
    unseen_revisions: Scores | None
    unseen_incidents: Scores | None
    older_half: Scores | None
    newer_half: Scores | None
    top_3_accuracy: float
    share_only_deleting: float | None
    coverage_at_95_precision: float  # Read off these rows' own curve: a description, not a threshold to use.
    coverage_at_90_confidence: float
    precision_at_90_confidence: float | None
    calibration_error: float | None
    reliability: list[ReliabilityBin]
    precision_by_coverage: list[tuple[float, float]]


class Retrained(Struct, frozen=True):
    """Micro F by system, after training again on part of the training rows."""

    training_rows: int
    scored_rows: int
    micro_f: dict[str, float]


class TimeSplit(Retrained, frozen=True):
    first_scored_revision_id: int


class Report(Struct):
    model_version: str
    split: str
    trained_on_split: bool
    training_rows: int
    rows: int
    malformed_rows: int
    incidents: int
    editors_share_only_deleting: float
    systems: dict[str, SystemReport]
    time_split: TimeSplit | None = None
    learning_curve: list[Retrained] = []


def evaluate(model: Model, split: Split, systems: list[str]) -> Report:
    exam = examine({name: model.suggester(name) for name in systems}, (row.past for row in split))
    grader = _Grader(exam, np.load(model.verified(INCIDENT_KEYS_FILE)))
    return Report(
        model_version=model.card.version,
        split=split.name,
        trained_on_split=split.name in model.card.splits,
        training_rows=model.card.training_rows,
        rows=len(exam.families),
        malformed_rows=split.malformed_rows,
        incidents=len(np.unique(grader.incidents)),
        editors_share_only_deleting=float(exam.only_deletes.mean()),
        systems={name: grader.grade(model.card.systems[name].title, exam.answers[name]) for name in systems},
    )


class _Grader:
    def __init__(self, exam: Exam, training_keys: np.ndarray) -> None:
        self._exam = exam
        # An incident can span both sets, so they are linked together.
        incidents = find_incidents(np.concatenate([training_keys, exam.incident_keys]))
        seen_incidents, self.incidents = np.split(incidents, [len(training_keys)])
        revisions = exam.incident_keys[:, 0]
        self._unseen_revisions = ~np.isin(revisions, training_keys[:, 0])
        self._unseen_incidents = ~np.isin(self.incidents, seen_incidents)
        self._newer = revisions > np.median(revisions)
        present = dict.fromkeys(np.unique(exam.families).tolist())
        self._families = [family for family in dict.fromkeys([*PAPER_TYPES, *present]) if family in present]

    def grade(self, title: str, answers: Answers) -> SystemReport:
        def part(rows: Mask) -> Scores | None:
            return self._scores(answers, rows) if rows.any() else None

        coverage, precision = scores.precision_by_coverage(answers.confidences, answers.right)
        points = np.unique(
            np.searchsorted(coverage, np.linspace(0, 1, _CURVE_POINTS + 1)).clip(max=len(coverage) - 1)
        )
        confident = answers.confidences >= 0.9
        bins = scores.reliability(answers.confidences, answers.right)
        return SystemReport(
            title=title,
            total=self._scores(answers, np.ones(len(answers.right), bool)),
            types={family: self._scores(answers, self._exam.families == family) for family in self._families},
            unseen_revisions=part(self._unseen_revisions),
            unseen_incidents=part(self._unseen_incidents),
            older_half=part(~self._newer),
            newer_half=part(self._newer),
            top_3_accuracy=float(answers.right_in_top_3.mean()),
            share_only_deleting=_share(answers.only_deletes[answers.answered]),
            coverage_at_95_precision=float(coverage[precision >= 0.95].max(initial=0)),
            coverage_at_90_confidence=float(confident.mean()),
            precision_at_90_confidence=_share(answers.right[confident]),
            calibration_error=scores.calibration_error(bins),
            reliability=bins,
            precision_by_coverage=[(float(coverage[at]), float(precision[at])) for at in points if at >= 0],
        )

    def _scores(self, answers: Answers, rows: Mask) -> Scores:
        answered, right = answers.answered[rows], answers.right[rows]
        return Scores(
            rows=len(right),
            answered=int(answered.sum()),
            right=int(right.sum()),
            micro=scores.micro(answered, right),
            macro=scores.macro(answered, right, self._exam.constraints[rows]),
            micro_f_interval=scores.micro_f_interval(answered, right, self.incidents[rows]),
        )


def _share(flags: Mask) -> float | None:
    return float(flags.mean()) if len(flags) else None
