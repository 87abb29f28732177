"""The worker process: `python -m chtrumor_core.jobs.worker`. It stops when its standard input closes."""

import logging
import os
import signal
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from chtrumor_core.desk.background import WORKER_LEASE
from chtrumor_core.errors import ChtrumorError, WorkspaceError
from chtrumor_core.jobs.collecting import Collecting
from chtrumor_core.jobs.comparing import Comparer
from chtrumor_core.jobs.fetching import Fetcher
from chtrumor_core.jobs.grouping import Grouper
from chtrumor_core.jobs.importing import Importer
from chtrumor_core.jobs.indexing import Indexer
from chtrumor_core.jobs.matching import Matching
from chtrumor_core.jobs.predicting import ReadyPredictor
from chtrumor_core.jobs.reporter import explain
from chtrumor_core.jobs.training import Trainer
from chtrumor_core.store import Store, work

_DUTIES = (ReadyPredictor, Grouper, Matching, Importer, Indexer, Fetcher, Collecting, Comparer, Trainer)
_LEASE_SECONDS = 15
_RENEWAL_SECONDS = 3
_IDLE_SECONDS = 0.25
_SECONDS_AFTER_FAILURE = 5
# Scoring gives up the interpreter at every array operation, and waits this long for an import to return it.
_SWITCH_SECONDS = 0.0003

logger = logging.getLogger(__name__)


class Stepper(Protocol):
    def step(self) -> bool: ...


def run(store: Store, stop: threading.Event) -> None:
    """Works for as long as it holds the lease. Of several servers on one database, one works."""
    holder = uuid.uuid4().hex
    leased = threading.Event()
    # A thread for each, so that a long download doesn't hold up scoring.
    for duty in _DUTIES:
        threading.Thread(target=_keep_working, args=(duty, store, leased, stop), daemon=True).start()
    while not stop.is_set():
        try:
            with store.writing() as connection:
                held = work.hold_lease(connection, WORKER_LEASE, holder, _LEASE_SECONDS)
        except WorkspaceError as error:
            logger.error("%s", error)
            held = False
        (leased.set if held else leased.clear)()
        stop.wait(_RENEWAL_SECONDS if held else 1)
    with suppress(WorkspaceError), store.writing() as connection:
        work.release_lease(connection, WORKER_LEASE, holder)


def _keep_working(
    duty: Callable[[Store], Stepper], store: Store, leased: threading.Event, stop: threading.Event
) -> None:
    stepper = None
    while leased.wait() and not stop.is_set():
        try:
            stepper = stepper or duty(store)
            if not stepper.step():
                time.sleep(_IDLE_SECONDS)
        except Exception as error:  # Not even a failure could be saved, as on a full disk.
            logger.error("%s", explain(error))
            time.sleep(_SECONDS_AFTER_FAILURE)
        if not leased.is_set():
            stepper = None  # another worker may take over, and what this one remembers goes stale


def main() -> None:
    stop = threading.Event()

    def stop_with_the_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        stop.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    threading.Thread(target=stop_with_the_server, daemon=True).start()
    sys.setswitchinterval(_SWITCH_SECONDS)
    if hasattr(os, "nice"):
        os.nice(5)  # the pages come first
    try:
        run(Store.open(), stop)
    except ChtrumorError as error:
        sys.exit(f"error: {error}")
    # Whatever was under way is picked up again next time, and torch aborts if its threads are torn down.
    os._exit(0)


if __name__ == "__main__":
    main()
