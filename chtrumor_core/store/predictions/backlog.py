"""The worker's queue: posts without a score, and threads without a current reading.

Searching for those would scan the workspace, so every candidate carries an indexed flag. Writers set the
flags. The worker recomputes them all when it starts or when the model changes.
"""

from collections.abc import Iterable

from sqlalchemy import ColumnElement, Connection, and_, exists, or_, select, update

from chtrumor_core.records.posts import DELETED_TEXT, Post, Question
from chtrumor_core.store.engine.statements import in_chunks
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.posts.streams import IN_ANY_STREAM
from chtrumor_core.store.predictions.predictions import read_by, scored_by
from chtrumor_core.store.queue.sources import IS_SHORTLISTED
from chtrumor_core.store.tables import IS_PROVISIONAL, annotations, posts, scores, threads

_LABELLED = exists().where(
    annotations.c.post_id == posts.c.id, annotations.c.question == Question.CHECK_WORTHY
)
# Sources, and the replies that count towards MAP or that the Queue lists.
_IS_RANKED = and_(IN_ANY_STREAM, or_(posts.c.thread_id == posts.c.id, _LABELLED, IS_SHORTLISTED))


def _lacks_score(model_id: str) -> ColumnElement[bool]:
    return and_(_IS_RANKED, ~exists().where(scored_by(model_id)))


def _lacks_reading(model_id: str) -> ColumnElement[bool]:
    return ~exists().where(read_by(model_id))


def queue_posts(connection: Connection, post_ids: Iterable[str]) -> None:
    """Flags posts for the worker to group again, and to score if the Queue ranks them."""
    for ids in in_chunks(post_ids):
        wrong = update(posts).where(posts.c.id.in_(ids), posts.c.unscored != _IS_RANKED)
        connection.execute(wrong.values(unscored=~posts.c.unscored))
        readable = update(posts).where(posts.c.id.in_(ids), posts.c.text != DELETED_TEXT)
        connection.execute(readable.values(ungrouped=True))  # A blanked post stays in its claim and story.


def queue_threads(connection: Connection, source_ids: Iterable[str]) -> None:
    for ids in in_chunks(source_ids):
        connection.execute(update(threads).where(threads.c.id.in_(ids)).values(unread=True))


def flag_unscored(connection: Connection, model_id: str, numbers: tuple[int, int] | None = None) -> None:
    """Flags the posts without a score. `numbers` limits that to a range of post numbers."""
    missed = update(posts).where(~posts.c.unscored, _lacks_score(model_id)).values(unscored=True)
    connection.execute(missed.where(posts.c.number.between(*numbers)) if numbers else missed)


def flag_unread(connection: Connection, model_id: str) -> None:
    connection.execute(update(threads).where(~threads.c.unread, _lacks_reading(model_id)).values(unread=True))


def has_flagged_posts(connection: Connection, more_than: int = 0) -> bool:
    return (
        connection.scalar(select(posts.c.number).where(posts.c.unscored).offset(more_than).limit(1))
        is not None
    )


def has_flagged_threads(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(threads.c.unread))))


def has_wanted_thread(connection: Connection) -> bool:
    return bool(connection.scalar(select(exists().where(threads.c.unread, threads.c.wanted_at.is_not(None)))))


def unflag_scored(connection: Connection, model_id: str) -> None:
    connection.execute(update(posts).where(posts.c.unscored, ~_lacks_score(model_id)).values(unscored=False))


def unflag_read(connection: Connection, model_id: str) -> None:
    connection.execute(
        update(threads).where(threads.c.unread, ~_lacks_reading(model_id)).values(unread=False)
    )


def set_post_aside(connection: Connection, post_id: str) -> None:
    connection.execute(update(posts).where(posts.c.id == post_id).values(unscored=False))


def set_thread_aside(connection: Connection, source_id: str) -> None:
    connection.execute(update(threads).where(threads.c.id == source_id).values(unread=False))


def unscored_posts(connection: Connection, model_id: str, limit: int) -> list[Post]:
    """Returns posts without a score, the latest import first, because someone is waiting for it."""
    query = select(*POST_COLUMNS).where(posts.c.unscored, _lacks_score(model_id))
    return [post_from(row) for row in connection.execute(query.order_by(posts.c.number.desc()).limit(limit))]


def best_provisional(connection: Connection, model_id: str, limit: int) -> list[Post]:
    query = (
        select(*POST_COLUMNS).join_from(scores, posts).where(scores.c.model_id == model_id, IS_PROVISIONAL)
    )
    return [post_from(row) for row in connection.execute(query.order_by(scores.c.score.desc()).limit(limit))]


def wanted_thread(connection: Connection, model_id: str) -> str | None:
    """Returns the unread thread that someone opened last."""
    wanted = select(threads.c.id).where(threads.c.unread, threads.c.wanted_at.is_not(None))
    return connection.scalar(
        wanted.where(_lacks_reading(model_id)).order_by(threads.c.wanted_at.desc()).limit(1)
    )


def unread_threads(connection: Connection, model_id: str, ranker_id: str, limit: int) -> list[str]:
    """Returns the ids of unread threads, the highest in the Queue first."""
    query = (
        select(threads.c.id)
        .outerjoin(scores, and_(scores.c.post_id == threads.c.id, scores.c.model_id == ranker_id))
        .where(threads.c.unread, _lacks_reading(model_id))
        .order_by(scores.c.score.desc().nulls_last())
    )
    return list(connection.scalars(query.limit(limit)))
