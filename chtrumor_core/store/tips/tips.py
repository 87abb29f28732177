"""Tips that wait for the worker, and its answers. A row lasts until its page has taken the answer."""

from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import JSON, Column, Connection, LargeBinary, Table, Text, delete, insert, select, update

from chtrumor_core.store.tables import UtcTime, metadata

_KEPT = timedelta(minutes=15)  # of a tip whose page was closed

tips = Table(
    "tips",
    metadata,
    Column("id", Text, primary_key=True),
    Column("asked_at", UtcTime, nullable=False),
    Column("text", Text),  # None once it has been answered
    Column("picture", LargeBinary),
    Column("answer", JSON),
)


class Waiting(NamedTuple):
    id: str
    text: str
    picture: bytes | None


def add(connection: Connection, tip: Waiting) -> None:
    connection.execute(insert(tips).values(**tip._asdict(), asked_at=datetime.now(UTC)))


def has_work(connection: Connection) -> bool:
    is_due = tips.c.text.is_not(None) | (tips.c.asked_at < datetime.now(UTC) - _KEPT)
    return connection.scalar(select(tips.c.id).where(is_due).limit(1)) is not None


def latest_waiting(connection: Connection) -> Waiting | None:
    waiting = select(*tips.c["id", "text", "picture"]).where(tips.c.text.is_not(None))
    row = connection.execute(waiting.order_by(tips.c.asked_at.desc()).limit(1)).first()
    return Waiting(*row) if row else None


def save_answer(connection: Connection, tip_id: str, answer: dict[str, Any]) -> None:
    answered = update(tips).values(text=None, picture=None, answer=answer, asked_at=datetime.now(UTC))
    connection.execute(answered.where(tips.c.id == tip_id))


def answer_to(connection: Connection, tip_id: str) -> dict[str, Any] | None:
    """Returns the worker's answer, or None while the tip waits."""
    row = connection.execute(select(tips.c.answer).where(tips.c.id == tip_id)).first()
    return row.answer if row else {"error": "The tip waited too long, and was deleted. Send it again."}


def forget(connection: Connection, tip_id: str) -> None:
    connection.execute(delete(tips).where(tips.c.id == tip_id))


def forget_old(connection: Connection) -> None:
    connection.execute(delete(tips).where(tips.c.asked_at < datetime.now(UTC) - _KEPT))
