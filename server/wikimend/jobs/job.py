"""A running job, as its handler sees it."""

import time
from collections.abc import Callable
from typing import Any, TypeAlias

from sqlalchemy import Engine, update

from wikimend.db.schema import JobRow
from wikimend.errors import WikimendError

_REPORT_EVERY_SECONDS = 1


class LeaseLostError(WikimendError):
    """Another process has taken the job over. Handlers let this pass."""


class Job:
    """Work after the last checkpoint is done again when a job resumes, so it must be safe to repeat."""

    def __init__(self, engine: Engine, row: JobRow, lease_seconds: float) -> None:
        self.engine = engine
        self.id = row.id
        self.kind = row.kind
        self.parameters = row.parameters
        self.checkpoint = row.checkpoint  # Empty on the first run.
        self.lease_seconds = lease_seconds
        self._lease_token = row.lease_token
        self._progress: dict[str, Any] = {}
        self._reported_at = 0.0

    def report(self, done: float, total: float | None = None, message: str = "") -> None:
        """Cheap enough to call often: it is written about once a second."""
        self._progress = {"done": done, "total": total, "message": message}
        if time.monotonic() - self._reported_at >= _REPORT_EVERY_SECONDS:
            self._reported_at = time.monotonic()
            self.renew_lease()

    def save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        self._write(checkpoint=checkpoint, attempts=1)
        self.checkpoint = checkpoint

    def renew_lease(self) -> None:
        self._write(lease_expires_at=time.time() + self.lease_seconds)

    def release(self, state: str, **columns: Any) -> None:
        self._write(state=state, lease_token=None, lease_expires_at=None, **columns)

    def _write(self, **columns: Any) -> None:
        held = update(JobRow).where(JobRow.id == self.id, JobRow.lease_token == self._lease_token)
        with self.engine.begin() as connection:
            if not connection.execute(held.values(self._progress | columns)).rowcount:
                raise LeaseLostError(f"Another process has taken over job {self.id}, and goes on with it.")


Handler: TypeAlias = Callable[[Job], None]
