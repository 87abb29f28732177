"""Mastodon's hashtag timelines and threads, through Mastodon.py."""

import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote, urlsplit

from mastodon import Mastodon, MastodonError, MastodonNetworkError
from mastodon.errors import MastodonWarning

from chtrumor_core.live import faults, servers, sessions, settings
from chtrumor_core.live.batches import Batch, Batches, Cursor, Remaining, readable
from chtrumor_core.live.faults import LiveError, NotFoundError, Pause, persist
from chtrumor_core.readers.platforms.mastodon import is_public, post_from_mastodon
from chtrumor_core.readers.values import Record, dig, records

_PAGE = 40
_ANONYMOUS_REPLIES = 60

# Mastodon.py logs a warning when a timeline is closed. The user gets our own message instead.
warnings.filterwarnings("ignore", category=MastodonWarning)


class _MembersOnlyError(LiveError):
    """The server shows nothing without a token."""


class _Server:
    def __init__(self, server: str, *, anonymous: bool = False) -> None:
        self.origin = servers.origin_of(server)
        self.name = urlsplit(self.origin).netloc
        self._session = servers.guarded_session(self.origin, self.name)
        is_sent_the_token = not anonymous and self.origin == servers.own_server()
        token = settings.token(settings.MASTODON_TOKEN) if is_sent_the_token else None
        self.logged_in = bool(token)
        self.api = Mastodon(
            access_token=token,
            api_base_url=self.origin,
            session=self._session,
            ratelimit_method="throw",
            request_timeout=sessions.TIMEOUT_SECONDS,
            user_agent="chtrumor",
        )

    def call(self, shape: type, method: Callable[..., Any], *args: Any, **options: Any) -> Any:
        """The reply as plain JSON, which is what the readers take."""
        try:
            method(*args, **options)
        except MastodonNetworkError as error:
            raise sessions.network_fault(self.name, error.__context__) from None
        except (MastodonError, RecursionError):
            raise self._fault() from None
        if not isinstance(reply := sessions.json_in(self._session.last), shape):
            raise self._fault()
        return reply

    def _fault(self) -> LiveError:
        response = self._session.last
        status = 200 if response is None else response.status_code
        words = dig(sessions.json_in(response), "error")
        if status == 429:
            reset = self.api.ratelimit_reset
            return faults.rate_limited(self.name, reset - time.time() if reset else None)
        if status >= 500:
            return faults.server_trouble(self.name, status)
        if status in (401, 403) and self.logged_in:
            return LiveError(
                f"{self.name} refused the access token. Make one with the read scope there, "
                f"and check {settings.MASTODON_TOKEN}."
            )
        if status in (401, 403, 422):
            return _MembersOnlyError(
                f"{self.name} shows this only to its members. Choose another server, or set "
                f"{settings.MASTODON_SERVER} and {settings.MASTODON_TOKEN} {settings.WHERE}."
            )
        # Only Mastodon's own answer about a status shows that the status is gone.
        if status in (404, 410) and words and response is not None and "/statuses/" in response.url:
            return self.no_such_post()
        if status in (404, 410):
            return LiveError(
                f"The Mastodon server or the post was not found: {self.name} answered with status {status}. "
                "Check the server's name and the link."
            )
        return LiveError(
            f"{self.name} did not answer as a Mastodon server does (status {status}). Check its name."
        )

    def no_such_post(self) -> NotFoundError:
        return NotFoundError(
            f"The post was not found on {self.name}: it was deleted, or is not public. Check the link."
        )

    def status(self, status_id: str, pause: Pause) -> Record:
        return persist(partial(self.call, dict, self.api.status, quote(status_id, safe="")), pause)

    def context(self, status_id: str, pause: Pause) -> Record:
        return persist(partial(self.call, dict, self.api.status_context, quote(status_id, safe="")), pause)

    def batch(
        self, statuses: Sequence[Record], cursor: Cursor | None = None, note: str | None = None
    ) -> Batch:
        return Batch(readable(post_from_mastodon, statuses), cursor, server=self.origin, note=note)

    def close(self) -> None:
        self._session.close()


class HashtagTimeline:
    """The cursor holds:

    min_id   the newest post collected
    max_id   the oldest post collected, while there are earlier ones to fetch
    """

    def __init__(self, hashtag: str, server: str, *, past: bool = False) -> None:
        self._hashtag = quote(hashtag.removeprefix("#"), safe="")
        self._server = _Server(server)
        self._past = past

    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        if not cursor.get("min_id"):
            if not (page := self._page(remaining)):
                note = (
                    f"{self._server.name} showed no posts for this hashtag at first. Some servers hide them."
                )
                yield self._server.batch(page, {"min_id": None}, None if cursor else note)
                return
            # After an empty poll, every post is new.
            owed = page[-1].get("id") if cursor or self._past else None
            cursor = {"min_id": page[0].get("id"), "max_id": owed}
            yield self._server.batch(page, cursor)
        while remaining() > 0:
            page = self._page(remaining, min_id=cursor["min_id"])
            moved = bool(page) and page[0].get("id") != cursor["min_id"]
            cursor = {**cursor, "min_id": page[0].get("id")} if moved else cursor
            yield self._server.batch(page, cursor)
            if not moved:
                break
        while cursor.get("max_id") and remaining() > 0:
            page = self._page(remaining, max_id=cursor["max_id"])
            moved = bool(page) and page[-1].get("id") != cursor["max_id"]
            cursor = {**cursor, "max_id": page[-1].get("id") if moved else None}
            yield self._server.batch(page, cursor)

    def _page(self, remaining: Remaining, **bounds: str) -> list[Record]:
        """Returns one page of statuses, newest first."""
        server, size = self._server, min(remaining(), _PAGE)
        page = server.call(list, server.api.timeline_hashtag, self._hashtag, limit=size, **bounds)
        return records(page)[:size]

    def close(self) -> None:
        self._server.close()


def conversation(status_id: str, origin: str, pause: Pause) -> Iterator[Batch]:
    """The whole thread as this server knows it, from its first post."""
    with closing(_Server(origin)) as server:
        status = server.status(status_id, pause)
        if not is_public(status):
            raise server.no_such_post()
        context = server.context(status_id, pause)
        above, below = records(context.get("ancestors")), records(context.get("descendants"))
        yield server.batch([*above, status, *below])
        if above:
            below = records(server.context(str(above[0].get("id")), pause).get("descendants"))
        note = f"{server.name} may not know of replies made on other servers."
        if len(below) >= _ANONYMOUS_REPLIES and not server.logged_in:
            note = f"{server.name} shows visitors only the first {_ANONYMOUS_REPLIES} replies."
        yield server.batch(below if above else [], note=note)


def recheck(ids: Sequence[str], origin: str, pause: Pause) -> Iterator[Batch]:
    """Asks without the token, because a server also hides a post from an account that its author blocks."""
    with closing(_Server(origin, anonymous=True)) as visitor, closing(_Server(origin)) as member:
        server = visitor
        for status_id in ids:
            try:
                yield _rechecked(server, status_id, pause)
            except _MembersOnlyError:
                server = member
                yield _rechecked(server, status_id, pause)


def _rechecked(server: _Server, status_id: str, pause: Pause) -> Batch:
    try:
        status = server.status(status_id, pause)
    except NotFoundError:
        if not server.logged_in:
            return Batch(counted=1, gone=[status_id])
        note = (
            f"{server.name} shows posts only to its members, so a deleted post can't be told from one whose "
            "author blocks your account. Posts that it no longer shows were kept."
        )
        return Batch(counted=0, note=note)
    return replace(server.batch([status]), counted=1, gone=[] if is_public(status) else [status_id])
