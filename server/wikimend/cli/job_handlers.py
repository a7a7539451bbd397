"""The kinds of job that `wikimend worker` runs."""

from functools import partial

from wikimend.jobs.job import Handler
from wikimend.scanning import scan_job
from wikimend.settings import Settings


def job_handlers(settings: Settings) -> dict[str, Handler]:
    return {scan_job.KIND: partial(scan_job.run_scan, settings=settings)}
