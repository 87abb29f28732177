"""Keeps the Queue's MAP and P@k up to date, by reading only the labels and scores that are new."""

import threading
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from chtrumor_core.metrics.ranking import RankingReport, ranking_report
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.engine.statements import in_chunks
from chtrumor_core.store.predictions import predictions
from chtrumor_core.store.predictions.changes import Marks, labelled_since, marks_now, positions_of

# Blanking or moving a post changes no counter, so this share of the time is spent on rereading everything.
_SHARE_FOR_REREADING = 0.005


@dataclass(frozen=True, slots=True)
class Basis:
    """What a figure rests on, counted in posts for a ranker and in threads for the thread model."""

    pending: int  # labelled, but the worker has not reached them
    trained_on: int  # a model learned from them, so the figures leave them out
    by_people: int  # labelled at this desk
    picked_by_model: int = 0  # of those, the ones that a model chose to show; the Queue doesn't count them
    invented: int = 0  # only the Queue counts these


class _Judged(NamedTuple):
    position: int  # equal scores keep the order in which they joined the stream
    score: float
    check_worthy: bool
    topic: str | None
    trained_on: bool
    by_people: bool
    invented: bool


class Headline:
    """The figures for one stream and one ranker. It is thread-safe, so browsers can share it."""

    def __init__(self, store: Store, stream_id: int, model_id: str) -> None:
        self._store, self._stream_id, self._model_id = store, stream_id, model_id
        self._turn = threading.Lock()
        self._marks = Marks(0, 0, 0)
        self._judged: dict[str, _Judged] = {}
        self._pending: set[str] = set()
        self._reread_at = 0.0
        self._figures = self._worked_out()

    def now(self) -> tuple[RankingReport, Basis]:
        with self._turn, self._store.reading() as connection:
            marks, started = marks_now(connection), time.monotonic()
            # Replacing a provisional score changes no counter.
            if marks != self._marks or (self._pending and started >= self._reread_at):
                if started >= self._reread_at or marks.is_behind(self._marks):
                    self._judged, self._pending = {}, set()
                    self._read(
                        connection,
                        annotations.annotated_ids(connection, self._stream_id, Question.CHECK_WORTHY),
                    )
                    self._reread_at = started + (time.monotonic() - started) / _SHARE_FOR_REREADING
                    self._figures = self._worked_out()
                elif changed := labelled_since(connection, self._stream_id, self._marks):
                    self._read(connection, changed)
                    self._figures = self._worked_out()
                self._marks = marks
            return self._figures

    def _read(self, connection: Connection, post_ids: Collection[str]) -> None:
        for ids in in_chunks(post_ids):
            labels = annotations.labels_of(connection, ids, self._stream_id)
            labelled = {one for one in ids if labels.of(one, Question.CHECK_WORTHY).value}
            for post_id in ids:
                self._judged.pop(post_id, None)
            self._pending.difference_update(ids)
            self._pending |= labelled
            positions = positions_of(connection, self._stream_id, ids)
            for scored in predictions.scores_of(connection, self._model_id, labelled):
                post = labels.applied(scored.post)
                self._pending.remove(post.id)
                if post.check_worthy is not None and not post.deleted:
                    by_people = bool(labels.of(post.id, Question.CHECK_WORTHY).by_people)
                    self._judged[post.id] = _Judged(
                        positions.get(post.id, 0),
                        scored.score,
                        post.check_worthy,
                        post.topic,
                        scored.trained_on,
                        by_people,
                        post.invented,
                    )

    def _worked_out(self) -> tuple[RankingReport, Basis]:
        judged = sorted(
            (one for one in self._judged.values() if not one.trained_on), key=lambda one: one.position
        )
        scores, labels = [one.score for one in judged], [one.check_worthy for one in judged]
        report = ranking_report(scores, labels, [one.topic for one in judged], interval=False)
        trained_on, by_people = len(self._judged) - len(judged), sum(one.by_people for one in judged)
        basis = Basis(len(self._pending), trained_on, by_people, invented=sum(one.invented for one in judged))
        return report, basis
