"""Scores the posts that have no score.

A large backlog is first given provisional scores by the fast ranker. The ranker in use then replaces them,
from the highest down.
"""

import logging
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from chtrumor_core.desk.background import Duty
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import FAST, find_model
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.posts.derived import update_by_sentence
from chtrumor_core.store.posts.posts import latest_number
from chtrumor_core.store.predictions import backlog, predictions
from chtrumor_core.worker.model_task import ModelTask, check_probabilities, is_on_this_machine

if TYPE_CHECKING:
    from chtrumor_core.models.ranker.model import Ranker

# Each is a second or two of work, so that the first results show soon.
_POSTS_PER_BATCH, _PROVISIONAL_PER_BATCH = 48, 1000
LARGE_BACKLOG = 3000
_POSTS_FLAGGED_AT_ONCE = 20_000

logger = logging.getLogger(__name__)


class Scorer(ModelTask):
    duty, kind = Duty.SCORING, ModelKind.RANKER

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._ranker: Ranker | None = None
        self._fast: Ranker | None = None  # held until the large backlog has its provisional scores
        self._lacks_fast = False
        self._loading = threading.Lock()

    def flag(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.queue_posts(connection, ids)

    def flag_all(self, folder: ModelFolder) -> None:
        """Uses short transactions, since a million posts take many seconds."""
        self.drop_stopgaps(folder, predictions.unjudged_as_not_english, predictions.drop_scores)
        with self.store.reading() as connection:
            latest = latest_number(connection)
        for after in range(0, latest, _POSTS_FLAGGED_AT_ONCE):
            with self.store.writing() as connection:
                backlog.flag_unscored(connection, folder.id, (after + 1, after + _POSTS_FLAGGED_AT_ONCE))

    def has_backlog(self, connection: Connection, model_id: str) -> bool:
        return backlog.has_flagged_posts(connection) or bool(
            backlog.best_provisional(connection, model_id, 1)
        )

    def warm_up(self) -> None:
        """Loads the ranker if that needs no download. A failure is reported later, when there is work."""
        with suppress(Exception):
            folder = find_model(ModelKind.RANKER)
            if is_on_this_machine(folder.encoder_name, folder.encoder_revision):
                self.ranker_in(folder)
        self.reporter.idle()

    def predict(self, folder: ModelFolder) -> None:
        with self.store.reading() as connection:
            is_large = backlog.has_flagged_posts(
                connection, _POSTS_PER_BATCH if self._fast else LARGE_BACKLOG
            )
        self._fast = self._fast_ranker(folder) if is_large else None
        with self.store.reading() as connection:
            most = _PROVISIONAL_PER_BATCH if self._fast else _POSTS_PER_BATCH
            posts = backlog.unscored_posts(connection, folder.id, most)
        if not posts:
            self._fast = None
            with self.store.writing() as connection:
                backlog.unflag_scored(connection, folder.id)
                posts = backlog.best_provisional(connection, folder.id, _POSTS_PER_BATCH)
        if posts:
            scored = self._scored(folder, self._fast or self.ranker_in(folder), posts)
            with self.store.writing() as connection:
                before = predictions.claim_sentences(connection, posts)
                predictions.save_scores(connection, folder.id, scored)
                after = predictions.claim_sentences(connection, posts)
                if changed := [post_id for post_id in after if after[post_id] != before.get(post_id)]:
                    update_by_sentence(connection, changed)

    def _fast_ranker(self, in_use: ModelFolder) -> "Ranker | None":
        if self._lacks_fast or in_use.name == FAST:
            return None
        try:
            return self._fast or self._load(find_model(ModelKind.RANKER, FAST))
        except ChtrumorError as error:  # The ranker in use may need no download, and can do all the work.
            logger.warning("Large streams get no provisional scores. %s", error)
            self._lacks_fast = True
            return None

    def ranker_in(self, folder: ModelFolder) -> "Ranker":
        with self._loading:  # the thread that reads tips asks too
            if self._ranker is None or self._ranker.folder.id != folder.id:
                self._ranker = self._load(folder)
            return self._ranker

    def _load(self, folder: ModelFolder) -> "Ranker":
        self.reporter.progress("Loading the ranker", 0, None)
        from chtrumor_core.models.ranker.model import Ranker

        ranker = Ranker(folder, self.reporter.progress)
        self.reporter.idle()
        return ranker

    def _scored(self, in_use: ModelFolder, ranker: "Ranker", posts: Sequence[Post]) -> list[ScoredPost]:
        try:
            if ranker is self._fast:
                scored = [replace(one, provisional=True) for one in ranker.score(posts, why=False)]
            else:
                scored = ranker.score(posts)
            check_probabilities(one.score for one in scored)
        except Exception as error:
            if len(posts) == 1:
                with self.store.writing() as connection:
                    backlog.set_post_aside(connection, posts[0].id)
                    predictions.drop_scores(connection, in_use.id, [posts[0].id], only_provisional=True)
                self.report_skipped(posts[0].id, "post", error)
                return []
        else:
            return scored
        return [one for post in posts for one in self._scored(in_use, ranker, [post])]
