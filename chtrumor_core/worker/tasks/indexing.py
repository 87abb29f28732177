"""Keeps the full-text index up to date in a workspace that is large enough to need one."""

import logging

from chtrumor_core.desk.background import IMPORTING_JOBS, Duty
from chtrumor_core.store import Connection, work
from chtrumor_core.store.posts import text_index
from chtrumor_core.store.queue import queue
from chtrumor_core.worker.task import Task

_POSTS_PER_STEP = 4000
# This many posts can be searched in milliseconds without the index.
_LEFT_UNINDEXED = 1000

logger = logging.getLogger(__name__)


class Indexer(Task):
    duty = Duty.INDEXING
    _is_available = True

    def pending(self, connection: Connection) -> bool:
        """Returns False while an import runs."""
        latest, indexed = text_index.progress(connection)
        # With fewer posts than this, no stream is large.
        is_large = latest > queue.WHOLE_UP_TO and latest - indexed > _LEFT_UNINDEXED
        return self._is_available and is_large and work.next_job(connection, IMPORTING_JOBS) is None

    def run_batch(self) -> None:
        try:
            if self.store.engine.name == "sqlite":
                with self.store.writing() as connection:
                    text_index.extend_on_sqlite(connection, _POSTS_PER_STEP)
            else:
                text_index.build_on_postgresql(self.store.engine)
        except text_index.UnavailableError as error:
            logger.warning("%s", error)
            self._is_available = False
