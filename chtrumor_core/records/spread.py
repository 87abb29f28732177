"""How far a claim has travelled, and how fast."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

TREND_POINTS = 16
WINDOWS = {
    timedelta(minutes=10): "10 minutes",
    timedelta(hours=1): "hour",
    timedelta(hours=6): "6 hours",
    timedelta(days=1): "day",
    timedelta(days=7): "week",
    timedelta(days=30): "30 days",
}


@dataclass(frozen=True, slots=True)
class Period:
    """From a stream's first post to its last. An archive's "now" is its last post, not the clock."""

    first: datetime
    last: datetime

    @property
    def window(self) -> timedelta:
        """The length of the two latest stretches of time, whose counts growth compares."""
        return max((size for size in WINDOWS if 4 * size <= self.last - self.first), default=min(WINDOWS))

    @property
    def window_starts(self) -> tuple[datetime, datetime]:
        """When the last window but one starts, and when the last does. A window includes its end."""
        earliest = datetime.min.replace(tzinfo=self.last.tzinfo)
        earlier, recent = (self.last - min(n * self.window, self.last - earliest) for n in (2, 1))
        return earlier, recent

    def growth(self, times: Iterable[datetime]) -> int:
        earlier, recent = self.window_starts
        return sum(1 if time > recent else -1 for time in times if earlier < time <= self.last)

    def trend(self, times: Iterable[datetime]) -> tuple[int, ...]:
        counts = [0] * TREND_POINTS
        length = self.last - self.first
        for time in times:
            if self.first <= time <= self.last:
                share = (time - self.first) / length if length else 1
                counts[min(TREND_POINTS - 1, int(share * TREND_POINTS))] += 1
        return tuple(counts)


@dataclass(frozen=True, slots=True)
class Spread:
    posts: int
    reach: int  # posts, replies, reposts and likes; copies carry one original's counts, so those count once
    growth: int = 0  # posts in the period's last window, less those in the window before
    trend: tuple[int, ...] = ()  # posts in equal slices of the period; empty if none has a time
    wordings: int = 1  # how many claims the posts make
    accounts: int = 0
    languages: tuple[str, ...] = ()
    first_seen: datetime | None = None


def language_code(stated: str | None) -> str | None:
    """Returns the two-letter code without a region. Codes such as "und" give None."""
    code = (stated or "").lower().replace("_", "-").partition("-")[0]
    return code if len(code) == 2 else None


def languages_among(stated: Iterable[str | None]) -> tuple[str, ...]:
    """Returns the languages' codes, the commonest first."""
    return tuple(code for code, _ in Counter(map(language_code, stated)).most_common() if code)
