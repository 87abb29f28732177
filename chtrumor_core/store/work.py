"""The worker's side of the database: its lease, what it is doing, and the jobs that pages hand it."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, delete, insert, or_, select, update

from chtrumor_core.store.engine.statements import insert_new, upsert
from chtrumor_core.store.tables import activities, jobs, leases


class JobState(StrEnum):
    WAITING = "waiting"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    kind: str
    title: str
    arguments: dict[str, Any]
    state: str
    result: dict[str, Any] | None
    error: str | None
    created_at: datetime

    @property
    def finished(self) -> bool:
        return self.state in (JobState.DONE, JobState.FAILED)


@dataclass(frozen=True, slots=True)
class Activity:
    duty: str
    task: str | None = None
    done: int | None = None
    total: int | None = None
    error: str | None = None
    updated_at: datetime | None = None


def hold_lease(connection: Connection, name: str, holder: str, seconds: float) -> bool:
    """Takes the lease if it is free, or renews it. False while someone else holds it."""
    now = datetime.now(UTC)
    ours = {"holder": holder, "expires_at": now + timedelta(seconds=seconds)}
    insert_new(connection, leases, [{"name": name, **ours}])
    free = or_(leases.c.holder == holder, leases.c.expires_at < now)
    return bool(connection.execute(update(leases).where(leases.c.name == name, free).values(ours)).rowcount)


def release_lease(connection: Connection, name: str, holder: str) -> None:
    connection.execute(delete(leases).where(leases.c.name == name, leases.c.holder == holder))


def is_leased(connection: Connection, name: str) -> bool:
    held = select(leases.c.name).where(leases.c.name == name, leases.c.expires_at >= datetime.now(UTC))
    return connection.scalar(held) is not None


def save_activity(connection: Connection, activity: Activity) -> None:
    row = {column.name: getattr(activity, column.name) for column in activities.columns}
    upsert(connection, activities, [row | {"updated_at": datetime.now(UTC)}])


def activity_of(connection: Connection, duty: str) -> Activity:
    row = connection.execute(select(activities).where(activities.c.duty == duty)).first()
    return Activity(*row) if row else Activity(duty)


def add_job(connection: Connection, kind: str, title: str, arguments: dict[str, Any]) -> int:
    row = {"kind": kind, "title": title, "arguments": arguments, "state": JobState.WAITING}
    added = insert(jobs).values(**row, created_at=datetime.now(UTC)).returning(jobs.c.id)
    return connection.execute(added).scalar_one()


def next_job(connection: Connection, kinds: Collection[str]) -> Job | None:
    """Returns the oldest unfinished job. A job that a crash left running is run again."""
    unfinished = select(jobs).where(jobs.c.state.in_([JobState.WAITING, JobState.RUNNING]))
    row = connection.execute(unfinished.where(jobs.c.kind.in_(kinds)).order_by(jobs.c.id).limit(1)).first()
    return Job(*row) if row else None


def update_job(
    connection: Connection,
    job_id: int,
    state: JobState,
    result: dict[str, Any] | None = None,
    error: str | None = None,
) -> None:
    connection.execute(
        update(jobs).where(jobs.c.id == job_id).values(state=state, result=result, error=error)
    )


def job_numbered(connection: Connection, job_id: int) -> Job | None:
    row = connection.execute(select(jobs).where(jobs.c.id == job_id)).first()
    return Job(*row) if row else None


def recent_jobs(connection: Connection, kinds: Collection[str], limit: int) -> list[Job]:
    latest = select(jobs).where(jobs.c.kind.in_(kinds)).order_by(jobs.c.id.desc()).limit(limit)
    return [Job(*row) for row in connection.execute(latest)]
