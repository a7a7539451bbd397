"""A report as tables of text, which the terminal and the HTML page both show."""

from dataclasses import dataclass

from wikimend_training.evaluation.report import Report, Scores, SystemReport

_NONE = "–"


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    columns: list[str]
    sections: dict[str, list[list[str]]]  # By heading, which may be empty. A row is a name, then numbers.


def headline(report: Report) -> str:
    text = (
        f"Model {report.model_version}, trained on {report.training_rows:,} rows and scored on "
        f"{report.rows:,} {report.split} rows from {report.incidents:,} incidents."
    )
    if report.malformed_rows:
        text += f" Malformed rows left out: {report.malformed_rows:,}."
    if report.trained_on_split:
        text += f" The model learned from {report.split}, so these scores say nothing about new cases."
    return text


def tables(report: Report) -> list[Table]:
    systems = list(report.systems.values())
    result = [_by_type(systems), _generalisation(systems), _trust(systems, report)]
    return [*result, _retrained(report)] if report.learning_curve else result


def _by_type(systems: list[SystemReport]) -> Table:
    groups = {family: [system.types[family] for system in systems] for family in systems[0].types}
    groups["Total"] = [system.total for system in systems]
    sections = {
        name: [
            [system.title, _number(part.micro.f), _interval(part), *_cells(part)]
            for system, part in zip(systems, parts, strict=True)
        ]
        for name, parts in groups.items()
    }
    return Table(
        "Precision, recall and F by constraint type",
        "Micro pools the rows; macro averages over constraints. The interval of micro F resamples incidents.",
        ["System", "Micro F", "95% interval", "Micro P", "Micro R", "Macro F", "Macro P", "Macro R"],
        sections,
    )


def _generalisation(systems: list[SystemReport]) -> Table:
    def parts(system: SystemReport) -> list[Scores | None]:
        return [
            system.total,
            system.unseen_revisions,
            system.unseen_incidents,
            system.older_half,
            system.newer_half,
        ]

    rows = [
        [system.title, *(_number(part.micro.f if part else None) for part in parts(system))]
        for system in systems
    ]
    sizes = ["Rows", *(f"{part.rows if part else 0:,}" for part in parts(systems[0]))]
    return Table(
        "Micro F on parts of the rows",
        "Unseen: no training row has the same revision, or the same incident. Halves are by revision.",
        ["System", "All", "Unseen revisions", "Unseen incidents", "Older half", "Newer half"],
        {"": [*rows, sizes]},
    )


def _trust(systems: list[SystemReport], report: Report) -> Table:
    rows = [
        [
            system.title,
            _percent(system.top_3_accuracy),
            _percent(system.coverage_at_95_precision),
            _percent(system.coverage_at_90_confidence),
            _percent(system.precision_at_90_confidence),
            _number(system.calibration_error),
            _percent(system.share_only_deleting),
        ]
        for system in systems
    ]
    return Table(
        "Can the confidence be believed?",
        f"Of the editors' own repairs, {_percent(report.editors_share_only_deleting)} only delete.",
        [
            "System",
            "Right in top 3",
            "Answered at 95% precision",
            "Rated 0.9 or more",
            "Right of those",
            "Calib. error",
            "Only delete",
        ],
        {"": rows},
    )


def _retrained(report: Report) -> Table:
    runs = {f"{run.training_rows:,} rows": run for run in report.learning_curve}
    caption = "Each column adds whole incidents to the training rows."
    if split := report.time_split:
        runs["Split by time"] = split
        caption += (
            f" The split by time learns from the {split.training_rows:,} rows before revision "
            f"{split.first_scored_revision_id} and is scored on the {split.scored_rows:,} from there on."
        )
    rows = [
        [system.title, *(_number(run.micro_f[name]) for run in runs.values())]
        for name, system in report.systems.items()
    ]
    return Table("Micro F when trained again", caption, ["System", *runs], {"": rows})


def _cells(scores: Scores) -> list[str]:
    micro, macro = scores.micro, scores.macro
    return list(map(_number, [micro.precision, micro.recall, macro.f, macro.precision, macro.recall]))


def _interval(scores: Scores) -> str:
    return "–".join(f"{bound:.2f}" for bound in scores.micro_f_interval)


def _number(value: float | None) -> str:
    return _NONE if value is None else f"{value:.3f}"


def _percent(share: float | None) -> str:
    return _NONE if share is None else f"{share:.1%}"
