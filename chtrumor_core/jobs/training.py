"""Runs each training job in a process of its own, which can be stopped at once and gives its memory back."""

import signal
import subprocess
import sys
from contextlib import suppress

from chtrumor_core.desk.background import Duty, find_job
from chtrumor_core.desk.models import current_training
from chtrumor_core.jobs.reporter import Reporter
from chtrumor_core.jobs.running import move_job
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job, JobState

SECONDS_TO_TIDY_UP = 3
_SECONDS_BETWEEN_LOOKS = 0.3


class Trainer:
    def __init__(self, store: Store) -> None:
        self._store = store

    def step(self) -> bool:
        """Runs the next job. False when there is none."""
        job = current_training(self._store)
        if job is None:
            return False
        reporter = Reporter(self._store, Duty.TRAINING)
        reporter.progress("Starting", 0, None)
        move_job(self._store, job.id, JobState.RUNNING)
        try:
            cause = _why_it_ended(self._run(job))
        except OSError as error:
            cause = f"Training could not start: {error.strerror}. Close other programs and try again."
        # The process records its own outcome, unless it had no chance to.
        move_job(self._store, job.id, JobState.FAILED, error=cause)
        reporter.idle()
        return True

    def _run(self, job: Job) -> int:
        command = [sys.executable, "-P", "-m", "chtrumor_core.jobs.trainee", str(job.id)]
        # The pipe closes however the worker ends, and that stops the process. Its own session keeps Ctrl+C
        # from it, so that stopping the server is never recorded as the job's failure.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
            assert process.stdin
            try:
                while _is_running(process, _SECONDS_BETWEEN_LOOKS):
                    current = find_job(self._store, job.id)
                    if current is None or current.finished:
                        break
            finally:
                process.stdin.close()
                if _is_running(process, SECONDS_TO_TIDY_UP):
                    process.kill()
        return process.returncode


def _is_running(process: subprocess.Popen[bytes], after_seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(after_seconds)
    return process.returncode is None


def _why_it_ended(status: int) -> str:
    if hasattr(signal, "SIGKILL") and status == -signal.SIGKILL:
        return "The system ended the training, most likely for lack of memory. Free some and try again."
    return f"Training ended unexpectedly (status {status}). Try again, or report it with the server's log."
