"""Keeps each post's thread up to date, while posts arrive in any order and from any file."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from sqlalchemy import Connection, bindparam, delete, select, update

from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.store.engine.statements import in_chunks, rows_among, upsert
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from, posts_where
from chtrumor_core.store.posts.streams import IN_ANY_STREAM
from chtrumor_core.store.predictions.backlog import queue_posts
from chtrumor_core.store.queue import sources
from chtrumor_core.store.tables import posts, threads


def relink(connection: Connection, arrived: Sequence[Post], changed: Iterable[str]) -> int:
    """Rebuilds every thread that the posts just stored or changed could belong to, and counts their posts.

    The `changed` ones may have lost a link, so the threads that they were in are rebuilt too.
    """
    named = {other for post in arrived for other in (post.parent_id, post.conversation_id) if other}
    mentioned = named | {post.id for post in arrived}
    touched = source_ids(connection, changed)
    for link in (posts.c.parent_id, posts.c.conversation_id):
        linking = select(link, posts.c.thread_id).distinct()
        for target, thread_id in rows_among(connection, linking, link, mentioned):
            named.add(target)  # such as a source that has arrived after its replies
            touched.add(thread_id)
    return rebuild(connection, touched | source_ids(connection, named))


def rebuild(connection: Connection, touched: set[str]) -> int:
    """Finds the threads among the posts that are now under these sources, and counts the posts."""
    members = select(*POST_COLUMNS, posts.c.thread_id, posts.c.number).where(IN_ANY_STREAM)
    rows = sorted(rows_among(connection, members, posts.c.thread_id, touched), key=lambda row: row.number)
    before = {row.id: row.thread_id for row in rows}
    rebuilt = find_threads(map(post_from, rows))

    moved = [
        {"moved_id": post.id, "thread_id": thread.id}
        for thread in rebuilt
        for post in thread.posts
        if before[post.id] != thread.id
    ]
    if moved:
        connection.execute(update(posts).where(posts.c.id == bindparam("moved_id")), moved)
        queue_posts(connection, (row["moved_id"] for row in moved))
        changed = {one for row in moved for one in (row["thread_id"], before[row["moved_id"]])}
        sources.refresh(connection, changed)
    with_replies = [thread for thread in rebuilt if thread.replies]
    for chunk in in_chunks(touched - {thread.id for thread in with_replies}):
        connection.execute(delete(threads).where(threads.c.id.in_(chunk)))
    summaries = [
        {"id": t.id, "replies": len(t.replies), "fingerprint": t.fingerprint(), "unread": True}
        for t in with_replies
    ]
    upsert(connection, threads, summaries)
    return len(rows)


def thread_of(connection: Connection, post_id: str) -> Thread | None:
    source_id = connection.scalar(select(posts.c.thread_id).where(posts.c.id == post_id))
    if source_id is None:
        return None
    return find_threads(posts_where(connection, posts.c.thread_id == source_id))[0]


def source_ids(connection: Connection, post_ids: Iterable[str]) -> set[str]:
    return {row.thread_id for row in rows_among(connection, select(posts.c.thread_id), posts.c.id, post_ids)}


def threads_of(connection: Connection, source_ids: Iterable[str]) -> list[Thread]:
    groups = (posts_where(connection, posts.c.thread_id.in_(chunk)) for chunk in in_chunks(source_ids))
    return [thread for group in groups for thread in find_threads(group)]


def ids_with_replies(connection: Connection, stream_id: int) -> list[str]:
    in_stream = sources.is_source_in(stream_id, threads.c.id)
    return list(connection.scalars(select(threads.c.id).where(in_stream).order_by(threads.c.id)))


def mark_wanted(connection: Connection, source_id: str) -> None:
    connection.execute(update(threads).where(threads.c.id == source_id).values(wanted_at=datetime.now(UTC)))
