"""Keeps all that is derived from posts in step with them."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, update

from chtrumor_core.records.posts import Post
from chtrumor_core.store.claims import vectors
from chtrumor_core.store.factchecks.tables import look_ups
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions import backlog
from chtrumor_core.store.queue import sources
from chtrumor_core.store.tables import posts


def update_derived(connection: Connection, changed_ids: Collection[str], new: Sequence[Post] = ()) -> int:
    """Updates the threads, the Queue's tables and the worker's flags. Call it after writing any post.

    `new` are the posts that were just inserted. Returns how many posts the rebuilt threads hold.
    """
    backlog.queue_posts(connection, changed_ids)
    sources.refresh(connection, changed_ids)
    return threads.relink(connection, [*new, *posts_by_id(connection, changed_ids).values()], changed_ids)


def update_by_sentence(connection: Connection, post_ids: Sequence[str]) -> None:
    """Makes the worker group and match long posts again, once a new score names another claim sentence."""
    vectors.forget(connection, post_ids)
    connection.execute(update(posts).where(posts.c.id.in_(post_ids)).values(ungrouped=True))
    connection.execute(update(look_ups).where(look_ups.c.post_id.in_(post_ids)).values(edition=0))
