"""Takes a row of `jobs` from waiting to done or failed."""

from collections.abc import Callable, Collection
from typing import Any

from chtrumor_core.jobs.reporter import Reporter, explain
from chtrumor_core.store import Store, work
from chtrumor_core.store.work import Job, JobState


def run_next_job(
    store: Store, kinds: Collection[str], run: Callable[[Job], dict[str, Any] | None], reporter: Reporter
) -> bool:
    """`run` returns the job's result. False when no job waits."""
    with store.reading() as connection:
        job = work.next_job(connection, kinds)
    if job is None:
        return False
    move_job(store, job.id, JobState.RUNNING)
    try:
        result = run(job)
    except Exception as error:  # The worker outlives any one failure, and the pages show it.
        move_job(store, job.id, JobState.FAILED, error=explain(error))
    else:
        move_job(store, job.id, JobState.DONE, result)
    reporter.idle()
    return True


def move_job(
    store: Store, job_id: int, state: JobState, result: dict[str, Any] | None = None, error: str | None = None
) -> None:
    """Unless it has ended, or someone has cancelled it."""
    with store.writing() as connection:
        job = work.job_numbered(connection, job_id)
        if job and not job.finished:
            work.update_job(connection, job_id, state, result, error)
