"""One thread, with everything that is known about it."""

from dataclasses import dataclass

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.reads import reads
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import ScoredPost, Sentence, ThreadReading
from chtrumor_core.store import Store
from chtrumor_core.store.posts import streams, threads
from chtrumor_core.store.predictions import predictions


@dataclass(frozen=True, slots=True)
class Conversation:
    thread: Thread
    scored: ScoredPost | None  # the source, once the worker has reached it
    reading: ThreadReading | None  # None until the worker has read it, and for a post without replies


stream_showing = reads(streams.newest_holding)


def sentence_in(store: Store, post: Post, longer_than: int) -> Sentence | None:
    """Returns the sentence that carries a long post's claim, or None for a short or unscored post."""
    if len(post.text) <= longer_than:
        return None
    with store.reading() as connection:
        text = predictions.claim_sentences(connection, [post], longer_than).get(post.id)
    return Sentence(text, start := post.text.index(text), start + len(text)) if text else None


def excerpt(store: Store, post: Post, length: int) -> str:
    """Returns about this many characters of the post. A longer post is quoted from where its claim starts."""
    sentence = sentence_in(store, post, length)
    start = sentence.start if sentence and sentence.end > length else 0
    return "…" * (start > 0) + post.text[start : start + length] + "…" * (len(post.text) > start + length)


def open_conversation(
    store: Store, post_id: str, ranker_id: str, thread_model_id: str
) -> Conversation | None:
    """Returns the thread that holds the post, or None if there is no such post."""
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
