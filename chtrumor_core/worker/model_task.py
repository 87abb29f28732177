"""Base class for the scoring and thread tasks.

If the model fails on one item, that item is skipped and retried later. Any other failure pauses the task.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable
from typing import ClassVar

from chtrumor_core.models.catalog.card import second_encoder
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model, name_in_use
from chtrumor_core.store import Connection, Store
from chtrumor_core.worker.reporter import explain
from chtrumor_core.worker.task import Task


class ModelTask(Task):
    kind: ClassVar[ModelKind]

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._flagged_for: str | None = None  # the model whose backlog has been worked out
        self._skipped: set[str] = set()
        self._skipped_error = self._cause = ""
        self._last_tried: str | None = None  # the name of the model

    @abstractmethod
    def has_backlog(self, connection: Connection, model_id: str) -> bool: ...

    @abstractmethod
    def predict(self, folder: ModelFolder) -> None: ...

    @abstractmethod
    def flag(self, connection: Connection, ids: Iterable[str]) -> None: ...

    @abstractmethod
    def flag_all(self, folder: ModelFolder) -> None:
        """Flags whatever lacks a prediction of this model."""

    def drop_stopgaps(
        self,
        folder: ModelFolder,
        find: Callable[[Connection, str], list[str]],
        drop: Callable[[Connection, str, list[str]], None],
    ) -> None:
        """Deletes the predictions that were made without the encoder for other languages, once it is here."""
        while second := second_encoder(folder.settings):
            with self.store.reading() as connection:
                ids = find(connection, folder.id)
            if not (
                ids and is_on_this_machine(second["name"], folder.settings["other_languages"]["revision"])
            ):
                return
            with self.store.writing() as connection:
                drop(connection, folder.id, ids)

    def is_waiting_to_retry(self) -> bool:
        """Returns False for a newly chosen model and after a skipped item, so that neither waits a minute."""
        tried, self._last_tried = self._last_tried, name_in_use(self.kind)
        if super().is_waiting_to_retry():
            return tried == self._last_tried and self.reporter.error != self._skipped_error
        if self._skipped:
            with self.store.writing() as connection:
                self.flag(connection, self._skipped)
            self._skipped.clear()
        return False

    def pending(self, connection: Connection) -> bool:
        model_id = find_model(self.kind).id
        return self._flagged_for != model_id or self.has_backlog(connection, model_id)

    def run_batch(self) -> None:
        folder = find_model(self.kind)
        if self._flagged_for != folder.id:
            self.flag_all(folder)
            self._flagged_for = folder.id
            self._skipped.clear()
        self.predict(folder)
        self.report_idle()

    def report_idle(self) -> None:
        if not self._skipped:
            super().report_idle()

    def report_skipped(self, item_id: str, what: str, error: Exception) -> None:
        if not self._skipped:
            self._cause = explain(error)
        self._skipped.add(item_id)
        others = f" and {len(self._skipped) - 1:,} more" if len(self._skipped) > 1 else ""
        self._skipped_error = f"Skipped the {what} {item_id}{others}; the rest go on. {self._cause}"
        self.reporter.failed(self._skipped_error)


def is_on_this_machine(encoder: str, revision: str | None) -> bool:
    from chtrumor_core.models.encoders.hub import find  # slow to import

    return find(encoder, revision) is not None


def check_probabilities(values: Iterable[float]) -> None:
    if not all(0 <= value <= 1 for value in values):
        raise ValueError("the model's output is not a probability")
