"""Manages roles for whoever runs the server, and so needs no role."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from wikimend.accounts.users import ROLES, Role, User, all_users, set_roles, user_named
from wikimend.db.connection import open_database
from wikimend.errors import WikimendError
from wikimend.settings import Settings


def roles_by_name(settings: Settings) -> list[tuple[str, tuple[Role, ...]]]:
    with _opened(settings) as session:
        return [(user.name, user.roles) for user in all_users(session, settings)]


def change_role(settings: Settings, name: str, role: str, is_held: bool) -> User:
    with _opened(settings) as session:
        user = user_named(session, settings, name)
        roles = [each for each in ROLES if (is_held if each == role else each in user.roles)]
        return set_roles(session, user.id, roles)


@contextmanager
def _opened(settings: Settings) -> Iterator[Session]:
    if not settings.sign_in.uses_oauth:
        raise WikimendError(
            "Sign-in is not set up, so one local person holds every role. "
            "Run this with the same WIKIMEND_ settings as the server."
        )
    engine = open_database(settings)
    with Session(engine) as session:
        yield session
    engine.dispose()
