"""Keeps `sources` in step with memberships and threads."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, insert, select, true

from chtrumor_core.store import tallies
from chtrumor_core.store.source_tables import sources
from chtrumor_core.store.statements import in_chunks, unindexed
from chtrumor_core.store.tables import memberships, posts


def is_source_in(stream_id: int, post_id: ColumnElement[str]) -> ColumnElement[bool]:
    """One look-up for each row, so it suits a query that starts from a few posts."""
    listed = sources.alias()
    return exists().where(listed.c.post_id == post_id, listed.c.stream_id == stream_id)


def source_count(connection: Connection, stream_id: int) -> int:
    return tallies.by_name(connection, stream_id, tallies.Kind.SOURCES).total()


def add_since(connection: Connection, position: int) -> None:
    """For the posts that have just joined a stream, after this position."""
    is_listed = exists().where(
        sources.c.post_id == posts.c.thread_id, sources.c.stream_id == memberships.c.stream_id
    )
    _insert(connection, memberships.c.position > position, ~is_listed)
    tallies.add(connection, tallies.count(connection, sources.c.position > position))


def refresh(connection: Connection, post_ids: Iterable[str]) -> None:
    """For posts that have changed, or have gained or lost members of their threads."""
    chunks = list(in_chunks(post_ids))
    with tallies.kept_true(connection, (post_id for ids in chunks for post_id in ids)):
        for ids in chunks:  # all of them first, since a position may pass from one source to another
            connection.execute(delete(sources).where(sources.c.post_id.in_(ids)))
        for ids in chunks:
            _insert(connection, posts.c.thread_id.in_(ids))


def are_in_step(connection: Connection) -> bool:
    """They fall behind if a release from before these tables writes to the database. It takes a scan."""
    return tallies.every(connection) == _counted_afresh(connection)


def refill(connection: Connection) -> None:
    connection.execute(delete(sources))
    _insert(connection)
    changes = _counted_afresh(connection)
    changes.subtract(tallies.every(connection))
    tallies.add(connection, changes)


def _counted_afresh(connection: Connection) -> Counter[tallies.Key]:
    found = tallies.count(connection, true())
    members = select(memberships.c.stream_id, func.count()).group_by(memberships.c.stream_id)
    for stream_id, total in connection.execute(members):
        found[stream_id, tallies.Kind.POSTS, ""] = total
    return found


def _implied(*conditions: ColumnElement[bool]) -> Select[*tuple[Any, ...]]:
    """The rows for the members that meet the conditions, which are on `memberships` and `posts`."""
    groups = unindexed(memberships.c.stream_id).label("stream_id"), unindexed(posts.c.thread_id).label("id")
    members = select(func.min(memberships.c.position).label("position"), *groups)
    found = members.join_from(memberships, posts).where(*conditions).group_by(*groups).subquery()
    source = posts.alias()
    return select(found, source.c.created_at, source.c.language).join(source, source.c.id == found.c.id)


def _insert(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    connection.execute(insert(sources).from_select(list(sources.c), _implied(*conditions)))
