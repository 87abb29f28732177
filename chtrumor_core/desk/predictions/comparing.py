"""Rankers side by side, on the same labelled posts of a stream."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import BinaryIO

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.predictions.yardsticks import CURRENT, ChosenLabels, chosen_labels
from chtrumor_core.desk.queue.headline import Basis
from chtrumor_core.metrics.comparison import RankerResult, side_by_side
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions
from chtrumor_core.writers.runs import write_run

# A ranker joins once it has scored this share. Earlier, it would shrink the sample for all the others.
_SHARE_TO_TAKE_PART = 0.9


@dataclass(frozen=True, slots=True)
class Comparison:
    labelled: int
    results: list[RankerResult]  # in the order asked, without the rankers that the worker is still busy with
    basis: Basis


def compare_rankers(
    store: Store,
    stream: Stream,
    model_ids: Sequence[str],
    yardstick: str = CURRENT,
    *,
    include_seen: bool = False,
) -> Comparison:
    """A post that any of the rankers was trained on is left out for all of them, unless `include_seen`."""
    chosen, ids = _labelled(store, stream, yardstick)
    by_model = {model_id: _scored(store, stream, model_id, chosen, ids) for model_id in model_ids}
    by_model = {
        name: scored for name, scored in by_model.items() if len(scored) > _SHARE_TO_TAKE_PART * len(ids)
    }
    first = next(iter(by_model.values()), {})
    shared = [post_id for post_id in first if all(post_id in scored for scored in by_model.values())]
    # A blanked post's score is not that of the text that was labelled.
    readable = [post_id for post_id in shared if not first[post_id].post.deleted]
    columns = {model_id: [scored[post_id] for post_id in readable] for model_id, scored in by_model.items()}
    results, seen = side_by_side(columns, include_seen=include_seen)
    used = [one.post.id for one in results[0].scored] if results else []
    basis = Basis(
        pending=len(ids) - len(shared),
        trained_on=seen,
        by_people=len(chosen.by_people.intersection(used)),
        picked_by_model=len(chosen.picked_by_model.intersection(used)),
    )
    return Comparison(len(ids), results, basis)


@needs(Right.EXPORT)
def export_run(store: Store, stream: Stream, model_id: str, yardstick: str, out: BinaryIO) -> None:
    """Writes a CheckThat! run file. It includes training posts, as the official scorer needs every post."""
    scored = _scored(store, stream, model_id, *_labelled(store, stream, yardstick))
    write_run(sorted(scored.values(), key=lambda one: -one.score), model_id, out, stream.name)


def _labelled(store: Store, stream: Stream, yardstick: str) -> tuple[ChosenLabels, list[str]]:
    question = Question.CHECK_WORTHY
    chosen = chosen_labels(store, stream, [question], yardstick)
    with store.reading() as connection:
        ids = annotations.annotated_ids(connection, stream.id, question)
    return chosen, [post_id for post_id in ids if chosen.labels.of(post_id, question).value]


def _scored(
    store: Store, stream: Stream, model_id: str, chosen: ChosenLabels, ids: Sequence[str]
) -> dict[str, ScoredPost]:
    with store.reading() as connection:
        stored = predictions.scores_of(connection, model_id, ids, stream.id)
    return {one.post.id: replace(one, post=chosen.labels.applied(one.post)) for one in stored}
