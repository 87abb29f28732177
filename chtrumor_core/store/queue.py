"""A stream's source posts or their claims, ranked and filtered."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, FromClause, Subquery, and_, case, func, null, select

from chtrumor_core.spread import Period
from chtrumor_core.store.claim_tables import claim_posts, claims
from chtrumor_core.store.predictions import scored_by
from chtrumor_core.store.queue_query import QueueQuery, Sort, claim_filter, held, post_filter
from chtrumor_core.store.statements import in_chunks
from chtrumor_core.store.tables import memberships, posts, scores, threads

REPLIES = func.coalesce(threads.c.replies, 0)
SHARES = func.coalesce(posts.c.reposts, 0) + func.coalesce(posts.c.likes, 0)


@dataclass(frozen=True, slots=True)
class Listing:
    """The matching cards in order, at 16 bytes each. Only making one scans the stream."""

    query: QueueQuery
    keys: Sequence[int]  # a claim's id, or the negated number of a post that stands alone
    ranks: Sequence[int]  # by score
    unfiltered: int  # how many cards the stream has
    period: Period | None
    leads: Mapping[int, str]  # by key, where the order rests on one post of a claim: the card shows that one


def listing(connection: Connection, query: QueueQuery, weights: Mapping[str, float] | None = None) -> Listing:
    """`weights`, of posts with replies, give an order that SQL can't. Cards without one go last."""
    period = period_of(connection, query)
    cards = _cards(query, period)
    is_listed = and_(cards.c.score.is_not(None), claim_filter(query, cards.c.claim_id))
    ranked = select(cards.c.key, case((is_listed, cards.c.score)), cards.c.measure)
    rows = connection.execute(ranked.order_by(cards.c.best.desc(), cards.c.position)).all()
    # Sorting the rest here costs less than numbering the rows in SQL.
    listed = [
        (key, rank, score, measure) for rank, (key, score, measure) in enumerate(rows, 1) if score is not None
    ]
    leads = _heaviest_posts(connection, query, weights) if weights else {}
    if weights:
        listed = [(key, rank, score, weights.get(leads.get(key, ""))) for key, rank, score, _ in listed]
    listed.sort(key=lambda card: (card[3] is not None, card[3], card[2]), reverse=True)
    keys, ranks = (array("q", [card[column] for card in listed]) for column in (0, 1))
    return Listing(
        query, keys, ranks, len(rows), period, {key: lead for key, lead in leads.items() if key > 0}
    )


def place_of(connection: Connection, listed: Listing, post_id: str) -> int | None:
    """How many cards come before the one that holds the post."""
    keys = select(-posts.c.number, claim_posts.c.claim_id).outerjoin_from(posts, claim_posts)
    candidates = connection.execute(keys.where(posts.c.id == post_id)).first() or ()
    return next((listed.keys.index(key) for key in candidates if key in listed.keys), None)


def period_of(connection: Connection, query: QueueQuery) -> Period | None:
    """Of the stream's source posts, within the query's dates."""
    dates = QueueQuery(stream_id=query.stream_id, model_id="", since=query.since, before=query.before)
    ends = select(func.min(posts.c.created_at), func.max(posts.c.created_at)).join_from(memberships, posts)
    ends = ends.where(memberships.c.stream_id == query.stream_id, posts.c.thread_id == posts.c.id)
    first, last = connection.execute(ends.where(post_filter(dates))).one()
    return Period(first, last) if first else None


def languages(connection: Connection, stream_id: int) -> list[str]:
    """The commonest first."""
    used = select(posts.c.language).join_from(memberships, posts).where(memberships.c.stream_id == stream_id)
    used = used.where(posts.c.language.is_not(None)).group_by(posts.c.language)
    return list(connection.scalars(used.order_by(func.count().desc(), posts.c.language)))


def numbers_of(connection: Connection, post_ids: Iterable[str]) -> frozenset[int]:
    chunks = (select(posts.c.number).where(posts.c.id.in_(ids)) for ids in in_chunks(post_ids))
    return frozenset(number for query in chunks for number in connection.scalars(query))


def scoring_state(
    connection: Connection, stream_id: int, model_id: str, since: int, joined_up_to: int | None = None
) -> tuple[int, int, int]:
    """The stream's sources, how many have a score, and how many of those came after either number."""
    sources = _sources(stream_id)
    is_newer = scores.c.number > since
    if joined_up_to is not None:
        is_newer |= sources.c.position > joined_up_to
    counts = select(func.count(), func.count(scores.c.number), func.count(scores.c.number).filter(is_newer))
    joined = sources.join(posts, posts.c.id == sources.c.id).outerjoin(scores, scored_by(model_id))
    total, scored, newer = connection.execute(counts.select_from(joined)).one()
    return total, scored, newer


def repeat_count(connection: Connection) -> int:
    """In the whole workspace: a quick way to notice that claims have changed."""
    placed = select(func.count()).select_from(claim_posts).scalar_subquery()
    apart = select(func.count()).where(claims.c.merged_into.is_(None)).scalar_subquery()
    return connection.execute(select(placed - apart)).scalar_one()


def _sources(stream_id: int) -> Subquery:
    return (
        select(posts.c.thread_id.label("id"), func.min(memberships.c.position).label("position"))
        .join_from(memberships, posts)
        .where(memberships.c.stream_id == stream_id)
        .group_by(posts.c.thread_id)
        .subquery()
    )


def _scored(sources: Subquery) -> FromClause:
    return (
        sources.join(posts, posts.c.id == sources.c.id)
        .join(scores, scores.c.post_id == sources.c.id)
        .outerjoin(claim_posts, claim_posts.c.post_id == sources.c.id)
    )


def _key(query: QueueQuery) -> ColumnElement[int]:
    return func.coalesce(claim_posts.c.claim_id, -posts.c.number) if query.grouped else -posts.c.number


def _cards(query: QueueQuery, period: Period | None) -> Subquery:
    """Every card, with the best `score` of its posts that pass the filters, and the `measure` to sort by."""
    sources = _sources(query.stream_id)
    joined, key = _scored(sources), _key(query)
    passes, time = post_filter(query), posts.c.created_at
    groups: list[ColumnElement[Any]] = [key]
    measure: ColumnElement[Any] = null()
    if query.sort is Sort.REACH:
        joined = joined.outerjoin(threads, threads.c.id == posts.c.id)
        measure = func.count() + func.sum(REPLIES) + func.max(SHARES)
        groups.append(claim_posts.c.wording)
    elif query.sort is Sort.NEWEST:
        measure = func.max(time).filter(passes)
    elif query.sort is Sort.GROWTH and period:
        earlier, recent = period.window_starts
        measure = func.sum(case((time > period.last, 0), (time > recent, 1), (time > earlier, -1), else_=0))
    columns = select(
        key.label("key"),
        func.max(claim_posts.c.claim_id).label("claim_id"),
        func.max(scores.c.score).label("best"),
        func.min(sources.c.position).label("position"),
        func.max(scores.c.score).filter(passes).label("score"),
        measure.label("measure"),
    )
    cards = columns.select_from(joined).where(*held(query, sources.c.position)).group_by(*groups).subquery()
    return _summed_over_wordings(cards) if query.sort is Sort.REACH else cards


def _heaviest_posts(
    connection: Connection, query: QueueQuery, weights: Mapping[str, float]
) -> dict[int, str]:
    """Of each card, among its posts that pass the filters."""
    sources = _sources(query.stream_id)
    passing = select(_key(query), posts.c.id, scores.c.score).select_from(_scored(sources))
    rows = connection.execute(passing.where(post_filter(query), *held(query, sources.c.position)))
    weighed = sorted(
        (weights[post_id], score, post_id, key) for key, post_id, score in rows if post_id in weights
    )
    return {key: post_id for *_, post_id, key in weighed}


def _summed_over_wordings(parts: Subquery) -> Subquery:
    columns = (
        *(func.max(parts.c[name]).label(name) for name in ("claim_id", "best", "score")),
        func.min(parts.c.position).label("position"),
        func.sum(parts.c.measure).label("measure"),
    )
    return select(parts.c.key, *columns).group_by(parts.c.key).subquery()
