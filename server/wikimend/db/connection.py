"""Connects to the database, and creates or upgrades its tables."""

import sqlite3
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from wikimend.errors import WikimendError
from wikimend.settings import Settings

_SQLITE_WAIT_SECONDS = 30


def open_database(settings: Settings) -> Engine:
    """An engine whose tables are up to date."""
    try:
        url = database_url(settings)
        engine = create_engine(url, **engine_options(url))
    except (ArgumentError, ImportError) as error:
        raise WikimendError(f"WIKIMEND_DATABASE_URL cannot be used: {error}") from error
    prepare_connections(engine)
    try:
        _migrate(engine)
    except DBAPIError as error:
        raise WikimendError(f"The database {url} cannot be opened: {error.orig}") from error
    except CommandError as error:
        raise WikimendError(f"The database {url} is from another version of wikimend: {error}") from error
    return engine


def database_url(settings: Settings) -> URL:
    if settings.database_url is not None:
        url = make_url(settings.database_url.get_secret_value())
        # One dialect serves both names, and the tables' options are given for `mysql`.
        return url.set(drivername=url.drivername.replace("mariadb", "mysql", 1))
    settings.home.mkdir(parents=True, exist_ok=True)
    return URL.create("sqlite", database=str(settings.home.resolve() / "wikimend.sqlite"))


def engine_options(url: URL) -> dict[str, Any]:
    if url.get_backend_name() == "sqlite":
        return {"connect_args": {"timeout": _SQLITE_WAIT_SECONDS}}
    # Whoever has waited for a lock must see what its last holder wrote.
    return {"isolation_level": "READ COMMITTED", "pool_pre_ping": True}


def prepare_connections(engine: Engine) -> None:
    if engine.dialect.name == "sqlite":
        event.listen(engine, "connect", _prepare_sqlite)


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")


def _migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", "wikimend_migrations:.")
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            # The driver would commit each table on its own, and two starting processes would race.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
