"""Counts over a whole stream: its posts by time, and its stories by status."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, case, func, literal, select

from chtrumor_core.records.triage import Status
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.posts.streams import thread_ids
from chtrumor_core.store.predictions.predictions import IS_CHECK_WORTHY, scored_by
from chtrumor_core.store.queue.queue import WHOLE_UP_TO
from chtrumor_core.store.queue.sources import source_count
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import memberships, posts, scores

_MEMBERS = memberships.join(posts)
_IS_SOURCE = posts.c.thread_id == posts.c.id
# As in the Queue, replies are not ranked, even those that were scored for the sake of their labels.
_IS_CHECK_WORTHY = and_(_IS_SOURCE, IS_CHECK_WORTHY)


@dataclass(frozen=True, slots=True)
class Totals:
    posts: int
    replies: int
    check_worthy: int
    unscored: int
    untimed: int
    untimed_check_worthy: int


@dataclass(frozen=True, slots=True)
class Bin:
    start: datetime
    posts: int
    check_worthy: int


def totals(connection: Connection, stream_id: int, model_id: str) -> Totals:
    untimed = posts.c.created_at.is_(None)
    parts = (
        ~_IS_SOURCE,
        _IS_CHECK_WORTHY,
        _IS_SOURCE & scores.c.score.is_(None),
        untimed,
        untimed & _IS_CHECK_WORTHY,
    )
    query = (
        select(func.count(), *(func.count().filter(part) for part in parts))
        .select_from(_MEMBERS.outerjoin(scores, scored_by(model_id)))
        .where(memberships.c.stream_id == stream_id)
    )
    counts: Sequence[int] = connection.execute(query).one()
    return Totals(*counts)


def time_range(
    connection: Connection, stream_id: int, *, skip: int = 0, within: tuple[datetime, datetime] | None = None
) -> tuple[datetime, datetime]:
    """Returns the first and last time, after skipping some posts at each end. Some post must have a time."""
    time = posts.c.created_at
    times = select(time).select_from(_MEMBERS).where(memberships.c.stream_id == stream_id)
    times = times.where(time.between(*within) if within else time.is_not(None))
    if not skip:
        first, last = connection.execute(times.with_only_columns(func.min(time), func.max(time))).one()
        return first, last
    # Source posts are indexed by time, and are a good enough sample.
    if source_count(connection, stream_id) > WHOLE_UP_TO:
        timed = select(sources.c.created_at).where(
            sources.c.stream_id == stream_id, sources.c.created_at.is_not(None)
        )
        if connection.scalar(timed.offset(2 * skip).limit(1)):
            times, time = timed, sources.c.created_at
    first, last = (
        connection.execute(times.order_by(order).offset(skip).limit(1)).scalar_one()
        for order in (time.asc(), time.desc())
    )
    return first, last


def counts_by_time(
    connection: Connection, stream_id: int, model_id: str, starts: Sequence[datetime], last: datetime
) -> list[Bin]:
    """Counts the posts in each bin. A bin ends where the next starts, and the final one ends with `last`."""
    timed = (
        select(_bin_number(starts, 0, len(starts)).label("bin"), _IS_CHECK_WORTHY.label("worthy"))
        .select_from(_MEMBERS.outerjoin(scores, scored_by(model_id)))
        .where(memberships.c.stream_id == stream_id, posts.c.created_at.between(starts[0], last))
        .subquery()
    )
    query = select(timed.c.bin, func.count(), func.count().filter(timed.c.worthy)).group_by(timed.c.bin)
    counts = {number: (every, worthy) for number, every, worthy in connection.execute(query)}
    return [Bin(start, *counts.get(number, (0, 0))) for number, start in enumerate(starts)]


def _bin_number(starts: Sequence[datetime], low: int, high: int) -> ColumnElement[int]:
    """Builds a binary search in SQL, because date arithmetic differs by database and SQLite's rounds."""
    if high - low == 1:
        return literal(low)
    middle = (low + high) // 2
    is_earlier = posts.c.created_at < starts[middle]
    return case((is_earlier, _bin_number(starts, low, middle)), else_=_bin_number(starts, middle, high))


def status_counts(connection: Connection, stream_id: int) -> dict[Status, int]:
    """Counts the stories that the Queue lists under each status. A post without a claim counts as new."""
    story = func.coalesce(claims.c.story_id, claims.c.id, -posts.c.number)
    status = func.coalesce(triage_states.c.status, Status.NEW.value).label("listed_as")
    query = (
        select(status, func.count(story.distinct()))
        .outerjoin_from(posts, claim_posts)
        .outerjoin(claims, claims.c.id == claim_posts.c.claim_id)
        .outerjoin(triage_states, triage_states.c.claim_id == claim_posts.c.claim_id)
        .where(posts.c.id.in_(thread_ids(stream_id)))
        .group_by("listed_as")
    )
    return dict.fromkeys(Status, 0) | {Status(name): count for name, count in connection.execute(query)}
