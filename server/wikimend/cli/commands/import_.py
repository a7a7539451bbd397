from pathlib import Path

import click

from wikimend.cli.options import data_argument, model_option, split_option


@click.command("import")
@data_argument
@split_option
@model_option
@click.option(
    "--labels",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A table with the columns id and label_en, for the entities that the cases only mention.",
)
def command(data: Path, split: str, model_folder: Path, labels: Path | None) -> None:
    """Put recorded past cases in the queue, with the model's suggestions.

    Importing again updates them in place and keeps all decisions.
    """
    from wikimend.curation.intake import Intake
    from wikimend.curation.label_files import read_labels
    from wikimend.curation.wikis import RECORDED
    from wikimend.db.connection import open_database
    from wikimend.progress import note
    from wikimend.repairs.paper.folder import Split
    from wikimend.settings import Settings
    from wikimend.suggesters.model import Model

    rows, model = Split(data, split), Model(model_folder)
    if labels:
        next(read_labels(labels), None)  # The wrong file is refused before the long part.
    intake = Intake(open_database(Settings()), RECORDED, model)
    intake.add_recorded(row.past for row in rows)
    if labels:
        intake.add_labels(label for label in read_labels(labels) if label.entity_id in intake.mentioned)
    note(
        f"Cases queued: {intake.totals.new:,} new, {intake.totals.known:,} already there. "
        "Review them with `wikimend serve`."
    )
