"""A thread that someone pasted to try the model on. It joins a stream only if they ask."""

from dataclasses import replace
from functools import cache

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.importing import ImportReport, import_posts
from chtrumor_core.paths import ASSETS
from chtrumor_core.readers.pasted import PastedThread, Split, read_pasted_thread
from chtrumor_core.records.phone_numbers import with_masked_senders
from chtrumor_core.records.posts import Thread
from chtrumor_core.store import Store


@cache
def example_text() -> str:
    return (ASSETS / "example-thread.txt").read_text(encoding="utf-8")


def thread_in(text: str, split: Split | None = None) -> PastedThread:
    """Reads a pasted thread. Posts of the example are marked as invented, so that no model learns them."""
    pasted = read_pasted_thread(text, split)
    invented = {(post.author, post.text) for post in read_pasted_thread(example_text()).thread.posts}
    posts = (
        replace(post, invented=True) if (post.author, post.text) in invented else post
        for post in pasted.thread.posts
    )
    return replace(pasted, thread=Thread(tuple(posts)))


@needs(Right.IMPORT)
def keep_thread(store: Store, thread: Thread, stream: str) -> ImportReport:
    return import_posts(store, with_masked_senders(thread.posts), ImportReport(stream), "a pasted thread")
