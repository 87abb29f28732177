"""The stored predictions of the models in use, against a stream's labels."""

from collections.abc import Collection

from chtrumor_core.desk.predictions.yardsticks import CURRENT, chosen_labels
from chtrumor_core.desk.queue.headline import Basis
from chtrumor_core.metrics.threads import StanceByVeracity, ThreadReport, stance_by_veracity, thread_report
from chtrumor_core.records.posts import Question, Thread
from chtrumor_core.store import Store
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions

THREAD_QUESTIONS = (Question.STANCE, Question.VERACITY)


def evaluate_threads(
    store: Store, stream: Stream, model_id: str, yardstick: str = CURRENT, *, include_seen: bool = False
) -> tuple[ThreadReport, Basis]:
    """Measures the thread model on the stream's labelled threads that have replies."""
    chosen = chosen_labels(store, stream, THREAD_QUESTIONS, yardstick)
    with store.reading() as connection:
        stored = threads.threads_of(connection, threads.ids_with_replies(connection, stream.id))
        applied = (Thread(tuple(map(chosen.labels.applied, thread.posts))) for thread in stored)
        labelled = [thread for thread in applied if thread.is_labelled]
        readings = predictions.readings_of(connection, model_id, (thread.id for thread in labelled))
    read = [thread for thread in labelled if thread.id in readings]
    used = [thread for thread in read if include_seen or not readings[thread.id].trained_on]

    def holding(post_ids: Collection[str]) -> int:
        return sum(any(post.id in post_ids for post in thread.posts) for thread in used)

    basis = Basis(
        pending=len(labelled) - len(read),
        trained_on=sum(readings[thread.id].trained_on for thread in read),
        by_people=holding(chosen.by_people),
        picked_by_model=holding(chosen.picked_by_model),
    )
    return thread_report(used, [readings[thread.id] for thread in used]), basis


def stances_by_verdict(store: Store, stream: Stream, model_id: str) -> StanceByVeracity:
    """Counts stances by verdict over every thread that the model has read, labelled or not."""
    with store.reading() as connection:
        ids = threads.ids_with_replies(connection, stream.id)
        return stance_by_veracity(predictions.readings_of(connection, model_id, ids).values())


def threads_read(store: Store, stream: Stream, model_id: str) -> tuple[int, int]:
    """How many of the stream's threads the model has read, and how many there are."""
    with store.reading() as connection:
        ids = threads.ids_with_replies(connection, stream.id)
        return predictions.read_count(connection, model_id, ids), len(ids)
