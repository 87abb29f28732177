"""A stream at a glance: its volume over time, its rising stories, and where the desk's work stands."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from chtrumor_core.desk.queue.queue import listing, queue_page
from chtrumor_core.desk.queue.time_bins import BinSize, bin_size
from chtrumor_core.desk.reads import reads
from chtrumor_core.records.spread import Period
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.queue import overview
from chtrumor_core.store.queue.cards import QueueEntry
from chtrumor_core.store.queue.overview import Bin, Totals
from chtrumor_core.store.queue.query import QueueQuery, Sort

# A growth of one means only that a post is new.
RISING_FROM = 2
_MOST_RISING = 10
_STRAY_SHARE = 0.02
_LEAST_MARGIN = timedelta(days=1)
_EARLIEST, _LATEST = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class Volume:
    totals: Totals
    bins: tuple[Bin, ...] = ()  # without gaps; none if no post has a time
    size: BinSize | None = None
    span: Period | None = None  # of the whole stream, without outlying dates

    @property
    def outside(self) -> int:
        """Posts that have a time, and are in no bin."""
        return self.totals.posts - self.totals.untimed - sum(one.posts for one in self.bins)


@dataclass(frozen=True, slots=True)
class Rising:
    entries: list[QueueEntry]
    period: Period | None


blanked_count = reads(origins.blanked_count)


def volume(store: Store, stream: Stream, model_id: str, latest: timedelta | None = None) -> Volume:
    """Counts posts over time, in the whole stream or in a period that ends with its last post."""
    with store.reading() as connection:
        totals = overview.totals(connection, stream.id, model_id)
        if totals.posts == totals.untimed:
            return Volume(totals)
        span = _span_without_strays(connection, stream.id, totals.posts - totals.untimed)
        first = span.last - latest if latest and latest < span.last - span.first else span.first
        size = bin_size(first, span.last)
        starts = [size.start(number) for number in range(size.number(first), size.number(span.last) + 1)]
        bins = overview.counts_by_time(connection, stream.id, model_id, starts, span.last)
    return Volume(totals, tuple(bins), size, span)


def rising(store: Store, stream: Stream, model_id: str, *, check_worthy: bool = False) -> Rising:
    """Returns the fastest-growing claims that are not dismissed."""
    query = QueueQuery(
        stream_id=stream.id,
        model_id=model_id,
        grouped=True,
        by_story=True,
        sort=Sort.GROWTH,
        check_worthy=check_worthy,
        statuses=frozenset(Status) - {Status.DISMISSED},
    )
    listed = listing(store, query)
    top = queue_page(store, listed, 1).entries[:_MOST_RISING]
    return Rising([one for one in top if one.spread.growth >= RISING_FROM], listed.period)


def status_counts(store: Store, stream: Stream) -> dict[Status, int]:
    with store.reading() as connection:
        return overview.status_counts(connection, stream.id)


def _span_without_strays(connection: Connection, stream_id: int, timed: int) -> Period:
    """Returns the stream's period without outliers.

    One post from years ago would squeeze the rest into one bar.
    """
    first, last = overview.time_range(connection, stream_id, skip=int(timed * _STRAY_SHARE))
    margin = max(last - first, _LEAST_MARGIN)
    limits = first - min(margin, first - _EARLIEST), last + min(margin, _LATEST - last)
    return Period(*overview.time_range(connection, stream_id, within=limits))
