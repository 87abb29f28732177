"""Stored posts. Their labels are annotations, so the posts read here carry none."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from operator import attrgetter
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from chtrumor_core.records.identity import row_key
from chtrumor_core.records.posts import Post
from chtrumor_core.store.engine.statements import in_chunks, insert_columns, rows_among
from chtrumor_core.store.factchecks.tables import look_ups
from chtrumor_core.store.queue import tallies
from chtrumor_core.store.tables import memberships, posts, scores

_FIELDS = tuple(field.name for field in fields(Post) if field.name in posts.columns)
POST_COLUMNS = tuple(posts.c[name] for name in _FIELDS)


def post_from(row: "Row[*tuple[Any, ...]]") -> Post:
    """Builds a post from a row that starts with POST_COLUMNS."""
    values = dict(zip(_FIELDS, row, strict=False))
    return Post(**{**values, "links": tuple(values["links"])})


def _values(post: Post) -> dict[str, Any]:
    return {name: getattr(post, name) for name in _FIELDS}


def posts_where(connection: Connection, condition: ColumnElement[bool]) -> list[Post]:
    rows = connection.execute(select(*POST_COLUMNS).where(condition).order_by(posts.c.number))
    return [post_from(row) for row in rows]


def posts_by_id(connection: Connection, ids: Iterable[str]) -> dict[str, Post]:
    return {
        post.id: post for chunk in in_chunks(ids) for post in posts_where(connection, posts.c.id.in_(chunk))
    }


def posts_showing(connection: Connection, picture_id: str) -> list[Post]:
    return posts_where(connection, posts.c.picture == picture_id)


def texts_by_id(connection: Connection, ids: Iterable[str]) -> dict[str, str]:
    return {
        row.id: row.text for row in rows_among(connection, select(*posts.c["id", "text"]), posts.c.id, ids)
    }


def has_real_posts(connection: Connection) -> bool:
    return connection.scalar(select(posts.c.number).where(~posts.c.invented).limit(1)) is not None


def latest_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(posts.c.number))) or 0


def add_posts(connection: Connection, new: Sequence[Post]) -> None:
    columns = {name: list(map(attrgetter(name), new)) for name in _FIELDS}
    columns["links"] = list(map(tuple, columns["links"]))
    columns["row_key"] = list(map(row_key, new))
    insert_columns(connection, posts, columns | {"thread_id": columns["id"], "unscored": [True] * len(new)})


def replace_post(connection: Connection, old: Post, new: Post) -> None:
    """Overwrites a post. If its text has changed, its scores and its matches are deleted."""
    connection.execute(update(posts).where(posts.c.id == old.id).values(_values(new)))
    if new.text != old.text:
        with tallies.kept_true(connection, [old.id]):
            connection.execute(delete(scores).where(scores.c.post_id == old.id))
        connection.execute(delete(look_ups).where(look_ups.c.post_id == old.id))


def posts_after(
    connection: Connection, stream_id: int | None, cursor: int, limit: int
) -> tuple[list[Post], int]:
    """Returns the next posts of a stream or the workspace in import order, and the next cursor."""
    order = posts.c.number if stream_id is None else memberships.c.position
    query = select(*POST_COLUMNS, order).where(order > cursor).order_by(order).limit(limit)
    if stream_id is not None:
        query = query.join_from(posts, memberships).where(memberships.c.stream_id == stream_id)
    rows = connection.execute(query).all()
    return [post_from(row) for row in rows], rows[-1][-1] if rows else cursor
