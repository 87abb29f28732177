"""Runs the collectors that are started, each in a thread and under a lease of its own."""

import logging
import threading
import time
import uuid
from contextlib import closing, suppress
from dataclasses import replace
from datetime import UTC, datetime

from chtrumor_core.desk.live.collecting import SourceKind, is_spent, traits
from chtrumor_core.desk.live.receiving import save_batch
from chtrumor_core.errors import WorkspaceError
from chtrumor_core.live.batches import Batch, Source
from chtrumor_core.live.faults import Backoff, PassingError, retry_notice
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.live import collectors, replays
from chtrumor_core.store.live.collectors import Collector, CollectorState
from chtrumor_core.worker.reporter import explain
from chtrumor_core.worker.tasks.sources import open_source

_LEASE_SECONDS = 12
_RENEWAL_SECONDS = 3
_WATCH_SECONDS = 0.25
_REST_SECONDS = 60

logger = logging.getLogger(__name__)


class Collecting:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._runs: dict[int, _Run] = {}

    def step(self) -> bool:
        """Starts a thread for each started collector that no process is running. Always returns False."""
        self._runs = {number: run for number, run in self._runs.items() if run.is_alive()}
        with self._store.reading() as connection:
            started = [one for one in collectors.started(connection) if one.id not in self._runs]
            unattended = [one for one in started if not work.is_leased(connection, one.lease)]
        for collector in unattended:
            self._runs[collector.id] = _Run(self._store, collector)
            self._runs[collector.id].start()
        return False

    def close(self, seconds: float = 5) -> None:
        """Ends the threads. The collectors stay started, so the next process resumes them."""
        for run in self._runs.values():
            run.ending.set()
        deadline = time.monotonic() + seconds
        for run in self._runs.values():
            run.join(max(0.0, deadline - time.monotonic()))


class _Run(threading.Thread):
    def __init__(self, store: Store, collector: Collector) -> None:
        super().__init__(daemon=True)
        self.ending = threading.Event()
        self._done = threading.Event()
        self._store = store
        self._collector = collector
        self._holder = uuid.uuid4().hex

    def run(self) -> None:
        watcher = threading.Thread(target=self._watch, daemon=True)
        try:
            with self._store.writing() as connection:
                if not (self._hold(connection) and self._collector.started):
                    return
            watcher.start()
            try:
                with closing(open_source(self._store, self._collector)) as source:
                    self._collect(source)
            except WorkspaceError:
                raise
            except Exception as error:  # The worker outlives any one failure, and the pages show it.
                self._report(CollectorState.FAILED, explain(error))
        except WorkspaceError as error:
            # The collector stays started but pauses, because X would charge for posts that can't be stored.
            logger.error("%s", error)
            self._done.set()
            time.sleep(_REST_SECONDS)
        finally:
            self._done.set()
            if watcher.is_alive():
                watcher.join()
            with suppress(WorkspaceError), self._store.writing() as connection:
                work.release_lease(connection, self._collector.lease, self._holder)

    def _collect(self, source: Source) -> None:
        backoff = Backoff()
        while not self.ending.is_set():
            wait = self._collector.options.get("every", 0)
            try:
                if not is_spent(self._collector):
                    self._take_batches(source, backoff)
            except PassingError as error:
                wait = backoff.after(error)
                self._report(CollectorState.STARTED, retry_notice(error, wait))
            else:
                if self.ending.is_set():
                    return
                if reason := _why_finished(self._collector):
                    self._report(CollectorState.FINISHED, reason)
                    return
            self.ending.wait(wait)

    def _take_batches(self, source: Source, backoff: Backoff) -> None:
        batches = source.batches(self._collector.cursor, lambda: self._collector.cap - self._collector.count)
        with closing(batches):
            for batch in batches:
                backoff.reset()
                if batch != Batch(counted=0) or self._collector.message:
                    self._save(batch)
                if self.ending.is_set():
                    return

    def _save(self, batch: Batch) -> None:
        """Stores the batch's posts and its cursor in one transaction."""
        with self._store.writing() as connection:
            if not self._hold(connection):
                return
            before = self._collector
            _, added = save_batch(connection, batch, before.stream_id)
            if before.source == SourceKind.REPLAY:
                ids = (post.id for post in batch.posts)
                replays.copy_gold_labels(connection, ids, before.options["origin_id"], before.stream_id)
            changes = {
                "count": before.count + (added if batch.counted is None else batch.counted),
                "cost": before.cost + batch.cost,
                "cursor": before.cursor if batch.cursor is None else batch.cursor,
                "note": batch.note or before.note,
                "message": None,
                "heard_at": datetime.now(UTC),
            }
            collectors.change(connection, before.id, **changes)
            self._hold(connection)

    def _hold(self, connection: Connection) -> bool:
        """Renews the lease and rereads the collector.

        Returns False if it is removed or another process has it.
        """
        current = collectors.numbered(connection, self._collector.id)
        if current and work.hold_lease(connection, current.lease, self._holder, _LEASE_SECONDS):
            self._collector = current
            return True
        self.ending.set()
        return False

    def _watch(self) -> None:
        """Keeps the lease, and notices a stop, while the run waits for its service."""
        number, lease, renewed_at = self._collector.id, self._collector.lease, time.monotonic()
        while not self._done.wait(_WATCH_SECONDS):
            try:
                with self._store.reading() as connection:
                    current = collectors.numbered(connection, number)
                # After a change of cap, the next run starts from the row as it is now.
                if current is None or not current.started or current.cap != self._collector.cap:
                    self.ending.set()
                if time.monotonic() - renewed_at > _RENEWAL_SECONDS:
                    renewed_at = time.monotonic()
                    with self._store.writing() as connection:
                        if not work.hold_lease(connection, lease, self._holder, _LEASE_SECONDS):
                            self.ending.set()
            except WorkspaceError:
                self.ending.set()

    def _report(self, state: CollectorState, message: str) -> None:
        with self._store.writing() as connection:
            if self._hold(connection):
                collectors.report(connection, self._collector.id, state, message)
        self._collector = replace(self._collector, message=message)


def _why_finished(collector: Collector) -> str | None:
    """Returns why the collector should end now that its source is exhausted, or None if it should go on."""
    if collector.source == SourceKind.REPLAY:
        return "The replay is over."
    if not is_spent(collector):
        return None
    if collector.count >= collector.cap:
        return "It has reached its cap. Raise the cap to go on."
    fewest = traits(collector).smallest_request
    return f"X sends {fewest} posts or more at a time, which could pass the cap. Raise the cap to go on."
