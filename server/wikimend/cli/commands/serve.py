import click


@click.command("serve")
@click.option("--host", default="127.0.0.1", help="A loopback address. There is no sign-in yet.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 picks a free one.")
def command(host: str, port: int) -> None:
    """Run the app in which curators review violations."""
    from wikimend.progress import note
    from wikimend.settings import Settings
    from wikimend.web.server import serve

    serve(Settings(), host, port, on_ready=lambda url: note(f"wikimend is at {url} (Ctrl-C stops it)"))
