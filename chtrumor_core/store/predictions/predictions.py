"""Scores and thread readings."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Text, and_, bindparam, delete, func, select, update

from chtrumor_core.records.outputs import Output
from chtrumor_core.records.posts import CHECK_WORTHY_FROM, Post, Thread
from chtrumor_core.records.predictions import (
    LONG_POST_CHARACTERS,
    CantJudge,
    Phrase,
    ScoredPost,
    Sentence,
    ThreadReading,
)
from chtrumor_core.store.engine.statements import in_chunks, insert_new, rows_among, unindexed, upsert
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from, posts_by_id
from chtrumor_core.store.predictions import denials
from chtrumor_core.store.queue import tallies
from chtrumor_core.store.tables import IS_PROVISIONAL, memberships, posts, readings, scores, threads

_DROPPED_AT_ONCE = 5000
_SCORE_COLUMNS = [column for column in scores.c if column.name not in ("number", "model_id", "post_id")]


def scored_by(model_id: str) -> ColumnElement[bool]:
    """Joins `scores` to `posts`."""
    return and_(scores.c.post_id == posts.c.id, scores.c.model_id == model_id)


IS_JUDGED = scores.c.cant_judge.is_(None)
IS_CHECK_WORTHY = and_(scores.c.score >= CHECK_WORTHY_FROM, IS_JUDGED)


def is_marked(output: Output) -> ColumnElement[bool]:
    return and_(scores.c.outputs[output.name].as_float() >= output.threshold, IS_JUDGED)


def save_scores(
    connection: Connection, model_id: str, scored: Sequence[ScoredPost], *, in_use: bool = True
) -> set[tuple[str, str]]:
    """Stores scores, and returns the ids and texts that got one.

    Unless the model is `in_use`, the posts stay in the worker's queue.
    """
    # A post may have been deleted or rewritten while the model ran.
    now = posts_by_id(connection, (one.post.id for one in scored))
    fresh = [one for one in scored if one.post.id in now and now[one.post.id].text == one.post.text]
    rows = [{"model_id": model_id, "post_id": one.post.id, **_score_cells(one)} for one in fresh]
    with tallies.kept_true(connection, {one.post.id for one in fresh}):
        insert_new(connection, scores, rows)
        # A provisional score is replaced in its own row, so that a page's held list keeps the card.
        if final := [{**row, "its_post": row["post_id"]} for row in rows if not row["provisional"]]:
            is_its_row = scores.c.post_id == bindparam("its_post"), unindexed(scores.c.model_id) == model_id
            connection.execute(update(scores).where(*is_its_row, IS_PROVISIONAL), final)
    for ids in in_chunks(one.post.id for one in fresh) if in_use else ():
        connection.execute(update(posts).where(posts.c.id.in_(ids)).values(unscored=False))
    return {(one.post.id, one.post.text) for one in fresh}


def drop_scores(
    connection: Connection, model_id: str, post_ids: Sequence[str], *, only_provisional: bool = False
) -> None:
    theirs = delete(scores).where(scores.c.post_id.in_(post_ids), unindexed(scores.c.model_id) == model_id)
    with tallies.kept_true(connection, post_ids):
        connection.execute(theirs.where(IS_PROVISIONAL) if only_provisional else theirs)


def unjudged_as_not_english(connection: Connection, model_id: str) -> list[str]:
    """Returns one batch of the posts that the model could not judge for not being in English."""
    query = select(scores.c.post_id).where(scores.c.cant_judge == CantJudge.NOT_ENGLISH)
    return list(
        connection.scalars(query.where(unindexed(scores.c.model_id) == model_id).limit(_DROPPED_AT_ONCE))
    )


def scores_of(
    connection: Connection,
    model_id: str,
    post_ids: Iterable[str],
    stream_id: int | None = None,
    *,
    provisional_too: bool = False,
) -> list[ScoredPost]:
    """Returns the posts that have a score, in the order that they joined the stream."""
    joined = and_(memberships.c.post_id == posts.c.id, memberships.c.stream_id == stream_id)
    query = (
        select(*POST_COLUMNS, *_SCORE_COLUMNS, memberships.c.position)
        .join_from(posts, scores, scored_by(model_id))
        .outerjoin(memberships, joined)
    )
    rows = sorted(rows_among(connection, query, posts.c.id, post_ids), key=lambda row: row.position or 0)
    return [_scored_from(row) for row in rows if provisional_too or not row.provisional]


def _score_cells(scored: ScoredPost) -> dict[str, Any]:
    return {
        **{name: getattr(scored, name) for name in ("score", "trained_on", "cant_judge", "provisional")},
        "phrases": [(phrase.start, phrase.end, round(phrase.contribution, 3)) for phrase in scored.phrases],
        "outputs": dict(scored.outputs) or None,
        "sentence_start": scored.sentence and scored.sentence.start,
        "sentence_end": scored.sentence and scored.sentence.end,
    }


def _scored_from(row: Row) -> ScoredPost:
    start, end = row.sentence_start, row.sentence_end
    return ScoredPost(
        post_from(row),
        row.score,
        row.trained_on,
        outputs={name: chance for name, chance in (row.outputs or {}).items() if chance is not None},
        cant_judge=CantJudge(row.cant_judge) if row.cant_judge else None,
        phrases=tuple(Phrase(*phrase) for phrase in row.phrases or ()),
        sentence=Sentence(row.text[start:end], start, end) if end else None,
        provisional=row.provisional,
    )


def claim_sentences(
    connection: Connection, some: Iterable[Post], longer_than: int = LONG_POST_CHARACTERS
) -> dict[str, str]:
    """Returns the sentence that carries each long post's claim, by post id, from its latest score."""
    texts = {post.id: post.text for post in some if len(post.text) > longer_than}
    query = select(*scores.c["post_id", "sentence_start", "sentence_end"]).where(scores.c.sentence_end > 0)
    rows = rows_among(connection, query.order_by(scores.c.number), scores.c.post_id, texts)
    return {post_id: texts[post_id][start:end] for post_id, start, end in rows}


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
    """Stores a reading. Unless the model is `in_use`, the thread stays in the worker's queue."""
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
    """Returns the readings that still match their threads, by thread id."""
    query = select(readings.c.thread_id, readings.c.reading).join_from(readings, threads, read_by(model_id))
    rows = rows_among(connection, query, threads.c.id, source_ids)
    return {row.thread_id: ThreadReading.from_record(row.reading) for row in rows}


def read_in_english_alone(connection: Connection, model_id: str) -> list[str]:
    """Returns the threads in which the model left a post unjudged for not being in English."""
    counts = denials.read_denials
    query = select(threads.c.id).join(readings, read_by(model_id))
    query = query.join(counts, and_(counts.c.thread_id == threads.c.id, counts.c.model_id == model_id))
    says_so = readings.c.reading.cast(Text).contains(f'"{CantJudge.NOT_ENGLISH}"')
    return list(connection.scalars(query.where(counts.c.replies_read < threads.c.replies, says_so)))


def drop_readings(connection: Connection, model_id: str, source_ids: Iterable[str]) -> None:
    for ids in in_chunks(source_ids):
        for table in (readings, denials.read_denials):
            connection.execute(delete(table).where(table.c.thread_id.in_(ids), table.c.model_id == model_id))


def read_count(connection: Connection, model_id: str, source_ids: Iterable[str]) -> int:
    query = select(func.count()).select_from(threads.join(readings, read_by(model_id)))
    return sum(count for (count,) in rows_among(connection, query, threads.c.id, source_ids))
