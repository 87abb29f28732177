"""Reads the threads that have no fresh reading."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chtrumor_core.desk.background import Duty
from chtrumor_core.jobs.model_task import ModelTask
from chtrumor_core.jobs.probing import check_probabilities
from chtrumor_core.models.folder import ModelFolder, ModelKind
from chtrumor_core.models.library import find_model, id_in_use
from chtrumor_core.store import Connection, Store, backlog, predictions, threads

if TYPE_CHECKING:
    from chtrumor_core.threads.model import ThreadModel

_THREADS_LINED_UP = 25
# During a long scoring, each step earns this many posts' worth of reading for the top of the queue.
_POSTS_READ_PER_STEP = 24
_STEPS_BEFORE_READING = 10  # a small import is ranked whole before the thread model is loaded


class Reader(ModelTask):
    def __init__(self, store: Store) -> None:
        super().__init__(store, Duty.READING, ModelKind.THREAD)
        self._model: ThreadModel | None = None
        self._lined_up: list[str] = []  # since finding the best of many takes a sort
        self._allowance = 0  # how many posts may be read before scoring goes on
        self.follow_scoring(False)

    def _recheck(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.recheck_threads(connection, ids)

    def _flag_all(self, model_id: str) -> None:
        with self._store.writing() as connection:
            backlog.flag_unread(connection, model_id)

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
            source_id = backlog.best_unread_thread(connection, folder.id, id_in_use(ModelKind.RANKER))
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
                    connection, folder.id, id_in_use(ModelKind.RANKER), _THREADS_LINED_UP
                )
        if not self._lined_up:
            with self._store.writing() as connection:
                backlog.unflag_read(connection, folder.id)
            return False
        self._read(folder, self._lined_up.pop(0))
        return True

    def _folder(self) -> ModelFolder:
        folder = find_model(ModelKind.THREAD)
        self._take_up(folder.id)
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
