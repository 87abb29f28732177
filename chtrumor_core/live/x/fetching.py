"""Posts by id, whole conversations, and which posts are gone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import tweepy

from chtrumor_core.live.batches import Batch, chunks
from chtrumor_core.live.faults import ForbiddenError, NotFoundError, Pause, persist
from chtrumor_core.live.x import client
from chtrumor_core.live.x.search import is_too_old, page_size
from chtrumor_core.readers.values import Record, dig, records

_IDS_PER_REQUEST = 100
_GONE = ("resource-not-found", "not-authorized-for-resource")


def look_up(ids: Sequence[str], pause: Pause) -> Iterator[Batch]:
    api = client.connect()
    with api.session:
        for chunk in chunks(ids, _IDS_PER_REQUEST):
            yield _by_id(api, chunk, pause, client.FIELDS)


def recheck(ids: Sequence[str], pause: Pause) -> Iterator[Batch]:
    """Yields the posts that are gone. It asks for no authors or quoted posts, which X would charge for."""
    api = client.connect()
    with api.session:
        for chunk in chunks(ids, _IDS_PER_REQUEST):
            yield replace(_by_id(api, chunk, pause, {}), posts=(), counted=len(chunk))


def _by_id(api: tweepy.Client, ids: list[str], pause: Pause, fields: dict[str, str]) -> Batch:
    page = persist(partial(client.call, api.get_tweets, ids, **fields), pause)
    # Errors also name quoted posts and authors, and a post that is merely left out may still exist.
    named = {
        str(dig(error, "resource_id", "value"))
        for error in records(page.get("errors"))
        if str(error.get("type")).endswith(_GONE) and error.get("resource_type") != "user"
    }
    named -= {str(tweet.get("id")) for tweet in records(page.get("data"))}
    return replace(client.batch_of(page), gone=[post_id for post_id in ids if post_id in named])


def conversation(post_id: str, cap: int, pause: Pause) -> Iterator[Batch]:
    """The post, its conversation's first post, then up to `cap` replies, the newest first."""
    api = client.connect()
    with api.session:
        first = _by_id(api, [post_id], pause, client.FIELDS)
        if not first.posts:
            raise NotFoundError(
                "X has no such post: it was deleted, or is not public. Try one of its replies."
            )
        yield first
        root = first.posts[0].conversation_id or post_id
        if root != post_id:
            yield _by_id(api, [root], pause, client.FIELDS)
        if is_too_old(root):
            try:
                # Without a lower bound, the archive searches only 30 days.
                yield from _replies(partial(api.search_all_tweets, since_id=root), 500, root, cap, pause)
                return
            except ForbiddenError:
                yield Batch(
                    note="This X app can't search the archive, so replies over 7 days old are missing."
                )
        yield from _replies(api.search_recent_tweets, 100, root, cap, pause)


def _replies(search: Callable[..., Any], largest: int, root: str, cap: int, pause: Pause) -> Iterator[Batch]:
    remaining, token = cap, None
    while size := page_size(remaining, largest):
        request = partial(client.call, search, f"conversation_id:{root}", max_results=size, next_token=token)
        page: Record = persist(partial(request, **client.FIELDS), pause)
        batch = client.batch_of(page)
        yield batch
        remaining -= batch.counted or 0
        if not (token := dig(page, "meta.next_token")):
            return
        if largest > 100:
            pause("Fetching replies", 1)  # the archive takes one request a second
    yield Batch(note=f"Fetching stopped at the cap of {cap:,} replies, so the earliest ones are missing.")
