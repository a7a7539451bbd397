from pathlib import Path

import click


@click.command("serve")
@click.option("--host", default="127.0.0.1", help="Any but a loopback address needs sign-in set up.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    envvar="WIKIMEND_MODEL",
    help="A folder written by `wikimend train`, with which the gadget checks items on demand.",
)
def command(host: str, port: int, model: Path | None) -> None:
    """Run the app in which curators review violations."""
    from wikimend.progress import note
    from wikimend.settings import Settings
    from wikimend.web.server import serve

    settings = Settings(model=model)
    serve(settings, host, port, on_ready=lambda url: note(f"wikimend is at {url} (Ctrl-C stops it)"))
