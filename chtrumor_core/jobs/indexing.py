"""Checks the table of sources once, and keeps up the full-text index where the workspace needs one."""

import logging
import time

from chtrumor_core.desk.background import IMPORTING_JOBS
from chtrumor_core.store import Store, queue, sources, text_index, work

_POSTS_PER_STEP = 4000
# So few are searched in milliseconds without the index.
_LEFT_UNINDEXED = 1000
_SECONDS_BETWEEN_LOOKS = 2

logger = logging.getLogger(__name__)


class Indexer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._look_again_at = 0.0
        with store.reading() as connection:
            is_in_step = sources.are_in_step(connection)
        if not is_in_step:
            with store.writing() as connection:
                sources.refill(connection)

    def step(self) -> bool:
        """Indexes a batch. False when there is none, or when an import is running."""
        if time.monotonic() < self._look_again_at:
            return False
        if not self._is_due():
            self._look_again_at = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            return False
        try:
            if self._store.engine.name == "sqlite":
                with self._store.writing() as connection:
                    text_index.extend_on_sqlite(connection, _POSTS_PER_STEP)
            else:
                text_index.build_on_postgresql(self._store.engine)
        except text_index.UnavailableError as error:
            logger.warning("%s", error)
            self._look_again_at = float("inf")
            return False
        return True

    def _is_due(self) -> bool:
        with self._store.reading() as connection:
            latest, indexed = text_index.progress(connection)
            # With fewer posts than this, no stream is large.
            is_large = latest > queue.WHOLE_UP_TO and latest - indexed > _LEFT_UNINDEXED
            return is_large and work.next_job(connection, IMPORTING_JOBS) is None
