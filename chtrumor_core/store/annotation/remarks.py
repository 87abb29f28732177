"""The append-only record of comments, flags and skips."""

from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, Row, func, select

from chtrumor_core.records.labels import Remark, RemarkKind
from chtrumor_core.records.posts import Question
from chtrumor_core.store.annotation.annotations import in_threads_of
from chtrumor_core.store.engine.statements import insert_new, rows_among
from chtrumor_core.store.tables import posts, remarks

_OLDEST_FIRST = select(*(remarks.c[field.name] for field in fields(Remark))).order_by(remarks.c.number)


def append_once(connection: Connection, new: Remark, action: str | None) -> None:
    """Does nothing if that action is already on record."""
    insert_new(connection, remarks, [asdict(new) | {"action": action}])


def made_by_action(connection: Connection, action: str) -> Remark | None:
    row = connection.execute(_OLDEST_FIRST.where(remarks.c.action == action)).first()
    return _remark(row) if row else None


def on_posts(connection: Connection, post_ids: Iterable[str]) -> list[Remark]:
    """Returns the remarks on these posts, each post's oldest first."""
    return [_remark(row) for row in rows_among(connection, _OLDEST_FIRST, remarks.c.post_id, post_ids)]


def history(connection: Connection, stream_id: int | None, question: Question | None = None) -> list[Remark]:
    """Returns the remarks in a stream's threads, or in the whole workspace, oldest first."""
    query = _OLDEST_FIRST
    if stream_id is not None:
        query = query.join_from(remarks, posts).where(in_threads_of(stream_id))
    if question:
        query = query.where(remarks.c.question == question)
    return [_remark(row) for row in connection.execute(query)]


def latest_number(connection: Connection) -> int:
    return connection.scalar(select(func.max(remarks.c.number))) or 0


def _remark(row: "Row[*tuple[Any, ...]]") -> Remark:
    return Remark(**{**row._asdict(), "question": Question(row.question), "kind": RemarkKind(row.kind)})
