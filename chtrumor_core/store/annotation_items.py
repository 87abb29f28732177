"""Which of a stream's posts each question is asked about."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, and_, cast, exists, or_, select

from chtrumor_core.labels import PickedBy
from chtrumor_core.posts import DELETED_TEXT, Question
from chtrumor_core.store.source_tables import sources
from chtrumor_core.store.statements import in_chunks, unindexed
from chtrumor_core.store.streams import thread_ids
from chtrumor_core.store.tables import annotations, posts, scores, threads

_EVEN = 0.5
_SCATTERING = 2_654_435_761  # Fibonacci hashing: any number of the first lie evenly over the stream


class Candidate(NamedTuple):
    id: str
    thread_id: str
    score: float | None  # for check-worthiness its own, and otherwise its source's
    trained_on: bool | None
    cant_judge: str | None


def candidates(
    connection: Connection,
    stream_id: int,
    question: Question,
    ranker_id: str,
    among: Iterable[str] | None = None,
) -> list[Candidate]:
    """Sources, or for stance the posts of threads with replies; and any that already has such a label.

    They come thread by thread: the source, then its replies in time order. `among` names the sources.
    """
    is_source = posts.c.thread_id == posts.c.id
    usual = posts.c.thread_id.in_(select(threads.c.id)) if question is Question.STANCE else is_source
    labelled = exists().where(annotations.c.post_id == posts.c.id, annotations.c.question == question)
    scored = posts.c.id if question is Question.CHECK_WORTHY else posts.c.thread_id
    query = (
        select(posts.c.id, posts.c.thread_id, scores.c.score, scores.c.trained_on, scores.c.cant_judge)
        .outerjoin_from(posts, scores, and_(scores.c.post_id == scored, scores.c.model_id == ranker_id))
        .where(or_(usual, labelled), posts.c.text != DELETED_TEXT)
        .order_by(posts.c.thread_id, ~is_source, posts.c.created_at.asc().nulls_last(), posts.c.number)
    )
    parts = (
        [posts.c.thread_id.in_(thread_ids(stream_id))]
        if among is None
        else [posts.c.thread_id.in_(ids) for ids in in_chunks(sorted(among))]
    )
    return [Candidate(*row) for part in parts for row in connection.execute(query.where(part))]


def pool(
    connection: Connection, stream_id: int, question: Question, ranker_id: str, queue: PickedBy, size: int
) -> set[str]:
    """About this many sources of a large stream, among which the head of the queue lies.

    The thread model's doubts are in no index, so they are looked for among the best-scored threads.
    """
    asked = select(sources.c.post_id)
    if question is Question.STANCE or (question is Question.VERACITY and queue is PickedBy.UNCERTAIN):
        asked = asked.where(unindexed(sources.c.post_id).in_(select(threads.c.id)))
    if queue is PickedBy.RANDOM:
        scattered = cast(sources.c.position, BigInteger) * _SCATTERING % 2**32
        parts = [asked.where(sources.c.stream_id == stream_id).order_by(scattered)]
    else:
        scored = asked.join(scores, scores.c.post_id == sources.c.post_id).where(
            scores.c.model_id == ranker_id, unindexed(sources.c.stream_id) == stream_id
        )
        parts = [scored.order_by(scores.c.score.desc())]
        if question is Question.CHECK_WORTHY and queue is PickedBy.UNCERTAIN:
            above = scores.c.score >= _EVEN
            parts = [parts[0].where(scores.c.score < _EVEN), scored.where(above).order_by(scores.c.score)]
    return {post_id for part in parts for post_id in connection.scalars(part.limit(size))}
