"""`wikimend download`."""

from pathlib import Path

import click


@click.command("download")
@click.argument("edition", type=click.Choice(["sample", "full"], case_sensitive=False))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="The DATA folder to fill. By default data/EDITION in wikimend's home folder.",
)
@click.option(
    "--url", help="A mirror: the folder that holds the sample, or the Figshare file list of the full set."
)
def command(edition: str, out: Path | None, url: str | None) -> None:
    """Fetch the paper's past repairs, and print their folder. Run it again to resume."""
    from wikimend.repairs.paper.download import download
    from wikimend.settings import Settings

    data = out or Settings().home / "data" / edition
    download(edition, data, url)
    click.echo(data)
