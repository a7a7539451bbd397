from typing import IO

import click


@click.command("quickstatements")
@click.option(
    "--out",
    type=click.File("w", encoding="utf-8", lazy=True, atomic=True),
    default="-",
    help="A file for the commands.  [default: standard output]",
)
@click.option("--curator", metavar="NAME", help="Only this person's repairs.")
def command(out: IO[str], curator: str | None) -> None:
    """Write accepted repairs that are not saved as QuickStatements commands.

    Each is first checked against the wiki. Those that QuickStatements cannot express are listed.
    """
    from sqlalchemy.orm import Session

    from wikimend.accounts.users import user_named
    from wikimend.db.connection import open_database
    from wikimend.editing.quickstatements import export
    from wikimend.editing.wikis import Editing
    from wikimend.progress import note
    from wikimend.settings import Settings

    settings = Settings()
    engine = open_database(settings)
    with Session(engine) as session:
        user_id = user_named(session, settings, curator).id if curator else None
        result = export(session, Editing(engine, settings), user_id)
    out.write(result.commands)
    for each in result.left_out:
        note(f"Left out: case {each.violation_id} ({each.repair}). {each.why}")
    note(
        f"Repairs exported: {result.repairs:,}. Left out: {len(result.left_out):,}. "
        f"No longer needed: {result.already_fixed:,}."
    )
