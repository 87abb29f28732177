"""One thread, with everything that is known about it."""

from dataclasses import dataclass

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ScoredPost, ThreadReading
from chtrumor_core.store import Store
from chtrumor_core.store.posts import streams, threads
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions


@dataclass(frozen=True, slots=True)
class Conversation:
    thread: Thread
    scored: ScoredPost | None  # the source, once the worker has reached it
    reading: ThreadReading | None  # None until the worker has read it, and for a post without replies


def open_conversation(
    store: Store, post_id: str, ranker_id: str, thread_model_id: str
) -> Conversation | None:
    """The thread that holds the post."""
    with store.reading() as connection:
        thread = threads.thread_of(connection, post_id)
        if thread is None:
            return None
        scored = predictions.scores_of(connection, ranker_id, [thread.id], provisional_too=True)
        reading = predictions.readings_of(connection, thread_model_id, [thread.id]).get(thread.id)
    return Conversation(thread, scored[0] if scored else None, reading)


@needs(Right.LOOK)
def read_next(store: Store, thread: Thread) -> None:
    """Puts the thread at the head of the worker's queue."""
    with store.writing() as connection:
        threads.mark_wanted(connection, thread.id)


def stream_showing(store: Store, post_id: str) -> Stream | None:
    """The newest stream that holds the post."""
    with store.reading() as connection:
        return streams.newest_holding(connection, post_id)
