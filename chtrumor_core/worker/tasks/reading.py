"""Runs the thread model: on pages' questions and opened threads first, then from the top of the Queue."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from chtrumor_core.desk.background import Duty
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model, id_in_use
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.posts import threads
from chtrumor_core.store.predictions import backlog, predictions, probes
from chtrumor_core.store.predictions.probes import ProbeKind
from chtrumor_core.worker.model_task import ModelTask, check_probabilities
from chtrumor_core.worker.tasks.probing import Prober

if TYPE_CHECKING:
    from chtrumor_core.models.threads.model import ThreadModel

_THREADS_LINED_UP = 25


class Reader(ModelTask):
    duty, kind = Duty.READING, ModelKind.THREAD

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._model: ThreadModel | None = None
        self._prober = Prober(store, lambda: self._loaded(find_model(ModelKind.THREAD)))
        self._lined_up: list[str] = []  # kept between batches, since finding the best of many takes a sort

    def flag(self, connection: Connection, ids: Iterable[str]) -> None:
        backlog.queue_threads(connection, ids)

    def flag_all(self, folder: ModelFolder) -> None:
        self.drop_stopgaps(folder, predictions.read_in_english_alone, predictions.drop_readings)
        with self.store.writing() as connection:
            backlog.flag_unread(connection, folder.id)

    def step(self) -> bool:
        self._prober.tidy()
        return super().step()

    def has_backlog(self, connection: Connection, model_id: str) -> bool:
        return backlog.has_flagged_threads(connection) or probes.has_waiting(connection)

    def is_background(self, connection: Connection) -> bool:
        return not (backlog.has_wanted_thread(connection) or probes.has_waiting(connection))

    def predict(self, folder: ModelFolder) -> None:
        """Does the most urgent item.

        Studies come after opened threads, because each takes dozens of readings.
        """
        if self._prober.answer_next(ProbeKind.READING, ProbeKind.WITHOUT):
            return
        with self.store.reading() as connection:
            wanted = backlog.wanted_thread(connection, folder.id)
        if wanted:
            self._lined_up.clear()
            self._read(folder, wanted)
        elif not self._prober.answer_next(ProbeKind.STUDY):
            self._read_best(folder)

    def _read_best(self, folder: ModelFolder) -> None:
        with self.store.reading() as connection:
            if not self._lined_up or backlog.has_flagged_posts(connection):  # new scores change the order
                ranker_id = id_in_use(ModelKind.RANKER)
                self._lined_up = backlog.unread_threads(connection, folder.id, ranker_id, _THREADS_LINED_UP)
        if self._lined_up:
            self._read(folder, self._lined_up.pop(0))
        else:
            with self.store.writing() as connection:
                backlog.unflag_read(connection, folder.id)

    def _loaded(self, folder: ModelFolder) -> "ThreadModel":
        if self._model is None or self._model.folder.id != folder.id:
            self.reporter.progress("Loading the thread model", 0, None)
            from chtrumor_core.models.threads.model import ThreadModel

            self._model = ThreadModel(folder, self.reporter.progress)
            self.reporter.idle()
        return self._model

    def _read(self, folder: ModelFolder, source_id: str) -> None:
        with self.store.reading() as connection:
            thread = threads.thread_of(connection, source_id)
        if thread is None or not thread.replies:  # its stream has just been deleted
            return
        model = self._loaded(folder)
        try:
            reading = model.read(thread)
            check_probabilities(reading.veracity.values())
        except Exception as error:
            with self.store.writing() as connection:
                backlog.set_thread_aside(connection, thread.id)
            self.report_skipped(thread.id, "thread", error)
        else:
            with self.store.writing() as connection:
                predictions.save_reading(connection, folder.id, thread, reading)
