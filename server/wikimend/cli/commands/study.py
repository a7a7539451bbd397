from typing import BinaryIO

import click


@click.group("study")
def command() -> None:
    """Work with curators' decisions."""


@command.command()
@click.option(
    "--table",
    type=click.Choice(["decisions", "agreement"], case_sensitive=False),
    default="decisions",
    help="A row per decision, or per system and constraint type.",
)
@click.option(
    "--out", type=click.File("wb", atomic=True), default="-", help="A file, or - for standard output."
)
def export(table: str, out: BinaryIO) -> None:
    """Write the decisions, or their statistics, as CSV."""
    from sqlalchemy.orm import Session

    from wikimend.db.connection import open_database
    from wikimend.settings import Settings
    from wikimend.study.export import agreement_csv, decisions_csv

    with Session(open_database(Settings())) as session:
        chunks = decisions_csv(session) if table == "decisions" else agreement_csv(session)
        out.writelines(chunk.encode() for chunk in chunks)
