"""The `wikimend` command: finds its subcommands and turns expected failures into messages."""

import pkgutil
import signal
from importlib import import_module
from importlib.metadata import entry_points

import click

from wikimend.cli import commands
from wikimend.errors import WikimendError


def _own_modules() -> dict[str, str]:
    # A trailing underscore lets a module be named after a keyword, such as `import`.
    return {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted({*_own_modules(), *entry_points(group="wikimend.commands").names})

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        command: click.Command | None = None
        if module := _own_modules().get(cmd_name):
            command = import_module(f"{commands.__name__}.{module}").command
        elif plugged := entry_points(group="wikimend.commands", name=cmd_name):
            command = plugged[cmd_name].load()
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when a reader such as `head` closes the pipe.
        except (WikimendError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="wikimend")
def main() -> None:
    """Find Wikidata's constraint violations, learn how people fix them, and offer the fix."""
    # Being told to stop then cleans up just as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
