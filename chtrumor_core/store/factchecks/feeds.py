"""The feeds that keep archives fresh."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select, update

from chtrumor_core.store.factchecks.tables import fact_checks, feeds


@dataclass(frozen=True, slots=True)
class Feed:
    name: str  # also its archive's
    url: str
    hours: int
    due_at: datetime
    fetched_at: datetime | None = None
    etag: str | None = None
    modified: str | None = None
    release: str | None = None
    outcome: str | None = None
    error: str | None = None


def all_feeds(connection: Connection) -> list[Feed]:
    return [Feed(*row) for row in connection.execute(select(feeds).order_by(feeds.c.name))]


def add(connection: Connection, feed: Feed) -> None:
    connection.execute(insert(feeds).values(asdict(feed)))


def change(connection: Connection, name: str, **values: object) -> None:
    connection.execute(update(feeds).where(feeds.c.name == name).values(values))


def remove(connection: Connection, name: str) -> bool:
    return bool(connection.execute(delete(feeds).where(feeds.c.name == name)).rowcount)


def links_in(connection: Connection, archive: str) -> set[str]:
    query = select(fact_checks.c.url).where(fact_checks.c.archive == archive, ~fact_checks.c.withdrawn)
    return set(connection.scalars(query))
