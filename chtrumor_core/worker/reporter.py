"""Saves a task's progress and failures where the pages can see them."""

import logging
import time
from datetime import UTC, datetime, timedelta

from chtrumor_core.desk.background import Duty
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.store import Store, work
from chtrumor_core.store.work import Activity

_SECONDS_BETWEEN_REPORTS = 0.5
_WAIT_AFTER_FAILURE = timedelta(minutes=1)

logger = logging.getLogger(__name__)


class Reporter:
    def __init__(self, store: Store, duty: Duty) -> None:
        self._store = store
        self._duty = duty
        self._last = Activity(duty)
        self._reported_at = 0.0
        self._save(self._last)

    @property
    def error(self) -> str | None:
        return self._last.error

    def progress(self, task: str, done: int, total: int | None) -> None:
        if task != self._last.task or time.monotonic() - self._reported_at > _SECONDS_BETWEEN_REPORTS:
            self._save(Activity(self._duty, task, done, total))

    def idle(self) -> None:
        if self._last != Activity(self._duty):
            self._save(Activity(self._duty))

    def failed(self, message: str) -> None:
        self._save(Activity(self._duty, error=message))

    def is_waiting_to_retry(self) -> bool:
        """True for a while after a failure, unless a user asks for another try."""
        if not self._last.error:
            return False
        with self._store.reading() as connection:
            shown = work.activity_of(connection, self._duty)
        return bool(
            shown.error and shown.updated_at and datetime.now(UTC) - shown.updated_at < _WAIT_AFTER_FAILURE
        )

    def _save(self, activity: Activity) -> None:
        with self._store.writing() as connection:
            work.save_activity(connection, activity)
        self._last, self._reported_at = activity, time.monotonic()


def explain(error: Exception) -> str:
    if isinstance(error, ChtrumorError):
        return str(error)
    logger.error("The worker met a fault in chtrumor itself", exc_info=error)
    cause = f"{type(error).__name__}: {error}"
    return f"chtrumor failed unexpectedly ({cause}). Please report it with the server's log."
