"""The worker's queue of posts to group, which are those with the flag `posts.ungrouped`."""

from collections.abc import Iterable

from sqlalchemy import Connection, and_, exists, func, select, update

from chtrumor_core.records.posts import Post
from chtrumor_core.store.claims.claim_tables import post_vectors
from chtrumor_core.store.engine.statements import in_chunks
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.posts.streams import IN_ANY_STREAM
from chtrumor_core.store.tables import posts

_COUNTED_EXACTLY = 5000
_IS_SOURCE = and_(posts.c.thread_id == posts.c.id, IN_ANY_STREAM)


def flagged(connection: Connection, limit: int, *, scored_only: bool = False) -> tuple[list[Post], list[str]]:
    """Returns the next source posts to group, scored ones first, and the ids of any flagged replies."""
    query = select(*POST_COLUMNS, _IS_SOURCE.label("is_source")).where(posts.c.ungrouped)
    if scored_only:
        query = query.where(~posts.c.unscored)
    rows = connection.execute(query.order_by(posts.c.unscored, posts.c.number).limit(limit)).all()
    return [post_from(row) for row in rows if row.is_source], [row.id for row in rows if not row.is_source]


def unflag(connection: Connection, post_ids: Iterable[str]) -> None:
    for ids in in_chunks(post_ids):
        connection.execute(update(posts).where(posts.c.id.in_(ids)).values(ungrouped=False))


def unflag_replies(connection: Connection, post_ids: Iterable[str]) -> None:
    for ids in in_chunks(post_ids):
        connection.execute(update(posts).where(posts.c.id.in_(ids), ~_IS_SOURCE).values(ungrouped=False))


def is_any_embedded_otherwise(connection: Connection, embedder: str) -> bool:
    return bool(connection.scalar(select(exists().where(post_vectors.c.embedder != embedder))))


def flag_embedded_otherwise(connection: Connection, embedder: str) -> None:
    others = select(post_vectors.c.post_id).where(post_vectors.c.embedder != embedder)
    connection.execute(update(posts).where(posts.c.id.in_(others)).values(ungrouped=True))


def waiting(connection: Connection) -> int:
    """Counts the posts to group. For speed, a long queue's count includes replies, which are not grouped."""
    every = select(func.count()).where(posts.c.ungrouped)
    count = connection.execute(every).scalar_one()
    return count if count > _COUNTED_EXACTLY else connection.execute(every.where(_IS_SOURCE)).scalar_one()
