"""The base classes of the worker's tasks. They own progress, priority, failures, retries and cancellation."""

import time
from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import Any, ClassVar

from chtrumor_core.desk.background import Duty, find_job
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.predictions import backlog
from chtrumor_core.store.work import Job, JobState
from chtrumor_core.worker.reporter import Reporter, explain

# While someone waits for scores or for a thread, a background task first pauses for this long.
HEAD_START_SECONDS = 3.0
# After that, it pauses this many times as long as it has worked.
PAUSE_PER_SECOND_WORKED = 4.0


class Task(ABC):
    duty: ClassVar[Duty]
    failure: ClassVar[str] = ""  # the pages show this before the cause of a failure

    def __init__(self, store: Store) -> None:
        self.store = store
        self.reporter = Reporter(store, self.duty)
        self._paused_until: float | None = None

    @abstractmethod
    def pending(self, connection: Connection) -> bool:
        """Whether there is work. It must be cheap, since it is asked after every change to the database."""

    @abstractmethod
    def run_batch(self) -> None:
        """Does about a second of the work, or one whole job."""

    def is_background(self, connection: Connection) -> bool:
        """Whether its next batch can wait while someone waits for scores or for a thread."""
        return False

    def step(self) -> bool:
        """Runs a batch if one is due, and returns whether it did. A failure is retried after a minute."""
        if self.is_waiting_to_retry():
            return False
        try:
            with self.store.reading() as connection:
                is_pending = self.pending(connection)
                may_wait = (is_pending or self._paused_until is not None) and self.is_background(connection)
                gives_way = may_wait and _is_someone_waiting(connection)
            started = time.monotonic()
            if not gives_way:
                self._paused_until = None
            elif self._paused_until is None:
                self._paused_until = started + HEAD_START_SECONDS
            if not is_pending or started < (self._paused_until or 0):
                self.report_idle()
                return False
            self.run_batch()
        except Exception as error:  # The worker outlives any one failure, and the pages show it.
            self.reporter.failed(f"{self.failure} {explain(error)}".lstrip())
            return False
        if gives_way:
            self._paused_until = started + (1 + PAUSE_PER_SECOND_WORKED) * (time.monotonic() - started)
        return True

    def is_waiting_to_retry(self) -> bool:
        return self.reporter.is_waiting_to_retry()

    def report_idle(self) -> None:
        self.reporter.idle()


def _is_someone_waiting(connection: Connection) -> bool:
    """Returns whether posts or an opened thread are waiting for a task that has not failed."""
    return (
        backlog.has_flagged_posts(connection) and not work.activity_of(connection, Duty.SCORING).error
    ) or (backlog.has_wanted_thread(connection) and not work.activity_of(connection, Duty.READING).error)


class JobCancelledError(Exception):
    pass


class JobTask(Task):
    """Runs the jobs of some kinds, oldest first. A job that fails is not retried: its page says why."""

    kinds: ClassVar[Collection[str]]

    @abstractmethod
    def run(self, job: Job) -> dict[str, Any] | None:
        """Returns the job's result."""

    def pending(self, connection: Connection) -> bool:
        return work.next_job(connection, self.kinds) is not None

    def run_batch(self) -> None:
        with self.store.reading() as connection:
            job = work.next_job(connection, self.kinds)
        if job is None:
            return
        move_job(self.store, job.id, JobState.RUNNING)
        try:
            result = self.run(job)
        except JobCancelledError:
            pass
        except Exception as error:
            move_job(self.store, job.id, JobState.FAILED, error=explain(error))
        else:
            move_job(self.store, job.id, JobState.DONE, result)
        self.clean_up(job)
        self.reporter.idle()

    def clean_up(self, job: Job) -> None:
        """Runs once the job's outcome is saved."""

    def stop_if_ended(self, job: Job) -> None:
        current = find_job(self.store, job.id)
        if current is None or current.finished:
            raise JobCancelledError


def move_job(
    store: Store, job_id: int, state: JobState, result: dict[str, Any] | None = None, error: str | None = None
) -> None:
    """Changes the job's state, unless it has ended or someone has cancelled it."""
    with store.writing() as connection:
        job = work.job_numbered(connection, job_id)
        if job and not job.finished:
            work.update_job(connection, job_id, state, result, error)
