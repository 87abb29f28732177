"""Alerts, and the stories that each has announced."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, func, insert, select, update

from chtrumor_core.store.claims.claim_tables import claims, with_merged
from chtrumor_core.store.engine.statements import in_chunks, upsert
from chtrumor_core.store.stories.membership import claims_in
from chtrumor_core.store.stories.tables import alerted_stories, alerts


@dataclass(frozen=True, slots=True)
class Alert:
    id: int
    view_id: int
    channel: str
    secret: str
    dashboard: str
    by: str
    sent_at: datetime | None
    error: str | None


def all_alerts(connection: Connection) -> list[Alert]:
    return [Alert(*row) for row in connection.execute(select(alerts).order_by(alerts.c.id))]


def add(connection: Connection, **values: object) -> int:
    return connection.execute(insert(alerts).returning(alerts.c.id), values).scalar_one()


def change(connection: Connection, alert_id: int, **values: object) -> None:
    connection.execute(update(alerts).where(alerts.c.id == alert_id).values(values))


def remove(connection: Connection, alert_id: int) -> None:
    connection.execute(delete(alerts).where(alerts.c.id == alert_id))


def announced(connection: Connection, alert_id: int) -> dict[int, int]:
    """Returns each announced story's size at the time, by its present id. Joined stories' sizes are added."""
    standing = claims.alias()
    joined = alerted_stories.join(claims).join(
        standing, standing.c.id == func.coalesce(claims.c.merged_into, claims.c.id)
    )
    query = select(func.coalesce(standing.c.story_id, standing.c.id), alerted_stories.c.posts).select_from(
        joined
    )
    sizes = Counter[int]()
    for story_id, posts in connection.execute(query.where(alerted_stories.c.alert_id == alert_id)):
        sizes[story_id] += posts
    return dict(sizes)


def remember(connection: Connection, alert_id: int, sizes: Mapping[int, int]) -> None:
    forget(connection, alert_id, sizes)
    rows = [{"alert_id": alert_id, "claim_id": story_id, "posts": posts} for story_id, posts in sizes.items()]
    upsert(connection, alerted_stories, rows)


def forget(connection: Connection, alert_id: int, story_ids: Iterable[int]) -> None:
    for ids in in_chunks(claims_in(connection, story_ids)):
        theirs = alerted_stories.c.claim_id.in_(with_merged(ids))
        connection.execute(delete(alerted_stories).where(alerted_stories.c.alert_id == alert_id, theirs))
