"""The ranked queue, as the pages read it."""

from dataclasses import dataclass, replace

from chtrumor_core.desk.queue.denials import count_denials
from chtrumor_core.desk.reads import reads
from chtrumor_core.records.spread import Period
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.factchecks.fact_checks import spreading_falsehoods
from chtrumor_core.store.posts import streams
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import denials, predictions
from chtrumor_core.store.queue import cards, queue
from chtrumor_core.store.queue.cards import QueueEntry
from chtrumor_core.store.queue.query import QueueQuery, Sort
from chtrumor_core.store.queue.queue import Listing

PAGE_SIZE = 20
# Enough for the fastest typist to go on while a slow server turns the page.
PAGES_AHEAD = 5


@dataclass(frozen=True, slots=True)
class QueuePage:
    entries: list[QueueEntry]
    number: int  # from 1
    pages: int
    matching: int
    period: Period | None
    is_complete: bool = True  # if not, the stream is large, and there are more cards and pages than counted


@dataclass(frozen=True, slots=True)
class ScoringState:
    sources: int
    scored: int
    newer: int  # scored since the list on the screen was drawn; counting may stop at MOST_NEWER


@dataclass(frozen=True, slots=True)
class Neighbours:
    previous_id: str | None = None
    next_id: str | None = None
    page: int | None = None


unread_count = reads(denials.unread_count)
repeat_count = reads(queue.repeat_count)
provisional_count = reads(queue.provisional_count)
latest_position = reads(streams.latest_position)
languages = reads(queue.languages)
denial_counts = reads(count_denials)


def listing(store: Store, query: QueueQuery) -> Listing:
    """Lists the cards in order. A page keeps the listing, so that paging is quick and cards stay in place."""
    with store.reading() as connection:
        query = _with_start(connection, query)
        if query.known_false:
            query = replace(query, among=spreading_falsehoods(connection))
        if not query.counts_denials:
            return queue.listing(connection, query)
        counts = count_denials(connection, query.stream_id, query.thread_model_id)
        if query.denial_share:
            denied = (post_id for post_id, one in counts.items() if (one.share or 0) >= query.denial_share)
            numbers = queue.numbers_of(connection, denied)
            query = replace(query, among=numbers if query.among is None else numbers & query.among)
        weights = {post_id: one.weight for post_id, one in counts.items() if one.weight is not None}
        return queue.listing(connection, query, weights if query.sort is Sort.DENIALS else None)


def _with_start(connection: Connection, query: QueueQuery) -> QueueQuery:
    period = queue.period_of(connection, query) if query.latest else None
    if period and query.latest and query.latest < period.last - period.first:
        query = replace(query, since=period.last - query.latest)
    elif period:
        query = replace(query, since=period.first)
    return query


def reaching(store: Store, listed: Listing, page: int) -> Listing:
    """Returns the listing, lengthened if it ends on this page or soon after."""
    with store.reading() as connection:
        return queue.extended(connection, listed, (page + PAGES_AHEAD) * PAGE_SIZE)


def queue_page(store: Store, asked: QueueQuery | Listing, number: int) -> QueuePage:
    """Returns one page of cards. A number past the end gives the last page."""
    listed = asked if isinstance(asked, Listing) else listing(store, asked)
    if number * PAGE_SIZE > len(listed.keys):
        listed = reaching(store, listed, number)
    places = range(len(listed.keys))
    pages = max(1, -(-len(places) // PAGE_SIZE))
    number = min(max(1, number), pages)
    with store.reading() as connection:
        entries = cards.entries(connection, listed, places[(number - 1) * PAGE_SIZE :][:PAGE_SIZE])
    return QueuePage(entries, number, pages, len(places), listed.period, listed.is_complete)


def neighbours(store: Store, asked: QueueQuery | Listing, post_id: str) -> Neighbours:
    """Returns the posts on the cards before and after the card that holds this post."""
    listed = asked if isinstance(asked, Listing) else listing(store, asked)
    with store.reading() as connection:
        place = queue.place_of(connection, listed, post_id)
        if place is None:
            return Neighbours()

        def nearest(places: range) -> str | None:
            still_there = (entry for one in places for entry in cards.entries(connection, listed, [one]))
            return next((entry.scored.post.id for entry in still_there), None)

        before, after = range(place - 1, -1, -1), range(place + 1, len(listed.keys))
        return Neighbours(nearest(before[:PAGE_SIZE]), nearest(after[:PAGE_SIZE]), place // PAGE_SIZE + 1)


def scoring_state(
    store: Store, stream: Stream, model_id: str, since: int, joined_up_to: int | None = None
) -> ScoringState:
    with store.reading() as connection:
        return ScoringState(*queue.scoring_state(connection, stream.id, model_id, since, joined_up_to))


def latest_numbers(store: Store) -> tuple[int, int]:
    """Returns the numbers of the latest score and annotation, which show when a page's metrics are stale."""
    with store.reading() as connection:
        return predictions.latest_score_number(connection), annotations.latest_number(connection)
