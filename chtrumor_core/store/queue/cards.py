"""What the cards on one page of the Queue show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Select, case, func, select

from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.records.spread import Period, Spread, languages_among
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.engine.statements import rows_among, unindexed
from chtrumor_core.store.predictions.predictions import scores_of
from chtrumor_core.store.queue.order import REPLIES, SCORED_SOURCES, SHARES, SOURCES_IN_STORIES, card_key
from chtrumor_core.store.queue.query import QueueQuery, held, post_filter
from chtrumor_core.store.queue.queue import Listing
from chtrumor_core.store.queue.tables import sources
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
    """Returns the cards at these places, except those that were deleted or merged since they were listed."""
    members = _members(connection, listing.query, [listing.keys[place] for place in places])
    for key, rows in members.items():
        if lead := listing.leads.get(key):
            rows.sort(key=lambda row: row.id != lead)
    shown = (row.id for rows in members.values() for row in _shown(listing, rows))
    scored = {
        one.post.id: one for one in scores_of(connection, listing.query.model_id, shown, provisional_too=True)
    }
    found = []
    for place in places:
        if rows := members[listing.keys[place]]:
            (best, replies), *others = ((scored[row.id], row.replies) for row in _shown(listing, rows))
            spread = _spread(rows, listing.period)
            found.append(
                QueueEntry(best, listing.ranks[place], replies, rows[0].claim_id, spread, (*others,))
            )
    return found


def _shown(listing: Listing, rows: Sequence[Row[Any]]) -> Sequence[Row[Any]]:
    """Returns the posts that a card shows. A story shows each wording once before it shows a repeat."""
    if not listing.query.by_story:
        return rows[:_POSTS_SHOWN]
    firsts = set({row.claim_id: row.id for row in reversed(rows)}.values())
    return sorted(rows, key=lambda row: row.id not in firsts)[:_POSTS_SHOWN]


def _members(connection: Connection, query: QueueQuery, keys: Sequence[int]) -> dict[int, list[Row[Any]]]:
    """Returns each card's posts, starting with the one on its face."""
    rows, members = _in_order(query), defaultdict(list)
    for row in connection.execute(rows.where(posts.c.number.in_([-key for key in keys if key < 0]))):
        members[-row.number].append(row)
    placed, fellow, wanted = claim_posts.alias(), claims.alias(), [key for key in keys if key > 0]
    in_stories = select(fellow.c.id).where(fellow.c.story_id.in_(wanted) | fellow.c.id.in_(wanted))
    in_claims = select(placed.c.post_id).where(
        placed.c.claim_id.in_(in_stories if query.by_story else wanted)
    )
    for row in connection.execute(rows.where(sources.c.post_id.in_(in_claims))):
        members[row.key].append(row)
    return members


def _in_order(query: QueueQuery) -> Select[Any]:
    passes = case((post_filter(query), 0), else_=1)
    return (
        select(*posts.c["id", "number", "created_at", "author"], card_key(query).label("key"))
        .add_columns(func.coalesce(posts.c.language, claims.c.language).label("language"))
        .add_columns(*claim_posts.c["claim_id", "wording"], REPLIES.label("replies"), SHARES.label("shares"))
        .select_from(SOURCES_IN_STORIES.outerjoin(threads, threads.c.id == posts.c.id))
        .where(*held(query))
        .order_by(passes, scores.c.score.desc(), REPLIES.desc(), sources.c.position)
    )


def _spread(rows: Sequence[Row[Any]], period: Period | None) -> Spread:
    shares: dict[str | None, int] = defaultdict(int)
    for row in rows:
        shares[row.wording] = max(shares[row.wording], row.shares)
    reach = len(rows) + sum(row.replies for row in rows) + sum(shares.values())
    times = [row.created_at for row in rows if row.created_at]
    return Spread(
        len(rows),
        reach,
        period.growth(times) if period else 0,
        period.trend(times) if period and times else (),
        wordings=len({row.claim_id for row in rows}),
        accounts=len({row.author.casefold() for row in rows if row.author}),
        languages=languages_among(row.language for row in rows),
        first_seen=min(times, default=None),
    )


def lead_post(
    connection: Connection, model_id: str, stream_id: int | None, post_ids: Sequence[str]
) -> str | None:
    """Returns the post that a claim's card shows when no filter is set."""
    listed = SCORED_SOURCES.outerjoin(threads, threads.c.id == posts.c.id)
    keys = -scores.c.score, -REPLIES, sources.c.position, posts.c.id
    query = select(*keys).select_from(listed).where(scores.c.model_id == model_id)
    if stream_id is not None:
        query = query.where(unindexed(sources.c.stream_id) == stream_id)
    return min(map(tuple, rows_among(connection, query, posts.c.id, post_ids)), default=(None,))[-1]
