"""A stream's source posts or their claims, ranked and filtered."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Select, exists, func, select

from chtrumor_core.records.spread import Period
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.engine.statements import rows_among, unindexed
from chtrumor_core.store.queue import order, shortcuts, tallies
from chtrumor_core.store.queue.order import Candidates
from chtrumor_core.store.queue.query import QueueQuery, Sort
from chtrumor_core.store.queue.sources import is_source_in, source_count
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import posts, scores

# Streams of up to this many sources are listed whole. Larger ones are listed as far as someone reads.
WHOLE_UP_TO = 20_000
NO_RANK = 0
MOST_NEWER = 10_000  # counting stops here

_FIRST_CARDS = 200
_CARDS_FROM_ONE_SCAN = 10_000
_RANKED_BEYOND = 1000


@dataclass(frozen=True, slots=True)
class Listing:
    """The matching cards in order, at 16 bytes each."""

    query: QueueQuery
    keys: Sequence[int]  # a story's or a claim's id, or the negated number of a post that stands alone
    ranks: Sequence[int]  # by score; NO_RANK far down a large stream, where counting would take a scan
    unfiltered: int  # how many cards the stream has; of a large one, at least
    period: Period | None
    leads: Mapping[int, str]  # by key, where the order rests on one post of a claim: the card shows that one
    is_complete: bool = True


def listing(connection: Connection, query: QueueQuery, weights: Mapping[str, float] | None = None) -> Listing:
    """Lists a small stream's cards, or a large stream's first. Cards with `weights` come first, by weight."""
    period = period_of(connection, query)
    heaviest = order.heaviest_posts(connection, query, weights) if weights else {}
    leads = {key: one.post_id for key, one in heaviest.items() if key > 0}
    first = sorted(heaviest, key=heaviest.__getitem__, reverse=True)
    started = Listing(query, first, (), 0, period, leads, is_complete=False)
    return extended(connection, started, max(len(first) + 1, _FIRST_CARDS))


def extended(connection: Connection, listed: Listing, length: int) -> Listing:
    """Lengthens a listing to at least this many cards. The cards that it already has keep their places."""
    if listed.is_complete or len(listed.keys) >= length:
        return listed
    query, size = listed.query, source_count(connection, listed.query.stream_id)
    everything: Candidates = "all" if size <= WHOLE_UP_TO else None
    candidates = everything or shortcuts.few_candidates(connection, query)
    length = max(length, 2 * len(listed.ranks), _CARDS_FROM_ONE_SCAN * (query.sort is Sort.REACH))
    ranked = size if everything else _RANKED_BEYOND + (length if listed.ranks else 0)
    if candidates is not None:  # They must all be sorted anyway, so they are all listed.
        length = len(listed.keys) + (size if everything else 2 * shortcuts.FEW)
    keys, is_complete = _walked(connection, listed, length, candidates)
    top, _ = _walked(connection, replace(listed, query=query.unfiltered(), keys=()), ranked, everything)
    rank_of = {key: rank for rank, key in enumerate(top, 1)}
    ranks = array("q", [*listed.ranks, *(rank_of.get(key, NO_RANK) for key in keys[len(listed.ranks) :])])
    return replace(listed, keys=array("q", keys), ranks=ranks, unfiltered=len(top), is_complete=is_complete)


def _walked(
    connection: Connection, listed: Listing, length: int, candidates: Candidates
) -> tuple[list[int], bool]:
    """Returns the listing's keys with those that follow, and whether there are no more."""
    keys, regrouped = dict.fromkeys(listed.keys), set()
    for key, own_key in order.walk(connection, listed.query, listed.period, candidates, length):
        if own_key in keys:  # it may have got its claim since it was listed
            regrouped.add(key)
        elif key not in keys and key not in regrouped:
            if len(keys) >= length:
                return list(keys), False
            keys[key] = None
    return list(keys), True


def place_of(connection: Connection, listed: Listing, post_id: str) -> int | None:
    """Returns how many cards come before the one that holds the post."""
    joined = posts.outerjoin(claim_posts).outerjoin(claims, claims.c.id == claim_posts.c.claim_id)
    keys = select(-posts.c.number, order.card_key(listed.query)).select_from(joined)
    candidates = connection.execute(keys.where(posts.c.id == post_id)).first() or ()
    return next((listed.keys.index(key) for key in candidates if key in listed.keys), None)


def period_of(connection: Connection, query: QueueQuery) -> Period | None:
    """Returns the period that the stream's source posts cover, within the query's dates."""
    time = sources.c.created_at
    times = select(time).where(sources.c.stream_id == query.stream_id, time.is_not(None), *query.dates(time))
    first: datetime | None = connection.scalar(times.order_by(time).limit(1))
    last: datetime | None = connection.scalar(times.order_by(time.desc()).limit(1))
    return Period(first, last) if first and last else None


def languages(connection: Connection, stream_id: int) -> list[str]:
    """Returns the languages of the stream's source posts, the commonest first."""
    return [
        name for name, _ in tallies.by_name(connection, stream_id, tallies.Kind.SOURCES).most_common() if name
    ]


def numbers_of(connection: Connection, post_ids: Iterable[str]) -> frozenset[int]:
    return frozenset(
        row.number for row in rows_among(connection, select(posts.c.number), posts.c.id, post_ids)
    )


def scoring_state(
    connection: Connection, stream_id: int, model_id: str, since: int, joined_up_to: int | None = None
) -> tuple[int, int, int]:
    """Counts the stream's source posts, the scored ones, and those that are newer than either number."""
    scored = tallies.by_name(connection, stream_id, tallies.Kind.SCORED)[model_id]
    newer = _newer(connection, stream_id, model_id, since, joined_up_to) if since and scored else scored
    return source_count(connection, stream_id), scored, newer


def provisional_count(connection: Connection, stream_id: int, model_id: str) -> int:
    return tallies.by_name(connection, stream_id, tallies.Kind.PROVISIONAL)[model_id]


def _newer(
    connection: Connection, stream_id: int, model_id: str, since: int, joined_up_to: int | None
) -> int:
    def count(rows: Select[int]) -> int:
        return connection.scalar(select(func.count()).select_from(rows.limit(MOST_NEWER).subquery())) or 0

    by_model = unindexed(scores.c.model_id) == model_id

    def has_score(condition: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(scores.c.post_id == sources.c.post_id, by_model, condition)

    listed, is_later = select(sources.c.position), scores.c.number > since
    # Whichever is shorter is read: the stream, or what has been scored since in any stream.
    if (
        source_count(connection, stream_id)
        < (connection.scalar(select(func.max(scores.c.number))) or 0) - since
    ):
        newer = count(listed.where(sources.c.stream_id == stream_id, has_score(is_later)))
    else:
        newer = count(
            select(scores.c.number).where(is_later, by_model, is_source_in(stream_id, scores.c.post_id))
        )
    if joined_up_to is not None:
        joined = listed.where(sources.c.position > joined_up_to, unindexed(sources.c.stream_id) == stream_id)
        newer += count(joined.where(has_score(~is_later)))
    return min(newer, MOST_NEWER)


def repeat_count(connection: Connection) -> int:
    """Counts the workspace's repeats. Pages use it to notice cheaply that claims have changed."""
    placed, every = (select(func.count()).select_from(one).scalar_subquery() for one in (claim_posts, claims))
    merged = select(func.count()).where(claims.c.merged_into > 0).scalar_subquery()
    return connection.execute(select(placed - every + merged)).scalar_one()
