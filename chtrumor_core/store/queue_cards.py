"""What the cards on one page of the Queue show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, case, select

from chtrumor_core.predictions import ScoredPost
from chtrumor_core.spread import Period, Spread
from chtrumor_core.store.claim_tables import claim_posts
from chtrumor_core.store.predictions import scores_of
from chtrumor_core.store.queue import Listing
from chtrumor_core.store.queue_order import REPLIES, SCORED_SOURCES, SHARES
from chtrumor_core.store.queue_query import QueueQuery, held, post_filter
from chtrumor_core.store.source_tables import sources
from chtrumor_core.store.tables import posts, scores, threads

_POSTS_SHOWN = 9


@dataclass(frozen=True, slots=True)
class QueueEntry:
    scored: ScoredPost  # of a claim's posts that pass the filters, the best, or the most denied
    rank: int  # by score in the whole stream, whatever the filters and the order; or NO_RANK
    replies: int
    claim_id: int | None
    spread: Spread
    repeats: tuple[tuple[ScoredPost, int], ...]  # the next few of its posts, each with its replies


def entries(connection: Connection, listing: Listing, places: Sequence[int]) -> list[QueueEntry]:
    """Without the cards whose posts have been deleted, or merged into another, since they were listed."""
    members = _members(connection, listing.query, [listing.keys[place] for place in places])
    for key, rows in members.items():
        if lead := listing.leads.get(key):
            rows.sort(key=lambda row: row.id != lead)
    shown = (row.id for rows in members.values() for row in rows[:_POSTS_SHOWN])
    scored = {one.post.id: one for one in scores_of(connection, listing.query.model_id, shown)}
    found = []
    for place in places:
        if rows := members[listing.keys[place]]:
            (best, replies), *others = ((scored[row.id], row.replies) for row in rows[:_POSTS_SHOWN])
            spread = _spread(rows, listing.period)
            found.append(
                QueueEntry(best, listing.ranks[place], replies, rows[0].claim_id, spread, (*others,))
            )
    return found


def _members(connection: Connection, query: QueueQuery, keys: Sequence[int]) -> dict[int, list[Row[Any]]]:
    """Each card's posts, the one to show first."""
    rows, members = _in_order(query), defaultdict(list)
    for row in connection.execute(rows.where(posts.c.number.in_([-key for key in keys if key < 0]))):
        members[-row.number].append(row)
    placed = claim_posts.alias()
    in_claims = select(placed.c.post_id).where(placed.c.claim_id.in_([key for key in keys if key > 0]))
    for row in connection.execute(rows.where(sources.c.post_id.in_(in_claims))):
        members[row.claim_id].append(row)
    return members


def _in_order(query: QueueQuery) -> Select[Any]:
    passes = case((post_filter(query), 0), else_=1)
    return (
        select(*posts.c["id", "number", "created_at"])
        .add_columns(*claim_posts.c["claim_id", "wording"], REPLIES.label("replies"), SHARES.label("shares"))
        .select_from(SCORED_SOURCES.outerjoin(threads, threads.c.id == posts.c.id))
        .where(*held(query))
        .order_by(passes, scores.c.score.desc(), REPLIES.desc(), sources.c.position)
    )


def _spread(rows: Sequence[Row[Any]], period: Period | None) -> Spread:
    shares: dict[str | None, int] = defaultdict(int)
    for row in rows:
        shares[row.wording] = max(shares[row.wording], row.shares)
    reach = len(rows) + sum(row.replies for row in rows) + sum(shares.values())
    times = [row.created_at for row in rows if row.created_at]
    if not (period and times):
        return Spread(len(rows), reach)
    return Spread(len(rows), reach, period.growth(times), period.trend(times))
