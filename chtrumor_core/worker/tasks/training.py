"""Runs each training job in a process of its own, which can be stopped at once and gives its memory back."""

import signal
import subprocess
import sys
from contextlib import suppress

from chtrumor_core.desk.background import TRAINING_JOBS, Duty
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.store.work import Job
from chtrumor_core.worker.task import JobTask

SECONDS_TO_TIDY_UP = 3
_SECONDS_BETWEEN_LOOKS = 0.3


class Trainer(JobTask):
    duty, kinds = Duty.TRAINING, TRAINING_JOBS

    def run(self, job: Job) -> None:
        """Runs the training process, which saves its own outcome. The error raised here covers a crash."""
        self.reporter.progress("Starting", 0, None)
        try:
            cause = _why_it_ended(self._run(job))
        except OSError as error:
            cause = f"Training could not start: {error.strerror}. Close other programs and try again."
        raise ChtrumorError(cause)

    def _run(self, job: Job) -> int:
        command = [sys.executable, "-P", "-m", "chtrumor_core.worker.trainee", str(job.id)]
        # The pipe closes however the worker ends, and that stops the process. Its own session keeps Ctrl+C
        # from it, so that stopping the server is never recorded as the job's failure.
        with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True) as process:
            assert process.stdin
            try:
                while _is_running(process, _SECONDS_BETWEEN_LOOKS):
                    self.stop_if_ended(job)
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
