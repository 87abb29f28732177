"""Follows a query through the filtered stream. Recent search fills in what a disconnection missed."""

import json
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import suppress

import tweepy

from chtrumor_core.live import faults, settings
from chtrumor_core.live.batches import Batch, Batches, Cursor, Remaining
from chtrumor_core.live.faults import BadRequestError, ForbiddenError, LiveError
from chtrumor_core.live.x import client
from chtrumor_core.live.x.search import RecentSearch
from chtrumor_core.readers.values import Record, dig, records

RULE_TAG = "chtrumor"
_QUIET_SECONDS = 0.25  # how soon a quiet stream notices that it was stopped
_MOST_AT_ONCE = 200
_TWITTER_EPOCH_MS = 1_288_834_974_657


class _Connection(tweepy.StreamingClient):
    """One connection, read by a thread. tweepy would otherwise retry for ever, even without credit."""

    def __init__(self) -> None:
        super().__init__(settings.x_token(), return_type=dict, daemon=True)
        self.session = client.XSession()
        self._events: queue.SimpleQueue[Record | LiveError] = queue.SimpleQueue()
        self._hung_up = threading.Event()
        self._fault: LiveError | None = None

    def hang_up(self) -> None:
        """Disconnects at once, because X charges for what it sends and allows only one connection."""
        self._hung_up.set()
        self.disconnect()
        if (response := self.session.last) is not None:
            with suppress(OSError, RuntimeError, ValueError):  # already closed
                response.raw.shutdown()

    def on_connect(self) -> None:
        if self._hung_up.is_set():
            self.disconnect()
        self._events.put({})

    def on_data(self, raw_data: bytes) -> None:
        with suppress(ValueError):  # a line cut short by a disconnection
            for message in records(json.loads(raw_data)):
                if "data" in message:
                    self._events.put(message)
                elif "errors" in message:
                    reason = f"X closed the stream{client.explanation(message)}."
                    self._end(faults.PassingError(reason, faults.Trouble.NETWORK))

    def on_request_error(self, status_code: int) -> None:
        response = self.session.last
        self._end(faults.garbled("X") if response is None else client.http_fault(response))

    def on_connection_error(self) -> None:
        self._end(faults.unreachable("X"))

    def on_closed(self, response: object) -> None:
        self._end(faults.unreachable("X"))

    def on_exception(self, exception: Exception) -> None:
        self._end(exception if isinstance(exception, LiveError) else faults.unreachable("X"))

    def _end(self, fault: LiveError) -> None:
        self._events.put(fault)
        self.disconnect()

    def messages(self, most: int) -> list[Record]:
        """Returns the messages that have arrived, after a short wait.

        Connecting counts as an empty message.
        """
        found: list[Record] = []
        with suppress(queue.Empty):
            while not self._fault and len(found) < most:
                event = self._events.get(timeout=0 if found else _QUIET_SECONDS)
                if isinstance(event, LiveError):
                    self._fault = event
                else:
                    found.append(event)
        if self._fault and not found:
            raise self._fault
        return found


class FilteredStream:
    """Follows X's filtered stream. It uses the same cursor as `RecentSearch`."""

    def __init__(self, query: str) -> None:
        self._query = query
        self._search = RecentSearch(query)
        self._rules = _Connection()
        self._rule_ids: list[str] = []
        self._rule_is_set = False
        self._note: str | None = None

    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        if not self._rule_is_set:
            self._set_rule()
        connection = _Connection()
        try:
            # A long gap is filled before connecting, so that posts don't pile up past the cap meanwhile.
            for batch in self._catch_up(cursor, remaining):
                cursor = batch.cursor or cursor
                if batch.posts or batch.note:  # An empty batch would look like a healthy connection.
                    yield batch
            if remaining() > 0:
                connection.filter(threaded=True, **client.FIELDS)
                yield from self._listen(connection, cursor, remaining)
        except faults.PassingError as error:
            if error.trouble is faults.Trouble.SERVER:
                self._rule_is_set = False  # it may have been deleted
            raise
        finally:
            connection.hang_up()

    def _listen(self, connection: _Connection, cursor: Cursor, remaining: Remaining) -> Iterator[Batch]:
        started = _cursor_at(int(time.time() * 1000 - _TWITTER_EPOCH_MS) << 22)
        while not connection.messages(1):
            pass
        searched: set[str] = set()
        for batch in self._catch_up(cursor, remaining):
            searched.update(post.id for post in batch.posts if not post.context)
            cursor = batch.cursor or cursor
            yield batch
        cursor = cursor or started
        yield Batch(cursor=cursor, counted=0, note=self._note)

        while remaining() > 0:
            arrived = connection.messages(min(remaining(), _MOST_AT_ONCE))
            messages = [message for message in arrived if dig(message, "data.id") not in searched]
            ours = [message for message in messages if _matches_our_rule(message)]
            posts = [post for message in ours for post in client.batch_of(message).posts]
            ids = [int(post.id) for post in posts if post.id.isdecimal()]
            # An until_id means that the cap cut the search short, and its gap must still be fetched.
            moved = bool(ids) and not cursor.get("until_id")
            if moved:
                cursor = _cursor_at(max(*ids, int(cursor.get("since_id") or 0)))
            cost = sum(map(client.cost_of, messages))
            yield Batch(posts, cursor if moved else None, counted=len(messages), cost=cost)

    def _catch_up(self, cursor: Cursor, remaining: Remaining) -> Iterator[Batch]:
        try:
            if cursor:
                yield from self._search.batches(cursor, remaining)
        except (BadRequestError, ForbiddenError):
            note = "X's search does not take this rule, so posts from while the stream was down are missing."
            yield Batch(counted=0, note=note)

    def _set_rule(self) -> None:
        """Adds our rule. All of an X app's programs share its rules, so those of others are left alone."""
        rules = records(client.call(self._rules.get_rules).get("data"))
        ours = [rule for rule in rules if rule.get("tag") == RULE_TAG]
        if len(ours) < len(rules):
            self._note = (
                "This X app has stream rules that chtrumor did not make. "
                "Their posts are not kept, but X charges for them, so they count against the cap."
            )
        if stale := [rule["id"] for rule in ours if rule.get("value") != self._query]:
            client.call(self._rules.delete_rules, stale)
        if not (ours := [rule for rule in ours if rule["id"] not in stale]):
            added = client.call(self._rules.add_rules, tweepy.StreamRule(self._query, RULE_TAG))
            if not (ours := records(added.get("data"))):
                raise BadRequestError(
                    f"X refused the stream rule{client.explanation(added)}. "
                    "Check the query against X's operators."
                )
        self._rule_ids, self._rule_is_set = [rule["id"] for rule in ours], True

    def close(self) -> None:
        """Deletes our rule. Otherwise the next program that uses the X app would pay for its posts."""
        if self._rule_ids:
            with suppress(LiveError):
                client.call(self._rules.delete_rules, self._rule_ids)
        self._rules.session.close()
        self._search.close()


def _matches_our_rule(message: Record) -> bool:
    return any(rule.get("tag") == RULE_TAG for rule in records(message.get("matching_rules")))


def _cursor_at(tweet_id: int) -> Cursor:
    return {"since_id": str(tweet_id), "polled_at": time.time()}
