"""The worker process: `python -m chtrumor_core.worker.runner`. It stops when its standard input closes."""

import logging
import os
import signal
import sys
import threading
import time
import uuid
from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Protocol

from chtrumor_core.desk.background import WORKER_LEASE
from chtrumor_core.errors import ChtrumorError, WorkspaceError
from chtrumor_core.models.catalog.library import last_switch
from chtrumor_core.store import Store, work
from chtrumor_core.store.engine.watching import Watcher
from chtrumor_core.store.live import collectors
from chtrumor_core.worker.lifeline import when_input_closes
from chtrumor_core.worker.reporter import explain
from chtrumor_core.worker.supervisor import LEAVE_WHEN_IDLE, WARM_UP
from chtrumor_core.worker.tasks.alerting import Alerter
from chtrumor_core.worker.tasks.collecting import Collecting
from chtrumor_core.worker.tasks.comparing import Comparer
from chtrumor_core.worker.tasks.feeds import FeedReader
from chtrumor_core.worker.tasks.fetching import Fetcher
from chtrumor_core.worker.tasks.grouping import Grouper
from chtrumor_core.worker.tasks.importing import Importer
from chtrumor_core.worker.tasks.indexing import Indexer
from chtrumor_core.worker.tasks.matching import Matching
from chtrumor_core.worker.tasks.reading import Reader
from chtrumor_core.worker.tasks.scoring import Scorer
from chtrumor_core.worker.tasks.tips import TipReader
from chtrumor_core.worker.tasks.training import Trainer

# Each has a thread of its own, so that a long download or a long thread doesn't hold up scoring.
_TASKS = (
    Scorer,
    Reader,
    Grouper,
    Matching,
    Importer,
    Indexer,
    Fetcher,
    Collecting,
    Comparer,
    Trainer,
    TipReader,
    FeedReader,
    Alerter,
)
_LEASE_SECONDS, _RENEWAL_SECONDS = 15, 4
_WATCH_SECONDS = 0.15
# An idle task wakes at each change to the workspace, and otherwise after pauses that double between these.
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0
_SECONDS_AFTER_FAILURE = 5
IDLE_SECONDS_BEFORE_LEAVING = 300.0
# Scoring releases the interpreter's lock at every array operation, and waits this long to get it back.
_SWITCH_SECONDS = 0.0003

logger = logging.getLogger(__name__)


class Stepper(Protocol):
    def step(self) -> bool: ...


class Worker:
    """Works for as long as it holds the lease, so that of several servers on one database, one works."""

    def __init__(self, store: Store, *, warm_up: bool = False, leave_when_idle: bool = False) -> None:
        self.stop = threading.Event()
        self._store = store
        self._warm_up, self._leave_when_idle = warm_up, leave_when_idle
        self._holder = uuid.uuid4().hex
        self._leased = threading.Event()
        self._changed = {task: threading.Event() for task in _TASKS}
        self._stepping: set[object] = set()
        self._tasks: dict[object, Stepper] = {}
        self._starting = threading.Lock()
        self._worked_at = time.monotonic()
        self._watcher = Watcher(store.engine)
        self._version: Hashable = None

    def run(self) -> None:
        for task, changed in self._changed.items():
            threading.Thread(target=self._keep_working, args=(task, changed), daemon=True).start()
        renew_at = 0.0
        while not self.stop.is_set():
            try:
                self._wake_if_changed()
                if time.monotonic() >= renew_at:
                    self._renew_lease()
                    renew_at = time.monotonic() + (_RENEWAL_SECONDS if self._leased.is_set() else 1)
                    if self._should_leave():
                        break
            except WorkspaceError as error:
                logger.error("%s", error)
                self._leased.clear()
                self.stop.wait(1)
            self.stop.wait(_WATCH_SECONDS)
        with suppress(WorkspaceError), self._store.writing() as connection:
            work.release_lease(connection, WORKER_LEASE, self._holder)

    def _wake_if_changed(self) -> None:
        before, self._version = self._version, (self._watcher.version(), last_switch())
        if before != self._version:
            for changed in self._changed.values():
                changed.set()

    def _renew_lease(self) -> None:
        """Renews the lease, without letting that write wake the tasks."""
        with self._store.writing() as connection:
            switch = last_switch()
            self._wake_if_changed()
            is_held = work.hold_lease(connection, WORKER_LEASE, self._holder, _LEASE_SECONDS)
        self._version = self._watcher.version(), switch
        (self._leased.set if is_held else self._leased.clear)()

    def _should_leave(self) -> bool:
        """Returns whether to exit when idle, which is the only way to free all the models' memory."""
        is_idle = not self._stepping and time.monotonic() - self._worked_at > IDLE_SECONDS_BEFORE_LEAVING
        if not (self._leave_when_idle and is_idle and {"onnxruntime", "torch"} & sys.modules.keys()):
            return False
        with self._store.reading() as connection:
            return not collectors.started(connection)

    def _task_of(self, start: Callable[..., Stepper]) -> Stepper:
        with self._starting:
            if start not in self._tasks:
                self._tasks[start] = (
                    start(self._store, self._task_of) if start is TipReader else start(self._store)
                )
            return self._tasks[start]

    def _keep_working(self, start: Callable[..., Stepper], changed: threading.Event) -> None:
        pause = _SHORTEST_PAUSE
        while self._leased.wait() and not self.stop.is_set():
            changed.clear()
            self._stepping.add(start)
            try:
                task = self._task_of(start)
                has_worked = task.step()
                if self._warm_up and not has_worked and isinstance(task, Scorer):
                    self._warm_up = False
                    task.warm_up()
            except Exception as error:  # Not even the failure could be saved, as on a full disk.
                logger.error("%s", explain(error))
                time.sleep(_SECONDS_AFTER_FAILURE)
                has_worked = False
            if has_worked and start is not Alerter:  # Its rounds never end, and need no model.
                self._worked_at, pause = time.monotonic(), _SHORTEST_PAUSE
            else:
                self._stepping.discard(start)
                pause = _SHORTEST_PAUSE if changed.wait(pause) else min(2 * pause, _LONGEST_PAUSE)
            if not self._leased.is_set():
                self._tasks.pop(start, None)  # another worker may take over, and what it remembers goes stale


def main() -> None:
    try:
        worker = Worker(
            Store.open(), warm_up=WARM_UP in sys.argv, leave_when_idle=LEAVE_WHEN_IDLE in sys.argv
        )
    except ChtrumorError as error:
        sys.exit(f"error: {error}")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: worker.stop.set())
    when_input_closes(worker.stop.set)
    sys.setswitchinterval(_SWITCH_SECONDS)
    if hasattr(os, "nice"):
        os.nice(5)  # the pages come first
    worker.run()
    # Unfinished work is picked up again at the next start, and torch aborts if its threads are torn down.
    os._exit(0)


if __name__ == "__main__":
    main()
