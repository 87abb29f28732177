"""The append-only record of labels."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, exists, func, insert, or_, select

from chtrumor_core.records.labels import Annotation, Labels, Origin, PickedBy
from chtrumor_core.records.posts import Question
from chtrumor_core.store.engine.statements import insert_new, rows_among
from chtrumor_core.store.posts.streams import is_shown_in
from chtrumor_core.store.predictions.backlog import queue_posts
from chtrumor_core.store.queue.sources import is_source_in
from chtrumor_core.store.tables import annotations, posts

_FIELDS = tuple(field.name for field in fields(Annotation))
_COLUMNS = tuple(annotations.c[name] for name in _FIELDS)


def append(connection: Connection, new: Sequence[Annotation], stream_id: int | None = None) -> None:
    """Stores new annotations. Give `stream_id` only for a file's labels."""
    if new:
        rows = [{name: getattr(one, name) for name in _FIELDS} | {"stream_id": stream_id} for one in new]
        connection.execute(insert(annotations), rows)
        queue_posts(connection, (one.post_id for one in new if one.question == Question.CHECK_WORTHY))


def append_once(connection: Connection, new: Annotation, action: str | None) -> None:
    """Does nothing if that action is already on record."""
    insert_new(connection, annotations, [{name: getattr(new, name) for name in _FIELDS} | {"action": action}])
    if new.question == Question.CHECK_WORTHY:
        queue_posts(connection, [new.post_id])


def made_by_action(connection: Connection, action: str) -> Annotation | None:
    row = connection.execute(select(*_COLUMNS).where(annotations.c.action == action)).first()
    return _annotation(row) if row else None


def on_posts(connection: Connection, post_ids: Iterable[str], stream_id: int | None) -> list[Annotation]:
    """Returns the annotations on these posts, each post's oldest first."""
    query = select(*_COLUMNS).where(applies_in(stream_id)).order_by(annotations.c.number)
    return [_annotation(row) for row in rows_among(connection, query, annotations.c.post_id, post_ids)]


def on_question(connection: Connection, stream_id: int, question: Question) -> list[Annotation]:
    """Returns the answers to one question in the stream's threads, oldest first."""
    query = select(*_COLUMNS).join_from(annotations, posts).order_by(annotations.c.number)
    asked = query.where(annotations.c.question == question, applies_in(stream_id))
    return [_annotation(row) for row in connection.execute(asked.where(in_threads_of(stream_id)))]


def latest_by_people(connection: Connection, stream_id: int, limit: int) -> list[tuple[Annotation, str]]:
    """Returns people's annotations with their posts' texts, newest first."""
    query = (
        select(*_COLUMNS, posts.c.text).join_from(annotations, posts).order_by(annotations.c.number.desc())
    )
    found = query.where(annotations.c.origin != Origin.FILE, in_threads_of(stream_id)).limit(limit)
    return [(_annotation(row), row.text) for row in connection.execute(found)]


def in_threads_of(stream_id: int) -> ColumnElement[bool]:
    """Returns a condition that is true of the posts in the stream's threads."""
    return is_source_in(stream_id, posts.c.thread_id)


def labels_of(connection: Connection, post_ids: Iterable[str], stream_id: int | None) -> Labels:
    """Returns people's labels and those of the stream's files. Without a stream, the latest file counts."""
    return Labels(on_posts(connection, post_ids, stream_id))


def history(connection: Connection, stream_id: int | None) -> list[tuple[Annotation, str]]:
    """Returns a stream's or the workspace's annotations, oldest first, each with its post's text."""
    query = select(*_COLUMNS, posts.c.text).join_from(annotations, posts).order_by(annotations.c.number)
    if stream_id is not None:
        query = query.where(applies_in(stream_id), in_threads_of(stream_id))
    return [(_annotation(row), row.text) for row in connection.execute(query)]


def annotated_ids(connection: Connection, stream_id: int, question: Question) -> list[str]:
    query = select(annotations.c.post_id).join_from(annotations, posts).distinct()
    shown = is_shown_in(stream_id)
    return list(
        connection.scalars(query.where(annotations.c.question == question, applies_in(stream_id), shown))
    )


def has_answer(post_id: ColumnElement[str], question: Question, stream_id: int) -> ColumnElement[bool]:
    """Returns a condition that a file or a person has labelled the post, and not taken the label back."""
    later = annotations.alias()
    same = ("post_id", "question", "origin")
    superseded = exists().where(
        later.c.number > annotations.c.number,
        later.c.origin != Origin.FILE,
        or_(later.c.annotator == annotations.c.annotator, later.c.origin == Origin.RULING),
        *(later.c[name] == annotations.c[name] for name in same),
    )
    return exists().where(
        annotations.c.post_id == post_id,
        annotations.c.question == question,
        annotations.c.value.is_not(None),
        applies_in(stream_id),
        ~superseded,
    )


def latest_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(annotations.c.number))) or 0


def applies_in(stream_id: int | None) -> ColumnElement[bool]:
    if stream_id is None:
        return annotations.c.number.is_not(None)
    return or_(annotations.c.stream_id.is_(None), annotations.c.stream_id == stream_id)


def _annotation(row: "Row[*tuple[Any, ...]]") -> Annotation:
    values = dict(zip(_FIELDS, row, strict=False))
    values["question"], values["origin"] = Question(row.question), Origin(row.origin)
    values["picked_by"] = row.picked_by and PickedBy(row.picked_by)
    return Annotation(**values)
