"""Groups the posts that have no claim, in whatever time scoring and opened threads leave."""

import time
from collections.abc import Callable

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.grouping import Embeds, Grouping
from chtrumor_core.jobs.reporter import Reporter
from chtrumor_core.progress import Progress
from chtrumor_core.store import Store, backlog, grouping, work

_POSTS_PER_STEP = 128
# While posts are being scored, grouping follows behind and takes at most a fifth of the time.
_REST_PER_SECOND_WORKED = 4


def _sentence_embedder(progress: Progress) -> Embeds:
    from chtrumor_core.claims.embedding import Embedder

    return Embedder(progress)


class Grouper:
    def __init__(self, store: Store, load: Callable[[Progress], Embeds] = _sentence_embedder) -> None:
        self._store = store
        self._load = load
        self._reporter = Reporter(store, Duty.GROUPING)
        self._grouping: Grouping | None = None
        self._rested_at = 0.0

    def step(self) -> bool:
        """Groups a batch. False when there is none, or when more urgent work is waiting."""
        return self._reporter.attempt(self._group, "Repeats can't be grouped.")

    def _group(self) -> bool:
        with self._store.reading() as connection:
            # A duty that has failed is waiting for a person, not for the processor.
            if (
                grouping.has_wanted_thread(connection)
                and not work.activity_of(connection, Duty.READING).error
            ):
                return False
            is_scoring = backlog.has_flagged_posts(connection)
            is_scoring = is_scoring and not work.activity_of(connection, Duty.SCORING).error
            if is_scoring and time.monotonic() < self._rested_at:
                return False
            sources, reply_ids = grouping.flagged(connection, _POSTS_PER_STEP, scored_only=is_scoring)
        if reply_ids:
            with self._store.writing() as connection:
                grouping.unflag_replies(connection, reply_ids)
        if sources and self._grouping is None:
            self._reporter.progress("Loading the sentence encoder", 0, None)
            self._grouping = Grouping(self._store, self._load(self._reporter.progress))
        elif sources and self._grouping:
            started = time.monotonic()
            self._grouping.group(sources)
            self._rested_at = time.monotonic() + _REST_PER_SECOND_WORKED * (time.monotonic() - started)
        self._reporter.idle()  # only the loading is shown
        return bool(sources or reply_ids)
