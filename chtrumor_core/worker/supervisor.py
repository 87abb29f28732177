"""Keeps a worker process running beside the server."""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

WARM_UP, LEAVE_WHEN_IDLE = "--warm-up", "--leave-when-idle"
_SECONDS_BEFORE_RESTART = 3
_started = threading.Lock()


def ensure_worker() -> None:
    """Starts the worker, once for this process, and again whenever it dies."""
    if _started.acquire(blocking=False):
        threading.Thread(target=_supervise, daemon=True).start()


def _supervise() -> None:
    """The first worker loads the ranker ahead of any work. One that follows an idle worker does not."""
    flags = [WARM_UP, LEAVE_WHEN_IDLE]
    while True:
        with running_worker(*flags) as worker:
            worker.wait()
        flags = [LEAVE_WHEN_IDLE]
        time.sleep(_SECONDS_BEFORE_RESTART if worker.returncode else 0.5)


@contextmanager
def running_worker(*flags: str) -> Iterator[subprocess.Popen[bytes]]:
    # -P keeps the current folder off the import path.
    command = [sys.executable, "-P", "-m", "chtrumor_core.worker.runner", *flags]
    # The pipe closes however this process ends, and that stops the worker.
    with subprocess.Popen(command, stdin=subprocess.PIPE) as worker:
        yield worker
