"""A stream's threads in the order that they were posted."""

from collections.abc import Iterable

from sqlalchemy import Connection, insert, literal, select

from chtrumor_core.store.engine.statements import in_chunks
from chtrumor_core.store.tables import annotations, memberships, posts


def threads_in_time(connection: Connection, stream_id: int, up_to: int) -> list[list[str]]:
    """Returns the ids of the posts that had joined by position `up_to`, by thread. Undated ones come last."""
    members = select(posts.c.thread_id, posts.c.id).join_from(memberships, posts)
    query = members.where(memberships.c.stream_id == stream_id, memberships.c.position <= up_to)
    threads: dict[str, list[str]] = {}
    in_time = query.order_by(posts.c.created_at.asc().nulls_last(), memberships.c.position)
    for thread_id, post_id in connection.execute(in_time):
        threads.setdefault(thread_id, []).append(post_id)
    return list(threads.values())


def copy_gold_labels(connection: Connection, post_ids: Iterable[str], origin_id: int, stream_id: int) -> None:
    """Copies the files' labels to the replay's stream, because they hold only in their own stream."""
    copied = [column for column in annotations.columns if column.name not in ("number", "stream_id")]
    for ids in in_chunks(post_ids):
        theirs = select(*copied, literal(stream_id)).order_by(annotations.c.number)
        found = theirs.where(annotations.c.stream_id == origin_id, annotations.c.post_id.in_(ids))
        connection.execute(insert(annotations).from_select([*copied, annotations.c.stream_id], found))
