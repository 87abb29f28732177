"""Bluesky's search and threads, through the atproto client."""

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import lru_cache, partial
from typing import Any

import httpx
from atproto import Client, Request, exceptions, models

from chtrumor_core.live import faults, sessions, settings
from chtrumor_core.live.batches import Batch, Batches, Cursor, Remaining, chunks, readable
from chtrumor_core.live.faults import LiveError, NotFoundError, Pause, persist
from chtrumor_core.readers import post_from_bluesky
from chtrumor_core.readers.platforms.bluesky import thread_views
from chtrumor_core.readers.times import time_or_none
from chtrumor_core.readers.values import Record, dig, records

_PUBLIC_URL = "https://public.api.bsky.app"
_LOGIN_URL = "https://bsky.social"
_INDEXING_LAG = timedelta(minutes=2)  # a post can become searchable after newer ones
_DEPTH = 10  # Bluesky sends no more levels of replies at once
_PARENTS = 80
_MOST_DEEP_BRANCHES = 200
_URIS_PER_REQUEST = 25
_LOG_IN = f"{settings.BLUESKY_HANDLE} and {settings.BLUESKY_PASSWORD} {settings.WHERE}"
_logging_in = threading.Lock()


@lru_cache(maxsize=2)
def _client(url: str | None, handle: str | None, password: str | None) -> Client:
    """Returns a client that the whole process shares, because Bluesky limits logins."""
    request = Request(timeout=sessions.TIMEOUT_SECONDS)
    if not (handle and password):
        return Client(url or _PUBLIC_URL, request)
    client = Client(url or _LOGIN_URL, request)
    try:
        client.login(handle.removeprefix("@"), password, fetch_bsky_profile=False)
    except (exceptions.UnauthorizedError, exceptions.BadRequestError):
        raise LiveError(
            f"Bluesky refused the login. Make an app password there, and check {_LOG_IN}."
        ) from None
    return client


def _query(method: str, parameters: Any, *, anonymous: bool = False) -> Record:
    """Returns the reply as plain JSON, because the client's models would reject a page for one odd post."""
    names = settings.BLUESKY_URL, settings.BLUESKY_HANDLE, settings.BLUESKY_PASSWORD
    url, handle, password = map(settings.setting, names)
    if anonymous:
        handle = password = None
    try:
        with _logging_in:
            client = _client(url, handle, password)
        reply = client.invoke_query(method, params=parameters, output_encoding="application/json").content
    except exceptions.RequestErrorBase as error:
        raise _fault(error, logged_in=bool(handle and password)) from None
    except httpx.HTTPError:
        raise faults.unreachable("Bluesky") from None
    except (exceptions.AtProtocolError, ValueError):
        raise faults.garbled("Bluesky") from None
    if not isinstance(reply, dict):
        raise faults.garbled("Bluesky")
    return reply


def _fault(error: exceptions.RequestErrorBase, *, logged_in: bool) -> LiveError:
    if error.response is None:
        timed_out = isinstance(error, exceptions.InvokeTimeoutError)
        return faults.timed_out("Bluesky") if timed_out else faults.unreachable("Bluesky")
    status, content = error.response.status_code, error.response.content
    kind, words = getattr(content, "error", None), getattr(content, "message", None)
    if isinstance(error, exceptions.RateLimitExceededError):
        wait = (error.reset_at - datetime.now(UTC)).total_seconds() if error.reset_at else error.retry_after
        return faults.rate_limited("Bluesky", wait)
    if status >= 500:
        return faults.server_trouble("Bluesky", status)
    if logged_in and (status == 401 or kind in ("ExpiredToken", "InvalidToken")):
        _client.cache_clear()
        return faults.PassingError("The Bluesky login has expired.", faults.Trouble.SERVER)
    if status in (401, 403):
        step = "Check the account on Bluesky" if logged_in else f"It often needs a login: set {_LOG_IN}"
        return faults.ForbiddenError(f"Bluesky refused the request. {step}.")
    if kind in ("NotFound", "HandleNotFound") or "resolve handle" in str(words):
        return _no_such_post()
    said = f": {settings.quoted(words)}" if words else ""
    return faults.BadRequestError(f"Bluesky refused the request (error {status}){said}. Check the query.")


def _no_such_post() -> NotFoundError:
    return NotFoundError("Bluesky has no such post: it was deleted, or is not public. Check the link.")


class BlueskySearch:
    """Bluesky pages from the newest post down. The cursor holds times:

    since    every post up to this time has been collected
    newest   while paging, the next value of `since`
    until    while paging, the time to continue from, because Bluesky's own cursor may expire
    """

    def __init__(self, query: str, *, past: bool = False) -> None:
        self._query = query
        self._past = past

    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        one_page = not cursor and not self._past
        since, newest, until = (cursor.get(key) for key in ("since", "newest", "until"))
        # Both bounds overlap what is stored already. Repeats cost nothing, and are not counted.
        bounds = {"since": _moved(since, -_INDEXING_LAG), "until": _moved(until, timedelta(milliseconds=1))}
        token = None
        while (size := min(remaining(), 100)) > 0:
            asked = models.AppBskyFeedSearchPosts.Params(
                q=self._query, sort="latest", limit=size, cursor=token, **bounds
            )
            page = _query("app.bsky.feed.searchPosts", asked)
            views = records(page.get("posts"))
            if times := sorted(filter(None, map(_sorted_at, views))):
                newest, until = newest or times[-1], times[0]
            posts = readable(post_from_bluesky, views)
            token, earlier_token = page.get("cursor"), token
            if not token or token == earlier_token or (one_page and newest):
                yield Batch(posts, {"since": max(filter(None, (since, newest)), default=None)})
                return
            yield Batch(posts, {"since": since, "newest": newest, "until": until} if until else None)

    def close(self) -> None:
        """Does nothing, because other collectors share the login."""


def _sorted_at(view: Record) -> str | None:
    """Returns the time that search sorts by: the earlier of the post's own time and Bluesky's."""
    times = [time for path in ("record.createdAt", "indexedAt") if (time := time_or_none(dig(view, path)))]
    return _written(min(times)) if times else None


def _moved(time: str | None, by: timedelta) -> str | None:
    return _written(datetime.fromisoformat(time) + by) if time else None


def _written(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z")


def conversation(uri: str, pause: Pause) -> Iterator[Batch]:
    """The whole thread, from its first post."""
    actor = uri.split("/")[2]
    uri = uri.replace(actor, _did_of(actor, pause), 1)
    thread = _thread_at(uri, _PARENTS, pause)
    if not (posts := readable(post_from_bluesky, thread_views(thread))):
        raise _no_such_post()
    yield Batch(posts)
    if (root := posts[0].conversation_id) and root != uri:
        try:
            thread = _thread_at(root, 0, pause)
        except NotFoundError:
            yield Batch(note="Its first post is gone, so other branches can't be reached.")
        else:
            yield Batch(readable(post_from_bluesky, thread_views(thread)))
    yield from _deeper_replies(thread, pause)


def _did_of(actor: str, pause: Pause) -> str:
    """An account's permanent id. Raises NotFoundError for a handle that nobody has."""
    if actor.startswith("did:"):
        return actor
    asked = models.ComAtprotoIdentityResolveHandle.Params(handle=actor)
    found = persist(partial(_query, "com.atproto.identity.resolveHandle", asked, anonymous=True), pause)
    if not isinstance(did := found.get("did"), str):
        raise faults.garbled("Bluesky")
    return did


def _thread_at(uri: str, parents: int, pause: Pause) -> Record:
    asked = models.AppBskyFeedGetPostThread.Params(uri=uri, depth=_DEPTH, parent_height=parents)
    reply = persist(partial(_query, "app.bsky.feed.getPostThread", asked), pause)
    return next(iter(records(reply.get("thread"))), {})


def _deeper_replies(thread: Record, pause: Pause) -> Iterator[Batch]:
    """Asks again from each reply at which Bluesky cut the thread off."""
    pending, requests, has_gaps = deque([(thread, 0)]), 0, False
    while pending:
        node, depth = pending.popleft()
        replies = [reply for reply in records(node.get("replies")) if "post" in reply]
        pending.extend((reply, depth + 1) for reply in replies)
        if not isinstance(count := dig(node, "post.replyCount"), int) or count <= len(replies):
            continue
        if depth >= _DEPTH and not replies and requests < _MOST_DEEP_BRANCHES:
            requests += 1
            with suppress(NotFoundError):
                branch = _thread_at(str(dig(node, "post.uri")), 0, pause)
                pending.append((branch, 0))
                yield Batch(readable(post_from_bluesky, thread_views(branch)))
                continue
        has_gaps = True
    if has_gaps:
        yield Batch(note="Bluesky counts more replies than it sent: some are deleted, blocked or too deep.")


def recheck(uris: Sequence[str], pause: Pause) -> Iterator[Batch]:
    """Asks without the login, because Bluesky hides the posts of accounts that block it or that it blocks."""
    dids: dict[str, str] = {}
    for actor in dict.fromkeys(uri.split("/")[2] for uri in uris):
        try:
            dids[actor] = _did_of(actor, pause)
        except NotFoundError:  # the account may only have changed its handle
            yield Batch(note="Posts whose id names a Bluesky handle that no longer exists were kept.")
    for chunk in chunks([uri for uri in uris if uri.split("/")[2] in dids], _URIS_PER_REQUEST):
        resolved = {uri: uri.replace(actor := uri.split("/")[2], dids[actor], 1) for uri in chunk}
        asked = models.AppBskyFeedGetPosts.Params(uris=list(resolved.values()))
        views = persist(partial(_query, "app.bsky.feed.getPosts", asked, anonymous=True), pause).get("posts")
        if not isinstance(views, list):
            raise faults.garbled("Bluesky")
        present = {view.get("uri") for view in records(views)}
        found = {post.id: post for post in readable(post_from_bluesky, records(views))}
        yield Batch(
            [replace(found[resolved[uri]], id=uri) for uri in chunk if resolved[uri] in found],
            counted=len(chunk),
            gone=[uri for uri in chunk if resolved[uri] not in present],
        )
