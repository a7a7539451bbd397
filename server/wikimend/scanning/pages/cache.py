"""Remembers the facts of pages between scans. Neither bodies nor failed visits are kept."""

import hashlib
import sqlite3
import threading
import time
from pathlib import Path

import msgspec

from wikimend.repairs.case import Case, Page
from wikimend.repairs.terms import Term

_SCHEMA = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS page (key BLOB PRIMARY KEY, fetched_at REAL NOT NULL, facts BLOB NOT NULL);
    CREATE INDEX IF NOT EXISTS page_age ON page (fetched_at);
"""


def page_key(case: Case, value: Term, address: str) -> bytes:
    """A page's facts depend on the labels that were looked for on it."""
    subjects = [subject for subject, _, linked in case.triples if linked == value]
    labels = {subject: case.entities[subject].labels for subject in subjects if subject in case.entities}
    return hashlib.sha256(msgspec.json.encode((address, labels), order="sorted")).digest()


class PageCache:
    """Safe to share between threads."""

    def __init__(self, path: Path, days: float) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._seconds = days * 24 * 3600
        self._turn = threading.Lock()
        self._database = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        self._database.executescript(_SCHEMA)
        self._database.execute("DELETE FROM page WHERE fetched_at <= ?", [time.time() - self._seconds])

    def get(self, key: bytes) -> Page | None:
        with self._turn:
            row = self._database.execute(
                "SELECT facts FROM page WHERE key = ? AND fetched_at > ?", [key, time.time() - self._seconds]
            ).fetchone()
        return msgspec.json.decode(row[0], type=Page) if row else None

    def put(self, key: bytes, page: Page) -> None:
        with self._turn:
            self._database.execute(
                "REPLACE INTO page VALUES (?, ?, ?)", [key, time.time(), msgspec.json.encode(page)]
            )

    def close(self) -> None:
        with self._turn:
            self._database.close()
