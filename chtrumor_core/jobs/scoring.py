"""Scores the posts that have no score."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from chtrumor_core.desk.background import Duty
from chtrumor_core.jobs.model_task import ModelTask
from chtrumor_core.jobs.probing import check_probabilities
from chtrumor_core.models.folder import ModelFolder, ModelKind
from chtrumor_core.models.library import find_model
from chtrumor_core.posts import Post
from chtrumor_core.predictions import ScoredPost
from chtrumor_core.store import Connection, Store, backlog, predictions
from chtrumor_core.store.posts import latest_number

if TYPE_CHECKING:
    from chtrumor_core.ranker.model import Ranker

# A second or two of work, so that first results show soon and an opened thread never waits long.
_POSTS_PER_STEP = 48
_POSTS_FLAGGED_AT_ONCE = 20_000


class Scorer(ModelTask):
    def __init__(self, store: Store) -> None:
        super().__init__(store, Duty.SCORING, ModelKind.RANKER)
        self._ranker: Ranker | None = None
        self._has_warmed_up = False

    def _recheck(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.recheck_posts(connection, ids)

    def _flag_all(self, model_id: str) -> None:
        """In short turns, since a million posts take many seconds."""
        with self._store.reading() as connection:
            latest = latest_number(connection)
        for after in range(0, latest, _POSTS_FLAGGED_AT_ONCE):
            with self._store.writing() as connection:
                backlog.flag_unscored(connection, model_id, (after + 1, after + _POSTS_FLAGGED_AT_ONCE))

    def warm_up(self) -> None:
        """Tries once, and downloads nothing. A failure is reported if it recurs when there is work."""
        if self._ranker is None and not (self._has_warmed_up or self._reporter.is_resting()):
            self._has_warmed_up = True
            with suppress(Exception):
                folder = find_model(ModelKind.RANKER)
                if _is_at_hand(folder):
                    self._loaded(folder)
            self._reporter.idle()

    def score(self) -> bool:
        folder = find_model(ModelKind.RANKER)
        self._take_up(folder.id)
        with self._store.reading() as connection:
            if not backlog.has_flagged_posts(connection):
                return False
            posts = backlog.unscored_posts(connection, folder.id, _POSTS_PER_STEP)
        if not posts:
            with self._store.writing() as connection:
                backlog.unflag_scored(connection, folder.id)
            return False
        scored = self._scored(self._loaded(folder), posts)
        with self._store.writing() as connection:
            predictions.save_scores(connection, folder.id, scored)
        return True

    def _loaded(self, folder: ModelFolder) -> "Ranker":
        if self._ranker is None or self._ranker.folder.id != folder.id:
            self._reporter.progress("Loading the ranker", 0, None)
            from chtrumor_core.ranker.model import Ranker

            self._ranker = Ranker(folder, self._reporter.progress)
            self._reporter.idle()
        return self._ranker

    def _scored(self, ranker: "Ranker", posts: Sequence[Post]) -> list[ScoredPost]:
        try:
            scored = ranker.score(posts)
            check_probabilities(one.score for one in scored)
        except Exception as error:
            if len(posts) == 1:
                with self._store.writing() as connection:
                    backlog.set_post_aside(connection, posts[0].id)
                self._report_aside(posts[0].id, "post", error)
                return []
        else:
            return scored
        return [one for post in posts for one in self._scored(ranker, [post])]


def _is_at_hand(folder: ModelFolder) -> bool:
    from chtrumor_core.encoders.hub import find
    from chtrumor_core.ranker.settings import RankerSettings

    return find(folder.read_settings(RankerSettings.from_record).encoder.name) is not None
