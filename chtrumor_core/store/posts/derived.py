"""Keeps all that is derived from posts in step with them."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection

from chtrumor_core.records.posts import Post
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions import backlog
from chtrumor_core.store.queue import sources


def update_derived(connection: Connection, changed_ids: Collection[str], new: Sequence[Post] = ()) -> int:
    """Updates the threads, the Queue's tables and the worker's flags. Call it after writing any post.

    `new` are the posts that were just inserted. Returns how many posts the rebuilt threads hold.
    """
    backlog.queue_posts(connection, changed_ids)
    sources.refresh(connection, changed_ids)
    return threads.relink(connection, [*new, *posts_by_id(connection, changed_ids).values()], changed_ids)
