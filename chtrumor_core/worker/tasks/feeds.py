"""Fetches each feed of fact-checks when it is due."""

from contextlib import suppress
from datetime import UTC, datetime

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.factchecks.feeds import refresh
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.store import Connection
from chtrumor_core.store.factchecks.feeds import Feed, all_feeds
from chtrumor_core.worker.task import Task


class FeedReader(Task):
    duty, failure = Duty.FEEDS, "A feed can't be fetched."

    def pending(self, connection: Connection) -> bool:
        return bool(_due(connection))

    def run_batch(self) -> None:
        with self.store.reading() as connection:
            due = _due(connection)
        for feed in due[:1]:
            with suppress(ChtrumorError):  # the feed's own row shows it, and the other feeds go on
                refresh(self.store, feed, self.reporter.progress)
        self.reporter.idle()


def _due(connection: Connection) -> list[Feed]:
    return [feed for feed in all_feeds(connection) if feed.due_at <= datetime.now(UTC)]
