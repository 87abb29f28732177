"""Follows a query through recent search."""

import time
from collections.abc import Iterator
from dataclasses import replace

from chtrumor_core.live.batches import Batch, Batches, Cursor, Remaining
from chtrumor_core.live.faults import BadRequestError
from chtrumor_core.live.x import client
from chtrumor_core.live.x.prices import SMALLEST_PAGE
from chtrumor_core.readers.ids import tweet_time
from chtrumor_core.readers.values import dig

# Seven days, less an hour for a clock that is off.
WINDOW_SECONDS = 7 * 86_400 - 3_600


def page_size(remaining: int, largest: int = 100) -> int:
    """Returns how many posts to ask for, or 0 if the cap can't pay for a page.

    It avoids leaving a remainder that is smaller than X's least page.
    """
    if remaining < SMALLEST_PAGE:
        return 0
    return remaining if remaining <= largest else min(largest, remaining - SMALLEST_PAGE)


def is_too_old(tweet_id: str) -> bool:
    posted = tweet_time(tweet_id)
    return posted is None or time.time() - posted.timestamp() > WINDOW_SECONDS


class RecentSearch:
    """X pages from the newest post down. The cursor holds:

    since_id    everything up to it has been collected
    newest_id   while paging: the next since_id
    until_id    while paging: where to go on, since a page token may not outlive a restart
    polled_at   when the last complete poll began
    """

    def __init__(self, query: str, *, past: bool = False) -> None:
        self._query = query
        self._past = past
        self._client = client.connect()

    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        try:
            for batch in self._poll(cursor, remaining):
                cursor = batch.cursor or cursor
                yield batch
        except BadRequestError:
            # X refuses ids from before its window.
            stale = {key for key in ("since_id", "until_id") if cursor.get(key) and is_too_old(cursor[key])}
            if not stale:
                raise
            missed = "until_id" in cursor or time.time() - cursor.get("polled_at", 0) > WINDOW_SECONDS
            note = "X searches only the last 7 days, so posts from a longer pause are missing."
            if "until_id" in stale:
                cursor = {"since_id": cursor.get("newest_id"), "polled_at": time.time()}
            else:
                cursor = {**cursor, "since_id": None, "polled_at": time.time()}
            yield Batch(cursor=cursor, counted=0, note=note if missed else None)
            yield from self.batches(cursor, remaining)

    def _poll(self, cursor: Cursor, remaining: Remaining) -> Iterator[Batch]:
        began = time.time()
        one_page = not cursor and not self._past  # Otherwise the week's backlog would use up the cap.
        since_id, newest_id, until_id = (cursor.get(key) for key in ("since_id", "newest_id", "until_id"))
        bounds, token = {"since_id": since_id, "until_id": until_id}, None
        while size := page_size(remaining()):
            page = client.call(
                self._client.search_recent_tweets,
                self._query,
                max_results=size,
                next_token=token,
                **bounds,
                **client.FIELDS,
            )
            newest_id = newest_id or dig(page, "meta.newest_id")
            until_id = dig(page, "meta.oldest_id") or until_id
            token = dig(page, "meta.next_token")
            if not token or (one_page and newest_id):
                done = {"since_id": newest_id or since_id, "polled_at": began}
                yield replace(client.batch_of(page), cursor=done)
                return
            paging = {**cursor, "newest_id": newest_id, "until_id": until_id} if until_id else None
            yield replace(client.batch_of(page), cursor=paging)

    def close(self) -> None:
        self._client.session.close()
