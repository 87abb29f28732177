"""Named streams, and which posts are in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select, update

from chtrumor_core.store.engine.statements import insert_columns, insert_new, rows_among
from chtrumor_core.store.queue import sources, tallies
from chtrumor_core.store.queue.tables import sources as source_rows
from chtrumor_core.store.tables import memberships, posts, streams

# A post that is in no stream is kept only for people's work on it. It is in no thread and no queue.
IN_ANY_STREAM = exists().where(memberships.c.post_id == posts.c.id).correlate(posts)


@dataclass(frozen=True, slots=True)
class Stream:
    id: int
    name: str
    created_at: datetime


def all_streams(connection: Connection) -> list[Stream]:
    """Returns the streams, newest first."""
    return [Stream(*row) for row in connection.execute(select(streams).order_by(streams.c.id.desc()))]


def stream_named(connection: Connection, name: str) -> Stream | None:
    row = connection.execute(select(streams).where(streams.c.name == name)).first()
    return Stream(*row) if row else None


def ensure_stream(connection: Connection, name: str) -> Stream:
    if not stream_named(connection, name):
        insert_new(connection, streams, [{"name": name, "created_at": datetime.now(UTC)}])
    stream = stream_named(connection, name)
    assert stream
    return stream


def rename(connection: Connection, stream_id: int, name: str) -> None:
    connection.execute(update(streams).where(streams.c.id == stream_id).values(name=name))


def add_members(connection: Connection, stream_id: int, post_ids: Sequence[str]) -> set[str]:
    """Adds the posts to the stream, and returns the ids that were not in it before."""
    there = select(memberships.c.post_id).where(memberships.c.stream_id == stream_id)
    known = {row.post_id for row in rows_among(connection, there, memberships.c.post_id, post_ids)}
    new = [post_id for post_id in dict.fromkeys(post_ids) if post_id not in known]
    before = latest_position(connection)
    insert_columns(connection, memberships, {"stream_id": [stream_id] * len(new), "post_id": new})
    tallies.add(connection, {(stream_id, tallies.Kind.POSTS, ""): len(new)})
    sources.add_since(connection, before)
    return set(new)


def in_no_stream(connection: Connection, post_ids: Iterable[str]) -> set[str]:
    query = select(posts.c.id).where(~IN_ANY_STREAM)
    return {row.id for row in rows_among(connection, query, posts.c.id, post_ids)}


def latest_namespace(connection: Connection, name: str) -> str | None:
    """Returns the namespace of the post that joined the stream last."""
    members = (
        select(posts.c.namespace).join_from(memberships, streams).join(posts).where(streams.c.name == name)
    )
    return connection.scalar(members.order_by(memberships.c.position.desc()).limit(1))


def latest_position(connection: Connection) -> int:
    """Returns the highest position in any stream. Posts that join later get higher ones."""
    return connection.scalar(select(func.max(memberships.c.position))) or 0


def post_count(connection: Connection, stream_id: int) -> int:
    return tallies.by_name(connection, stream_id, tallies.Kind.POSTS).total()


def holds_invented_posts(connection: Connection, stream_id: int) -> bool:
    invented = select(posts.c.id).where(posts.c.invented, has_joined(stream_id))
    return bool(connection.scalar(select(invented.exists())))


def is_member(stream_id: int) -> ColumnElement[bool]:
    """Returns a condition that is true of the stream's posts. It suits a query about the whole stream."""
    return posts.c.id.in_(select(memberships.c.post_id).where(memberships.c.stream_id == stream_id))


def has_joined(stream_id: int) -> ColumnElement[bool]:
    """Returns the same condition as `is_member`, for a query that starts from a few posts."""
    joined = memberships.alias()
    return exists().where(joined.c.post_id == posts.c.id, joined.c.stream_id == stream_id).correlate(posts)


def is_shown_in(stream_id: int) -> ColumnElement[bool]:
    """Returns a condition that is true of the stream's posts, and of the source posts of its replies."""
    return has_joined(stream_id) | sources.is_source_in(stream_id, posts.c.id)


def thread_ids(stream_id: int) -> Select[str]:
    """Selects the ids that the stream's Queue lists. A source post may belong to another stream."""
    listed = source_rows.alias()
    return select(listed.c.post_id).where(listed.c.stream_id == stream_id)


def newest_holding(connection: Connection, post_id: str) -> Stream | None:
    holding = select(streams).join(memberships).where(memberships.c.post_id == post_id)
    row = connection.execute(holding.order_by(streams.c.id.desc()).limit(1)).first()
    return Stream(*row) if row else None
