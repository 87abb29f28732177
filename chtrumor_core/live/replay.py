"""Plays stored posts again at a steady pace, for demonstrations."""

import time
from collections.abc import Callable, Sequence

from chtrumor_core.live.batches import Batch, Batches, Cursor, Remaining
from chtrumor_core.records.posts import Post

_TICK_SECONDS = 0.25
_MOST_AT_ONCE = 200


class Replay:
    """Each item is a source post with its replies. The cursor counts the items played."""

    def __init__(
        self,
        read: Callable[[int, int], Sequence[Sequence[Post]]],
        per_minute: float,
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], object] = time.sleep,
    ) -> None:
        """`read` takes the number of items to skip, and how many to return."""
        self._read = read
        self._per_second = per_minute / 60
        self._clock = clock
        self._sleep = sleep

    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        played = first = cursor.get("played", 0)
        began = self._clock()
        while remaining() > 0:
            due = first + 1 + int((self._clock() - began) * self._per_second) - played
            if due <= 0:
                self._sleep(_TICK_SECONDS)
                yield Batch(counted=0)
                continue
            if not (items := self._read(played, min(due, remaining(), _MOST_AT_ONCE))):
                return
            played += len(items)
            yield Batch([post for item in items for post in item], {"played": played}, counted=len(items))

    def close(self) -> None:
        """Does nothing, because a replay holds nothing open."""
