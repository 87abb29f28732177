"""Answers pages' questions, scores the posts that have no score, and reads the threads that need it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from chtrumor_core.desk.background import Duty
from chtrumor_core.errors import ModelError
from chtrumor_core.jobs.probing import Prober, check_probabilities
from chtrumor_core.jobs.reporter import Reporter, explain
from chtrumor_core.models.folder import ModelFolder, ModelKind
from chtrumor_core.models.library import find_model, name_in_use
from chtrumor_core.posts import Post
from chtrumor_core.predictions import ScoredPost
from chtrumor_core.store import Connection, Store, backlog, predictions, threads
from chtrumor_core.store.probes import ProbeKind

if TYPE_CHECKING:
    from chtrumor_core.ranker.model import Ranker
    from chtrumor_core.threads.model import ThreadModel

# A second or two of work, so that first results show soon and an opened thread never waits long.
_POSTS_PER_STEP = 48
_THREADS_LINED_UP = 25
# During a long scoring, each step earns this many posts' worth of reading for the top of the queue.
_POSTS_READ_PER_STEP = 24
_STEPS_BEFORE_READING = 10  # a small import is ranked whole before the thread model is loaded


class Predictor:
    def __init__(self, store: Store) -> None:
        self._scorer, self._reader = _Scorer(store), _Reader(store)
        self._prober = Prober(store, self._reader.model_in_use)

    def step(self) -> bool:
        """Does the most urgent piece of work. False when there is none."""
        scorer, reader = self._scorer, self._reader
        self._prober.tidy()
        if reader.attempt(self._serve_people) or reader.attempt(reader.read_ahead):
            return True
        scored = scorer.attempt(scorer.score)
        reader.follow_scoring(scored)
        return scored or reader.attempt(reader.read_next)

    def _serve_people(self) -> bool:
        """A study takes dozens of readings, and every opened thread asks for one, so it goes last."""
        return (
            self._prober.answer_next(ProbeKind.READING, ProbeKind.WITHOUT)
            or self._reader.read_wanted()
            or self._prober.answer_next(ProbeKind.STUDY)
        )


class _Task(ABC):
    """When a model fails on one item, that item waits. After any other failure the whole task does."""

    def __init__(self, store: Store, duty: Duty, kind: ModelKind) -> None:
        self._store = store
        self._kind = kind
        self._reporter = Reporter(store, duty)
        self._flagged_for: str | None = None
        self._aside: set[str] = set()
        self._cause = ""
        self._broken_with: str | None = None  # the model then in use; another gets its chance at once

    @abstractmethod
    def _recheck(self, connection: Connection, ids: Iterable[str]) -> None: ...

    def attempt(self, step: Callable[[], bool]) -> bool:
        is_resting = self._reporter.is_resting()
        in_use = name_in_use(self._kind)
        if is_resting and self._broken_with == in_use:
            return False
        if self._aside and not is_resting:
            with self._store.writing() as connection:
                self._recheck(connection, self._aside)
            self._aside.clear()
        try:
            worked = step()
        except Exception as error:  # The worker outlives any one failure, and the pages show it.
            self._broken_with = in_use
            self._reporter.failed(explain(error))
            return False
        self._broken_with = None
        if not self._aside:
            self._reporter.idle()
        return worked

    def _take_up(self, model_id: str, flag: Callable[[Connection, str], None]) -> None:
        if self._flagged_for != model_id:
            with self._store.writing() as connection:
                flag(connection, model_id)
            self._flagged_for = model_id
            self._aside.clear()

    def _report_aside(self, item_id: str, what: str, error: Exception) -> None:
        if not self._aside:
            self._cause = explain(error)
        self._aside.add(item_id)
        others = f" and {len(self._aside) - 1:,} more" if len(self._aside) > 1 else ""
        self._reporter.failed(f"Skipped the {what} {item_id}{others}; the rest go on. {self._cause}")


class _Scorer(_Task):
    def __init__(self, store: Store) -> None:
        super().__init__(store, Duty.SCORING, ModelKind.RANKER)
        self._ranker: Ranker | None = None

    def _recheck(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.recheck_posts(connection, ids)

    def score(self) -> bool:
        folder = find_model(ModelKind.RANKER)
        self._take_up(folder.id, backlog.flag_unscored)
        with self._store.reading() as connection:
            if not backlog.has_flagged_posts(connection):
                return False
            posts = backlog.unscored_posts(connection, folder.id, _POSTS_PER_STEP)
        if not posts:
            with self._store.writing() as connection:
                backlog.unflag_scored(connection, folder.id)
            return False
        if self._ranker is None or self._ranker.folder.id != folder.id:
            self._reporter.progress("Loading the ranker", 0, None)
            from chtrumor_core.ranker.model import Ranker

            self._ranker = Ranker(folder, self._reporter.progress)
            self._reporter.idle()
        scored = self._scored(self._ranker, posts)
        with self._store.writing() as connection:
            predictions.save_scores(connection, folder.id, scored)
        return True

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


class _Reader(_Task):
    def __init__(self, store: Store) -> None:
        super().__init__(store, Duty.READING, ModelKind.THREAD)
        self._model: ThreadModel | None = None
        self._lined_up: list[str] = []  # since finding the best of many takes a sort
        self._allowance = 0  # how many posts may be read before scoring goes on
        self.follow_scoring(False)

    def _recheck(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.recheck_threads(connection, ids)

    def follow_scoring(self, goes_on: bool) -> None:
        if goes_on:
            self._allowance += _POSTS_READ_PER_STEP
            self._lined_up.clear()  # new scores change the order
        else:
            self._allowance = -_STEPS_BEFORE_READING * _POSTS_READ_PER_STEP

    def read_ahead(self) -> bool:
        """The best thread so far, while posts are still being scored."""
        if self._allowance <= 0:
            return False
        folder = self._folder()
        with self._store.reading() as connection:
            source_id = backlog.best_unread_thread(connection, folder.id, _ranker_id())
        if source_id is None:
            self._allowance = 0
            return False
        self._allowance -= max(1, self._read(folder, source_id))
        return True

    def read_wanted(self) -> bool:
        folder = self._folder()
        with self._store.reading() as connection:
            source_id = backlog.wanted_thread(connection, folder.id)
        if source_id is None:
            return False
        self._lined_up.clear()
        self._read(folder, source_id)
        return True

    def read_next(self) -> bool:
        folder = self._folder()
        if not self._lined_up:
            with self._store.reading() as connection:
                if not backlog.has_flagged_threads(connection):
                    return False
                self._lined_up = backlog.unread_threads(
                    connection, folder.id, _ranker_id(), _THREADS_LINED_UP
                )
        if not self._lined_up:
            with self._store.writing() as connection:
                backlog.unflag_read(connection, folder.id)
            return False
        self._read(folder, self._lined_up.pop(0))
        return True

    def _folder(self) -> ModelFolder:
        folder = find_model(ModelKind.THREAD)
        self._take_up(folder.id, backlog.flag_unread)
        return folder

    def model_in_use(self) -> "ThreadModel":
        return self._loaded(self._folder())

    def _loaded(self, folder: ModelFolder) -> "ThreadModel":
        if self._model is None or self._model.folder.id != folder.id:
            self._reporter.progress("Loading the thread model", 0, None)
            from chtrumor_core.threads.model import ThreadModel

            self._model = ThreadModel(folder, self._reporter.progress)
            self._reporter.idle()
        return self._model

    def _read(self, folder: ModelFolder, source_id: str) -> int:
        """Returns how many posts it took on."""
        with self._store.reading() as connection:
            thread = threads.thread_of(connection, source_id)
        if thread is None or not thread.replies:  # its stream has just been deleted
            return 0
        model = self._loaded(folder)
        try:
            reading = model.read(thread)
            check_probabilities(reading.veracity.values())
        except Exception as error:
            with self._store.writing() as connection:
                backlog.set_thread_aside(connection, thread.id)
            self._report_aside(thread.id, "thread", error)
        else:
            with self._store.writing() as connection:
                predictions.save_reading(connection, folder.id, thread, reading)
        return len(thread.posts)


def _ranker_id() -> str:
    """It only sets the order, so threads are read without one too."""
    try:
        return find_model(ModelKind.RANKER).id
    except ModelError:
        return ""
