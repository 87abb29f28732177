"""Cuts a span of time into bins that start where a clock or a calendar would start them."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

MOST_BINS = 100
_DAY = timedelta(days=1)
_A_MONDAY = datetime(1970, 1, 5, tzinfo=UTC)


@dataclass(frozen=True, slots=True)
class BinSize:
    name: str
    step: timedelta
    months: int = 0  # where given, the calendar decides and `step` is only typical

    def number(self, time: datetime) -> int:
        if self.months:
            return (12 * time.year + time.month - 1) // self.months
        return (time - _A_MONDAY) // self.step

    def start(self, number: int) -> datetime:
        if self.months:
            year, month = divmod(number * self.months, 12)
            return datetime(year, month + 1, 1, tzinfo=UTC)
        return _A_MONDAY + number * self.step


_SIZES = (
    BinSize("minute", timedelta(minutes=1)),
    BinSize("5 minutes", timedelta(minutes=5)),
    BinSize("15 minutes", timedelta(minutes=15)),
    BinSize("hour", timedelta(hours=1)),
    BinSize("6 hours", timedelta(hours=6)),
    BinSize("day", _DAY),
    BinSize("week", 7 * _DAY),
    BinSize("month", 30 * _DAY, months=1),
    BinSize("year", 365 * _DAY, months=12),
)


def bin_size(first: datetime, last: datetime) -> BinSize:
    """Returns the smallest bin size that needs at most MOST_BINS, or else years."""
    return next((size for size in _SIZES if size.number(last) - size.number(first) < MOST_BINS), _SIZES[-1])
