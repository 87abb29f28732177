"""Answers the questions that pages put to the thread model."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from chtrumor_core.errors import ModelError
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.store import Store
from chtrumor_core.store.cases import cases
from chtrumor_core.store.predictions import probes
from chtrumor_core.store.predictions.probes import Answer, Probe, ProbeKind
from chtrumor_core.worker.model_task import check_probabilities
from chtrumor_core.worker.reporter import explain

if TYPE_CHECKING:
    from chtrumor_core.models.threads.model import ThreadModel

_SECONDS_BETWEEN_TIDYING = 120


class Prober:
    def __init__(self, store: Store, model_in_use: "Callable[[], ThreadModel]") -> None:
        self._store = store
        self._model_in_use = model_in_use
        self._tidy_at = 0.0

    def tidy(self) -> None:
        """Deletes expired questions.

        It needs no model, so pasted texts expire even if the model can't load.
        """
        if time.monotonic() >= self._tidy_at:
            with self._store.writing() as connection:
                probes.tidy(connection)
            self._tidy_at = time.monotonic() + _SECONDS_BETWEEN_TIDYING

    def answer_next(self, *kinds: ProbeKind) -> bool:
        """Answers the latest question of these kinds, or of any kind. Returns False if none is waiting."""
        with self._store.reading() as connection:
            waiting = probes.latest_waiting(connection, kinds or tuple(ProbeKind))
        if waiting is None:
            return False
        key, probe = waiting
        if probe is None:
            with self._store.writing() as connection:
                probes.forget(connection, key)
            return True
        model = self._model_in_use()  # If loading fails, the question keeps waiting.
        try:
            answer = _answer(model, probe)
        except Exception as error:
            with self._store.writing() as connection:
                probes.save_failure(connection, key, explain(error))
        else:
            with self._store.writing() as connection:
                probes.save_answer(connection, key, answer)
                if isinstance(answer, ThreadStudy):
                    cases.add_study(connection, probe.model_id, probe.thread, answer)
        return True


def _answer(model: "ThreadModel", probe: Probe) -> Answer:
    if model.folder.id != probe.model_id:
        raise ModelError("Another thread model has been put in use. Reload the page.")
    if probe.kind is ProbeKind.STUDY:
        study = model.study(probe.thread)
        outcomes = (*study.without.values(), *study.timeline)
        check_probabilities(value for outcome in outcomes for value in outcome.veracity.values())
        return study
    is_reading = probe.kind is ProbeKind.READING
    answer = model.read(probe.thread) if is_reading else model.without(probe.thread, probe.left_out)
    check_probabilities(answer.veracity.values())
    return answer
