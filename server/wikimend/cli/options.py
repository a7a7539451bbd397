"""Arguments that several commands share."""

from pathlib import Path

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

data_argument = click.argument("data", type=_FOLDER)
split_option = click.option(
    "--split",
    type=click.Choice(["train", "dev", "test"], case_sensitive=False),
    required=True,
    help="Which of DATA's files to read.",
)
model_option = click.option(
    "--model", "model_folder", type=_FOLDER, required=True, help="A folder written by `wikimend train`."
)
