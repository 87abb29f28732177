"""Collectors: what each follows, how far it has got, and how it is doing."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, insert, select, true, update

from chtrumor_core.store.live.tables import collectors
from chtrumor_core.store.tables import streams


class CollectorState(StrEnum):
    STARTED = "started"
    STOPPED = "stopped"
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Collector:
    id: int
    source: str
    query: str
    stream_id: int
    stream: str
    options: dict[str, Any]
    cap: int
    count: int
    cost: float  # estimated, in US dollars
    cursor: dict[str, Any]
    state: str
    message: str | None  # why it is waiting, or why it ended
    note: str | None  # why posts may be missing
    heard_at: datetime | None  # when its source last answered
    changed_by: str | None  # who last set it up, started it or stopped it

    @property
    def started(self) -> bool:
        return self.state == CollectorState.STARTED

    @property
    def lease(self) -> str:
        """The name of the lease that the process running this collector holds."""
        return f"collector-{self.id}"


def _where(connection: Connection, condition: ColumnElement[bool]) -> list[Collector]:
    query = select(collectors, streams.c.name.label("stream")).join_from(collectors, streams)
    rows = connection.execute(query.where(condition).order_by(collectors.c.id.desc()))
    return [Collector(**row) for row in rows.mappings()]


def all_collectors(connection: Connection) -> list[Collector]:
    """Returns the collectors, newest first."""
    return _where(connection, true())


def started(connection: Connection) -> list[Collector]:
    return _where(connection, collectors.c.state == CollectorState.STARTED)


def numbered(connection: Connection, collector_id: int) -> Collector | None:
    return next(iter(_where(connection, collectors.c.id == collector_id)), None)


def add(
    connection: Connection, source: str, query: str, stream_id: int, cap: int, options: dict[str, Any]
) -> int:
    added = insert(collectors).values(
        source=source, query=query, stream_id=stream_id, cap=cap, options=options
    )
    fresh = added.values(count=0, cost=0.0, cursor={}, state=CollectorState.STOPPED)
    return connection.execute(fresh.returning(collectors.c.id)).scalar_one()


def change(connection: Connection, collector_id: int, **values: Any) -> None:
    connection.execute(update(collectors).where(collectors.c.id == collector_id).values(values))


def report(connection: Connection, collector_id: int, state: CollectorState, message: str) -> None:
    """Does nothing if someone has stopped the collector meanwhile."""
    ours = update(collectors).where(
        collectors.c.id == collector_id, collectors.c.state == CollectorState.STARTED
    )
    connection.execute(ours.values(state=state, message=message))


def remove(connection: Connection, collector_id: int) -> None:
    connection.execute(delete(collectors).where(collectors.c.id == collector_id))
