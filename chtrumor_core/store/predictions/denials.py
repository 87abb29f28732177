"""Stores which replies the model takes for denials, so that the Queue never has to parse a reading."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Integer,
    Table,
    Text,
    and_,
    func,
    select,
)

from chtrumor_core.records.labels import Origin
from chtrumor_core.records.posts import Question, Stance, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.store.engine.statements import in_chunks, upsert
from chtrumor_core.store.queue.sources import is_source_in
from chtrumor_core.store.tables import annotations, metadata, posts, threads

read_denials = Table(
    "read_denials",
    metadata,
    Column("thread_id", ForeignKey("posts.id", ondelete="CASCADE"), primary_key=True),
    Column("model_id", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("replies_read", Integer, nullable=False),
    Column("denying", JSON, nullable=False),  # ids, since a label may overrule any of them
)


@dataclass(frozen=True, slots=True)
class ReadDenials:
    replies: int
    replies_read: int  # those that the model could judge
    denying: list[str]
    is_read: bool  # as the thread stands now


@dataclass(frozen=True, slots=True)
class StanceLabels:
    """The stance labels on the replies of some threads."""

    sources: dict[str, str]  # by labelled reply
    from_files: dict[str, str | None]
    by_people: set[str]


def save(connection: Connection, model_id: str, thread: Thread, reading: ThreadReading) -> None:
    replies = reading.judged_replies
    row = {
        "thread_id": thread.id,
        "model_id": model_id,
        "fingerprint": thread.fingerprint(),
        "replies_read": len(replies),
        "denying": [reply.id for reply in replies if reply.likeliest_stance is Stance.DENY],
    }
    upsert(connection, read_denials, [row])


def as_read(
    connection: Connection, stream_id: int, model_id: str, source_ids: Iterable[str] | None
) -> dict[str, ReadDenials]:
    """Returns the model's denials in those threads that have replies. None means all the stream's threads."""
    query = select(*threads.c["id", "replies"], *read_denials.c["replies_read", "denying"])
    query = query.outerjoin_from(threads, read_denials, _is_fresh(model_id))
    return {
        source_id: ReadDenials(replies, replies_read or 0, denying or [], is_read=replies_read is not None)
        for wanted in _among(threads.c.id, stream_id, source_ids)
        for source_id, replies, replies_read, denying in connection.execute(query.where(wanted))
    }


def stance_labels(connection: Connection, stream_id: int, source_ids: Iterable[str] | None) -> StanceLabels:
    """Reads the labels as bare rows. A data set labels every reply, so building Annotations would be slow."""
    query = (
        select(posts.c.id, posts.c.thread_id, annotations.c.origin, annotations.c.value)
        .join_from(posts, annotations)
        .where(annotations.c.question == Question.STANCE, posts.c.id != posts.c.thread_id)
        .where(func.coalesce(annotations.c.stream_id, stream_id) == stream_id)
        .order_by(annotations.c.number)
    )
    found = StanceLabels({}, {}, set())
    for wanted in _among(posts.c.thread_id, stream_id, source_ids):
        for reply_id, source_id, origin, value in connection.execute(query.where(wanted)):
            found.sources[reply_id] = source_id
            if origin == Origin.FILE:
                found.from_files[reply_id] = value
            else:
                found.by_people.add(reply_id)
    return found


def unread_count(
    connection: Connection, stream_id: int, model_id: str, source_ids: Iterable[str] | None = None
) -> int:
    """Counts the unread threads under these posts, or else in the whole stream."""
    query = select(func.count()).select_from(threads.outerjoin(read_denials, _is_fresh(model_id)))
    query = query.where(read_denials.c.thread_id.is_(None))
    parts = _among(threads.c.id, stream_id, source_ids)
    return sum(connection.execute(query.where(wanted)).scalar_one() for wanted in parts)


def _is_fresh(model_id: str) -> ColumnElement[bool]:
    return and_(
        read_denials.c.thread_id == threads.c.id,
        read_denials.c.model_id == model_id,
        read_denials.c.fingerprint == threads.c.fingerprint,
    )


def _among(
    source_id: ColumnElement[str], stream_id: int, source_ids: Iterable[str] | None
) -> Iterator[ColumnElement[bool]]:
    if source_ids is None:
        return iter([is_source_in(stream_id, source_id)])
    return (source_id.in_(ids) for ids in in_chunks(source_ids))
