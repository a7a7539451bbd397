import click

_name = click.argument("name")
_role = click.argument("role", type=click.Choice(["curator", "researcher", "admin"], case_sensitive=False))


@click.group("roles")
def command() -> None:
    """Say who is a curator, a researcher or an admin."""


@command.command("list")
def list_roles() -> None:
    """Print everybody who has signed in, a tab, and their roles."""
    from wikimend.accounts.roles import roles_by_name
    from wikimend.settings import Settings

    for name, roles in roles_by_name(Settings()):
        click.echo(f"{name}\t{','.join(roles)}")


@command.command()
@_name
@_role
def grant(name: str, role: str) -> None:
    """Give a role to NAME, who must have signed in once."""
    _change(name, role, is_held=True)


@command.command()
@_name
@_role
def revoke(name: str, role: str) -> None:
    """Take a role from NAME."""
    _change(name, role, is_held=False)


def _change(name: str, role: str, is_held: bool) -> None:
    from wikimend.accounts.roles import change_role
    from wikimend.progress import note
    from wikimend.settings import Settings

    user = change_role(Settings(), name, role, is_held)
    note(f"Roles of {user.name}: {', '.join(user.roles) or 'none'}.")
