"""The kinds of job that `wikimend worker` runs."""

from wikimend.jobs.job import Handler
from wikimend.settings import Settings


def job_handlers(settings: Settings) -> dict[str, Handler]:
    return {}
