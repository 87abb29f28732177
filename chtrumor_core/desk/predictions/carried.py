"""Stores the predictions that came in a file, where they are still true of the stored posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, id_in_use, model_names
from chtrumor_core.readers.predictions import CarriedReading, CarriedScore
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import ScoredPost, ThreadReading
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.posts import threads
from chtrumor_core.store.predictions import predictions

_PER_TRANSACTION = 500

# A prediction, and the id that its post or its thread's source is stored under.
_Placed = tuple[str, CarriedScore | CarriedReading]


class CarriedPredictions:
    """Holds one import's predictions, which are read early, until their posts are stored."""

    def __init__(self) -> None:
        self.kept: Counter[ModelKind] = Counter()  # those of the models in use
        self._of_other_models: Counter[tuple[ModelKind, str]] = Counter()
        self._waiting: dict[tuple[str, str], list[CarriedScore | CarriedReading]] = defaultdict(list)
        self._unfit: list[_Placed] = []

    def add(self, carried: CarriedScore | CarriedReading) -> None:
        if isinstance(carried, CarriedScore) or carried.thread.replies:
            self._waiting[_key(_post_of(carried))].append(carried)

    def save_for(self, connection: Connection, batch: Sequence[Post]) -> None:
        """Stores the batch's predictions.

        Call it in the batch's transaction, so that the worker doesn't redo them.
        """
        placed = []
        for post in batch if self._waiting else ():
            if waiting := self._waiting.pop(_key(post), None):
                # Two files may have the same text under the same number: "7" and "7~2".
                own = [one for one in waiting if _post_of(one).id == post.id] or waiting
                if others := [one for one in waiting if _post_of(one).id != _post_of(own[0]).id]:
                    self._waiting[_key(post)] = others
                placed += [(post.id, one) for one in waiting if _post_of(one).id == _post_of(own[0]).id]
        self._save(connection, placed)

    def save_rest(self, store: Store) -> None:
        """Stores the predictions of threads that were incomplete at first, and of earlier files' posts."""
        rest = self._unfit + [(_post_of(one).id, one) for group in self._waiting.values() for one in group]
        self._unfit = []
        self._waiting.clear()
        for start in range(0, len(rest), _PER_TRANSACTION):
            with store.writing() as connection:
                self._save(connection, rest[start : start + _PER_TRANSACTION])

    def warnings(self) -> Iterator[str]:
        if self._unfit:
            yield (
                "Predictions left out because the workspace has another text, or other replies, "
                f"for their posts: {len(self._unfit):,}. The worker makes new ones."
            )
        for (kind, model_id), count in self._of_other_models.items():
            if name := next((name for name in model_names(kind) if _id_of(kind, name) == model_id), None):
                state, step = (
                    f"{name}, which is not in use",
                    f"`chtrumor models use {kind} {name}` shows them",
                )
            else:
                state, step = f"{model_id}, which this workspace lacks", "Add and use that model to see them"
            yield f"Predictions stored but not shown: {count:,}, made by the model {state}. {step}."

    def _save(self, connection: Connection, placed: Iterable[_Placed]) -> None:
        by_model: dict[tuple[ModelKind, str], list[_Placed]] = defaultdict(list)
        for post_id, one in placed:
            kind = ModelKind.RANKER if isinstance(one, CarriedScore) else ModelKind.THREAD
            by_model[kind, one.model_id].append((post_id, one))
        for (kind, model_id), group in by_model.items():
            in_use = model_id == id_in_use(kind)
            save = _save_scores if kind is ModelKind.RANKER else _save_readings
            unfit = save(connection, model_id, group, in_use)
            self._unfit += unfit
            if in_use:
                self.kept[kind] += len(group) - len(unfit)
            elif len(group) > len(unfit):
                self._of_other_models[kind, model_id] += len(group) - len(unfit)


def _save_scores(connection: Connection, model_id: str, group: list[_Placed], in_use: bool) -> list[_Placed]:
    scored: list[ScoredPost] = [
        replace(one.scored, post=replace(one.scored.post, id=post_id))
        for post_id, one in group
        if isinstance(one, CarriedScore)
    ]
    saved = predictions.save_scores(connection, model_id, scored, in_use=in_use)
    return [(post_id, one) for post_id, one in group if (post_id, _post_of(one).text) not in saved]


def _save_readings(
    connection: Connection, model_id: str, group: list[_Placed], in_use: bool
) -> list[_Placed]:
    stored = {one.id: one for one in threads.threads_of(connection, {source_id for source_id, _ in group})}
    already_read = predictions.readings_of(connection, model_id, stored)
    unfit: list[_Placed] = []
    for source_id, one in group:
        thread = stored.get(source_id)
        if not (thread and isinstance(one, CarriedReading) and _shape(thread) == _shape(one.thread)):
            unfit.append((source_id, one))
        elif source_id not in already_read:
            predictions.save_reading(connection, model_id, thread, _renamed(one, thread), in_use=in_use)
    return unfit


def _key(post: Post) -> tuple[str, str]:
    """Returns a key for the post that doesn't change when its id gets a suffix."""
    return post.id.partition("~")[0], post.text


def _post_of(carried: CarriedScore | CarriedReading) -> Post:
    return carried.scored.post if isinstance(carried, CarriedScore) else carried.thread.source


def _shape(thread: Thread) -> list[object]:
    """Returns what `Thread.fingerprint` covers, with indexes in place of ids, which may get a suffix."""
    places: dict[str | None, int] = {post.id: place for place, post in enumerate(thread.posts)}
    return [
        (post.parent_id and places.get(post.parent_id, -1), post.author, post.text) for post in thread.posts
    ]


def _renamed(carried: CarriedReading, stored: Thread) -> ThreadReading:
    ids = {old.id: new.id for old, new in zip(carried.thread.posts, stored.posts, strict=True)}
    posts = tuple(
        replace(one, id=ids[one.id], parent_id=one.parent_id and ids[one.parent_id])
        for one in carried.reading.posts
    )
    return replace(carried.reading, id=stored.id, posts=posts)


def _id_of(kind: ModelKind, name: str) -> str | None:
    with suppress(ModelError):
        return find_model(kind, name).id
    return None
