"""Reads a stream's cards in order, as far as the caller needs them."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, FromClause, Select, Subquery, and_, case, func, null, select

from chtrumor_core.records.spread import Period
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.engine.statements import in_bulk, unindexed
from chtrumor_core.store.queue.query import QueueQuery, Sort, claim_filter, held, post_filter
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import posts, scores, threads

REPLIES = func.coalesce(threads.c.replies, 0)
SHARES = func.coalesce(posts.c.reposts, 0) + func.coalesce(posts.c.likes, 0)
SCORED_SOURCES = (
    sources.join(scores, scores.c.post_id == sources.c.post_id)
    .join(posts, posts.c.id == sources.c.post_id)
    .outerjoin(claim_posts, claim_posts.c.post_id == sources.c.post_id)
)

SOURCES_IN_STORIES = SCORED_SOURCES.outerjoin(claims, claims.c.id == claim_posts.c.claim_id)

Rows = Select[*tuple[Any, ...]]
# Which source posts to sort: those with these ids, all of a small stream's, or None if there are too many.
Candidates = Sequence[str] | Literal["all"] | None


class Heaviest(NamedTuple):
    weight: float
    score: float
    post_id: str


def heaviest_posts(
    connection: Connection, query: QueueQuery, weights: Mapping[str, float]
) -> dict[int, Heaviest]:
    """Returns each card's post with the highest weight, among those that pass the filters."""
    passing = _passing(query, card_key(query), posts.c.id, scores.c.score)
    rows = connection.execute(passing.where(sources.c.post_id.in_(select(threads.c.id))))
    weighed = sorted((Heaviest(weights[one], score, one), key) for key, one, score in rows if one in weights)
    return {key: heaviest for heaviest, key in weighed}


def walk(
    connection: Connection,
    query: QueueQuery,
    period: Period | None,
    candidates: Candidates,
    cards_wanted: int,
) -> Iterator[tuple[int, int]]:
    """Yields a pair for each post that passes the filters: its card's key, and its key if it stood alone.

    Without `candidates`, it reads down the index of all scores.
    """
    for rows in _stretches(query, period, candidates):
        start, count = 0, cards_wanted * 3 // 2 + 1  # Some posts will share a card.
        while True:
            found = in_bulk(connection, rows.offset(start).limit(count))
            yield from ((key, own_key) for key, own_key in found)
            if len(found) < count:
                break
            start, count = start + count, 3 * count


def _stretches(query: QueueQuery, period: Period | None, candidates: Candidates) -> list[Rows]:
    """Returns the queries whose rows, one query after the other, are in the order asked for."""
    in_stream = sources.c.stream_id == query.stream_id
    if query.sort in (Sort.REACH, Sort.GROWTH):  # these add up each card's posts, so no index holds them
        if candidates is not None and candidates != "all":
            return [_by_measure(query, period, _with_repeats(query, candidates))]
        every = _by_measure(query, period, in_stream)
        if query.sort is Sort.GROWTH and query.grouped and period and candidates is None:
            # A post that stands alone grows by one at most, and most do stand alone.
            return [_by_measure(query, period, _is_repeated(query), at_least=2), every]
        return [every]
    passing, time = _passing(query, card_key(query), -posts.c.number), sources.c.created_at
    by_score = scores.c.score.desc(), sources.c.position
    if candidates is not None:
        newest = [time.desc().nulls_last()] * (query.sort is Sort.NEWEST)
        among = in_stream if candidates == "all" else sources.c.post_id.in_(candidates)
        return [passing.where(among).order_by(*newest, *by_score)]
    from_the_top = passing.where(scores.c.model_id == query.model_id).order_by(*by_score)
    if query.sort is not Sort.NEWEST:
        return [from_the_top]
    timed = passing.where(in_stream, time.is_not(None), *query.dates(time))
    return [
        timed.order_by(time.desc(), *by_score),
        *[from_the_top.where(time.is_(None))] * (not query.dates(time)),
    ]


def _by_measure(
    query: QueueQuery, period: Period | None, wanted: ColumnElement[bool], at_least: int | None = None
) -> Rows:
    cards = _cards(query, period, wanted)
    order = cards.c.measure.desc(), cards.c.score.desc(), cards.c.best.desc(), cards.c.position
    listed = select(cards.c.key, cards.c.key).where(cards.c.score.is_not(None)).order_by(*order)
    return listed if at_least is None else listed.where(cards.c.measure >= at_least)


def _passing(query: QueueQuery, *columns: ColumnElement[Any]) -> Rows:
    return select(*columns).select_from(_joined(query)).where(*held(query), _passes(query))


def _passes(query: QueueQuery) -> ColumnElement[bool]:
    return and_(post_filter(query), claim_filter(query, unindexed(claim_posts.c.claim_id)))


def _joined(query: QueueQuery) -> FromClause:
    return SOURCES_IN_STORIES if query.by_story else SCORED_SOURCES


def card_key(query: QueueQuery) -> ColumnElement[int]:
    story = [claims.c.story_id] * query.by_story
    return (
        func.coalesce(*story, claim_posts.c.claim_id, -posts.c.number) if query.grouped else -posts.c.number
    )


def _cards(query: QueueQuery, period: Period | None, wanted: ColumnElement[bool]) -> Subquery:
    """Selects each card, with the best `score` of its posts that pass the filters, and its `measure`."""
    joined, key = _joined(query), card_key(query)
    passes, time = _passes(query), posts.c.created_at
    groups: list[ColumnElement[Any]] = [key]
    measure: ColumnElement[Any] = null()
    if query.sort is Sort.REACH:
        joined = joined.outerjoin(threads, threads.c.id == posts.c.id)
        measure = func.count() + func.sum(REPLIES) + func.max(SHARES)
        groups.append(claim_posts.c.wording)
    elif period:
        earlier, recent = period.window_starts
        measure = func.sum(case((time > period.last, 0), (time > recent, 1), (time > earlier, -1), else_=0))
    columns = select(
        key.label("key"),
        func.max(scores.c.score).label("best"),
        func.min(sources.c.position).label("position"),
        func.max(scores.c.score).filter(passes).label("score"),
        measure.label("measure"),
    )
    cards = columns.select_from(joined).where(wanted, *held(query)).group_by(*groups).subquery()
    return _summed_over_wordings(cards) if query.sort is Sort.REACH else cards


def _is_repeated(query: QueueQuery) -> ColumnElement[bool]:
    counted, member, joiner, fellow = claim_posts.alias(), claim_posts.alias(), claims.alias(), claims.alias()
    repeated = select(counted.c.claim_id).group_by(counted.c.claim_id).having(func.count() > 1)
    is_wanted: ColumnElement[bool] = member.c.claim_id.in_(repeated)
    if query.by_story:
        shared = select(joiner.c.story_id).where(joiner.c.story_id != joiner.c.id)
        is_wanted = member.c.claim_id.in_(
            repeated.union(select(fellow.c.id).where(fellow.c.story_id.in_(shared)))
        )
    return sources.c.post_id.in_(select(member.c.post_id).where(is_wanted))


def _with_repeats(query: QueueQuery, post_ids: Sequence[str]) -> ColumnElement[bool]:
    named, own, repeat = posts.alias(), claim_posts.alias(), claim_posts.alias()
    their_claims = select(own.c.claim_id).where(own.c.post_id.in_(post_ids))
    is_wanted: ColumnElement[bool] = repeat.c.claim_id.in_(their_claims)
    if query.by_story:
        holder, fellow = claims.alias(), claims.alias()
        their_stories = select(holder.c.story_id).where(holder.c.id.in_(their_claims))
        fellows = select(fellow.c.id).where(fellow.c.story_id.in_(their_stories))
        is_wanted = repeat.c.claim_id.in_(their_claims.union(fellows))
    repeats = select(repeat.c.post_id).where(is_wanted)
    return sources.c.post_id.in_(repeats.union(select(named.c.id).where(named.c.id.in_(post_ids))))


def _summed_over_wordings(parts: Subquery) -> Subquery:
    columns = (
        *(func.max(parts.c[name]).label(name) for name in ("best", "score")),
        func.min(parts.c.position).label("position"),
        func.sum(parts.c.measure).label("measure"),
    )
    return select(parts.c.key, *columns).group_by(parts.c.key).subquery()
