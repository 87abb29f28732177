"""Groups posts into claims, and claims into stories."""

import threading
from collections.abc import Callable

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.claims.grouping import Grouping
from chtrumor_core.desk.stories.placing import Placing
from chtrumor_core.models.claims.embedding import Embedder, MultilingualEmbedder
from chtrumor_core.models.claims.embeds import Embeds
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.models.claims.stories.linking import CLAIMS_PER_BATCH
from chtrumor_core.models.claims.verifier import Verifier
from chtrumor_core.models.claims.verifies import Verifies
from chtrumor_core.progress import Progress
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.claims import grouping
from chtrumor_core.store.claims.claims import post_worded
from chtrumor_core.store.predictions import backlog
from chtrumor_core.store.stories import placing
from chtrumor_core.worker.task import Task

_POSTS_PER_STEP = 128

Loader = Callable[[Progress], Embeds]


class Grouper(Task):
    duty, failure = Duty.GROUPING, "Posts can't be grouped."

    def __init__(
        self,
        store: Store,
        load: Loader = Embedder,
        load_multilingual: Loader = MultilingualEmbedder,
        load_verifier: Callable[[Progress], Verifies] = Verifier,
    ) -> None:
        super().__init__(store)
        self._load, self._load_multilingual, self._load_verifier = load, load_multilingual, load_verifier
        self._grouping: Grouping | None = None
        self._placings: dict[bool, Placing] = {}
        self._stories_failed = False
        self._loading = threading.Lock()  # the thread that reads tips shares the placings

    def pending(self, connection: Connection) -> bool:
        return any(_flagged(connection, 1)) or bool(placing.unplaced(connection, 1))

    def is_background(self, connection: Connection) -> bool:
        return True

    def run_batch(self) -> None:
        """Groups repeats first. Stories wait for a full batch of claims, which groups them better.

        After stories have failed, such as on a download, they wait until every repeat is grouped.
        """
        with self.store.reading() as connection:
            has_posts, claims = any(_flagged(connection, 1)), placing.unplaced(connection, CLAIMS_PER_BATCH)
        if has_posts:
            self._group_repeats()
        if not has_posts or (len(claims) == CLAIMS_PER_BATCH and not self._stories_failed):
            self._stories_failed = True  # unless the next line returns
            self._group_stories()
            self._stories_failed = False
        self.reporter.idle()  # only the loading is shown

    def _group_repeats(self) -> None:
        with self.store.reading() as connection:
            sources, reply_ids = _flagged(connection, _POSTS_PER_STEP)
        if sources and self._grouping is None:
            self.reporter.progress("Loading the sentence encoder", 0, None)
            self._grouping = Grouping(self.store, self._load(self.reporter.progress))
            with self.store.reading() as connection:  # a new encoder flags older posts, which go first
                sources, reply_ids = _flagged(connection, _POSTS_PER_STEP)
        if reply_ids:
            with self.store.writing() as connection:
                grouping.unflag_replies(connection, reply_ids)
        if sources and self._grouping:
            self._grouping.group(sources)

    def claim_in_story_of(self, post: Post, sentence: str | None) -> int | None:
        """Returns a claim of the story that a tip would join."""
        wording = Wording.of(post, sentence)
        with self.store.reading() as connection:
            copy = post_worded(connection, wording.key)
        return copy.claim_id if copy else self._loaded_placings()[post.invented].story_for(post, wording)

    def _loaded_placings(self) -> dict[bool, Placing]:
        with self._loading:
            if not self._placings:
                self.reporter.progress("Loading the encoder for stories", 0, None)
                embedder = self._load_multilingual(self.reporter.progress)
                verifier = self._load_verifier(self.reporter.progress)
                self._placings = {
                    kind: Placing(self.store, embedder, verifier, kind) for kind in (False, True)
                }
            return self._placings

    def _group_stories(self) -> None:
        placings = self._loaded_placings()
        self.reporter.idle()
        with self.store.reading() as connection:
            claims = placing.unplaced(connection, CLAIMS_PER_BATCH)
        for invented, placer in placings.items():
            if some := {
                key: post for key, post in claims.items() if bool(post and post.invented) == invented
            }:
                placer.place(some)


def _flagged(connection: Connection, most: int) -> tuple[list[Post], list[str]]:
    """Returns the posts to group. They wait for their scores, unless the ranker has failed."""
    waits = backlog.has_flagged_posts(connection) and not work.activity_of(connection, Duty.SCORING).error
    return grouping.flagged(connection, most, scored_only=waits)
