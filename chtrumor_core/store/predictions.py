"""Scores and thread readings."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, and_, func, select, update

from chtrumor_core.posts import Thread
from chtrumor_core.predictions import CantJudge, Phrase, ScoredPost, ThreadReading
from chtrumor_core.store import denials, tallies
from chtrumor_core.store.posts import POST_COLUMNS, post_from, posts_by_id
from chtrumor_core.store.statements import in_chunks, insert_new, upsert
from chtrumor_core.store.tables import memberships, posts, readings, scores, threads

_SCORE_COLUMNS = [
    scores.c[name] for name in ("score", "trained_on", "claim", "harm", "cant_judge", "phrases")
]


def scored_by(model_id: str) -> ColumnElement[bool]:
    """Joins `scores` to `posts`."""
    return and_(scores.c.post_id == posts.c.id, scores.c.model_id == model_id)


def save_scores(
    connection: Connection, model_id: str, scored: Sequence[ScoredPost], *, in_use: bool = True
) -> set[tuple[str, str]]:
    """Returns the ids and texts that now have a score. Unless the model is `in_use`, they stay queued."""
    # A post may have been deleted or rewritten while the model ran.
    now = posts_by_id(connection, (one.post.id for one in scored))
    fresh = [one for one in scored if one.post.id in now and now[one.post.id].text == one.post.text]
    rows = [{"model_id": model_id, "post_id": one.post.id, **_score_cells(one)} for one in fresh]
    with tallies.kept_true(connection, {one.post.id for one in fresh}):
        insert_new(connection, scores, rows)
    for ids in in_chunks(one.post.id for one in fresh) if in_use else ():
        connection.execute(update(posts).where(posts.c.id.in_(ids)).values(unscored=False))
    return {(one.post.id, one.post.text) for one in fresh}


def scores_of(
    connection: Connection, model_id: str, post_ids: Iterable[str], stream_id: int | None = None
) -> list[ScoredPost]:
    """Those that have a score, in the order that they joined the stream."""
    joined = and_(memberships.c.post_id == posts.c.id, memberships.c.stream_id == stream_id)
    query = (
        select(*POST_COLUMNS, *_SCORE_COLUMNS, memberships.c.position)
        .join_from(posts, scores, scored_by(model_id))
        .outerjoin(memberships, joined)
    )
    rows = [
        row for ids in in_chunks(post_ids) for row in connection.execute(query.where(posts.c.id.in_(ids)))
    ]
    rows.sort(key=lambda row: row.position or 0)
    return [_scored_from(row) for row in rows]


def _score_cells(scored: ScoredPost) -> dict[str, Any]:
    phrases = [(phrase.start, phrase.end, round(phrase.contribution, 3)) for phrase in scored.phrases]
    return {column.name: getattr(scored, column.name) for column in _SCORE_COLUMNS} | {"phrases": phrases}


def _scored_from(row: Row) -> ScoredPost:
    cant_judge = CantJudge(row.cant_judge) if row.cant_judge else None
    phrases = tuple(Phrase(*phrase) for phrase in row.phrases or ())
    return ScoredPost(post_from(row), row.score, row.trained_on, row.claim, row.harm, cant_judge, phrases)


def latest_score_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(scores.c.number))) or 0


def read_by(model_id: str) -> ColumnElement[bool]:
    """Joins `readings` to `threads` as they stand now."""
    return and_(
        readings.c.thread_id == threads.c.id,
        readings.c.model_id == model_id,
        readings.c.fingerprint == threads.c.fingerprint,
    )


def save_reading(
    connection: Connection, model_id: str, thread: Thread, reading: ThreadReading, *, in_use: bool = True
) -> None:
    """Unless the model is `in_use`, the thread stays queued."""
    if posts_by_id(connection, [thread.id]):
        row = {"thread_id": thread.id, "model_id": model_id, "fingerprint": thread.fingerprint()}
        upsert(connection, readings, [row | {"reading": asdict(reading)}])
        denials.save(connection, model_id, thread, reading)
        unchanged = update(threads).where(
            threads.c.id == thread.id, threads.c.fingerprint == row["fingerprint"]
        )
        if in_use:
            connection.execute(unchanged.values(unread=False, wanted_at=None))


def readings_of(connection: Connection, model_id: str, source_ids: Iterable[str]) -> dict[str, ThreadReading]:
    """Those that are of the thread as it stands now."""
    query = select(readings.c.thread_id, readings.c.reading).join_from(readings, threads, read_by(model_id))
    return {
        thread_id: ThreadReading.from_record(record)
        for ids in in_chunks(source_ids)
        for thread_id, record in connection.execute(query.where(threads.c.id.in_(ids)))
    }


def read_count(connection: Connection, model_id: str, source_ids: Iterable[str]) -> int:
    query = select(func.count()).select_from(threads.join(readings, read_by(model_id)))
    return sum(connection.scalar(query.where(threads.c.id.in_(ids))) or 0 for ids in in_chunks(source_ids))
