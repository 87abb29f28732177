"""What scoring and reading threads share: one failure costs as little as it can."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable

from chtrumor_core.desk.background import Duty
from chtrumor_core.jobs.reporter import Reporter, explain
from chtrumor_core.models.folder import ModelKind
from chtrumor_core.models.library import name_in_use
from chtrumor_core.store import Connection, Store


class ModelTask(ABC):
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

    @abstractmethod
    def _flag_all(self, model_id: str) -> None: ...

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

    def _take_up(self, model_id: str) -> None:
        if self._flagged_for != model_id:
            self._flag_all(model_id)
            self._flagged_for = model_id
            self._aside.clear()

    def _report_aside(self, item_id: str, what: str, error: Exception) -> None:
        if not self._aside:
            self._cause = explain(error)
        self._aside.add(item_id)
        others = f" and {len(self._aside) - 1:,} more" if len(self._aside) > 1 else ""
        self._reporter.failed(f"Skipped the {what} {item_id}{others}; the rest go on. {self._cause}")
