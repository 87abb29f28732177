"""Which of a stream's posts each question is asked about."""

from collections.abc import Iterable
from typing import NamedTuple

from sqlalchemy import BigInteger, Connection, and_, cast, exists, or_, select

from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import DELETED_TEXT, Question
from chtrumor_core.store.engine.statements import rows_among, unindexed
from chtrumor_core.store.posts.streams import thread_ids
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import annotations, posts, scores, threads

_EVEN = 0.5
# Multiplying by this (Fibonacci hashing) spreads any sample evenly over the stream.
_SCATTERING = 2_654_435_761


class Candidate(NamedTuple):
    id: str
    thread_id: str
    score: float | None  # the post's score if check-worthiness is asked, and else its source's
    trained_on: bool | None
    cant_judge: str | None


def candidates(
    connection: Connection,
    stream_id: int,
    question: Question,
    ranker_id: str,
    among: Iterable[str] | None = None,
) -> list[Candidate]:
    """Returns the posts that the question is asked about, thread by thread and in time order.

    Stance is asked about every post in a thread with replies, and other questions about source posts. A post
    that already has such a label is included too. `among` limits the threads, by their sources' ids.
    """
    is_source = posts.c.thread_id == posts.c.id
    usual = posts.c.thread_id.in_(select(threads.c.id)) if question is Question.STANCE else is_source
    labelled = exists().where(annotations.c.post_id == posts.c.id, annotations.c.question == question)
    scored = posts.c.id if question is Question.CHECK_WORTHY else posts.c.thread_id
    query = (
        select(posts.c.id, posts.c.thread_id, scores.c.score, scores.c.trained_on, scores.c.cant_judge)
        .outerjoin_from(
            posts,
            scores,
            and_(scores.c.post_id == scored, scores.c.model_id == ranker_id, ~scores.c.provisional),
        )
        .where(or_(usual, labelled), posts.c.text != DELETED_TEXT)
        .order_by(posts.c.thread_id, ~is_source, posts.c.created_at.asc().nulls_last(), posts.c.number)
    )
    if among is not None:
        return [Candidate(*row) for row in rows_among(connection, query, posts.c.thread_id, sorted(among))]
    in_stream = query.where(posts.c.thread_id.in_(thread_ids(stream_id)))
    return [Candidate(*row) for row in connection.execute(in_stream)]


def pool(
    connection: Connection, stream_id: int, question: Question, ranker_id: str, queue: PickedBy, size: int
) -> set[str]:
    """Returns about `size` source posts of a large stream, which include the head of the queue.

    No index holds the thread model's uncertainty, so for its questions the best-scored threads are taken.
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
