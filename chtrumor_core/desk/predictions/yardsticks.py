"""Whose labels a model is measured against, and how fairly their posts were picked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from chtrumor_core.records.labels import Annotation, Labels, Origin, PickedBy
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.posts.streams import Stream

# A yardstick is one of these, or ONE_ANNOTATOR and then a name.
CURRENT, FILE, RANDOM, ONE_ANNOTATOR = "current", "file", "random", "by:"
PICKED_BY_A_MODEL = {PickedBy.QUEUE, PickedBy.TOP, PickedBy.UNCERTAIN, PickedBy.MODEL_DISAGREES}


@dataclass(frozen=True, slots=True)
class ChosenLabels:
    labels: Labels
    by_people: frozenset[str]  # ids of the posts that have a label from this desk
    picked_by_model: frozenset[str]  # of those, the ones that a model's scores put before the annotator


def yardsticks(store: Store, stream: Stream, questions: Collection[Question]) -> list[str]:
    """Returns CURRENT, and every other yardstick that has labels in this stream."""
    history = _history(store, stream, questions)
    labels = Labels(history)
    standing = [label for question in questions for _, label in labels.on(question)]
    names = sorted({name for label in standing for name in label.votes}, key=str.casefold)
    return [
        CURRENT,
        *[FILE] * any(label.from_file for label in standing),
        *[RANDOM] * any(one.picked_by is PickedBy.RANDOM for one in history),
        *(ONE_ANNOTATOR + name for name in names),
    ]


def chosen_labels(
    store: Store, stream: Stream, questions: Collection[Question], yardstick: str
) -> ChosenLabels:
    history = _history(store, stream, questions)
    at_random = {(one.post_id, one.question) for one in history if one.picked_by is PickedBy.RANDOM}

    def counts(one: Annotation) -> bool:
        if yardstick == FILE:
            return one.origin is Origin.FILE
        if yardstick == RANDOM:
            return (one.post_id, one.question) in at_random
        return yardstick == CURRENT or (
            one.origin is Origin.PERSON and yardstick == ONE_ANNOTATOR + one.annotator
        )

    counted = list(filter(counts, history))
    labels = Labels(counted)
    by_people = {
        (post_id, question)
        for question in questions
        for post_id, label in labels.on(question)
        if label.by_people and label.value
    }
    steered = {(one.post_id, one.question) for one in counted if one.picked_by in PICKED_BY_A_MODEL}
    return ChosenLabels(
        labels,
        frozenset(post_id for post_id, _ in by_people),
        frozenset(post_id for post_id, _ in (by_people & steered) - at_random),
    )


def _history(store: Store, stream: Stream, questions: Collection[Question]) -> Sequence[Annotation]:
    with store.reading() as connection:
        return [one for one, _ in annotations.history(connection, stream.id) if one.question in questions]
