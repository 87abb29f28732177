"""Bluesky's post views, threads and Jetstream events. A post's id is its AT-URI."""

import re
from collections.abc import Iterator

from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.values import Record, dig, records, web_links
from chtrumor_core.records.posts import BLUESKY, Post

_POST_URI = re.compile(r"at://([^/]+)/app\.bsky\.feed\.post/([^/]+)")
_MEDIA = ("embed.images", "embed.video", "embed.playlist", "embed.media.images", "embed.media.video")


def post_from_bluesky(view: Record) -> Post:
    """Takes the API's names, and the snake_case ones that the atproto client dumps."""
    record = dig(view, "record", "value")
    uri = _POST_URI.fullmatch(str(view.get("uri")))
    features = (
        feature for facet in records(dig(record, "facets")) for feature in records(facet.get("features"))
    )
    card = dig(record, "embed.external.uri", "embed.media.external.uri")
    links = web_links([*(feature.get("uri") for feature in features), card])
    return build_post(
        namespace=BLUESKY,
        id=view.get("uri"),
        text=dig(record, "text") or (links[0] if links else None),
        created_at=dig(record, "createdAt", "created_at") or dig(view, "indexedAt", "indexed_at"),
        author=dig(view, "author.handle"),
        parent_id=dig(record, "reply.parent.uri"),
        conversation_id=dig(record, "reply.root.uri") or view.get("uri"),
        url=f"https://bsky.app/profile/{uri[1]}/post/{uri[2]}" if uri else None,
        language=langs[0] if isinstance(langs := dig(record, "langs"), list) and langs else None,
        quoted_text=dig(view, "embed.record.value.text", "embed.record.record.value.text"),
        has_media=dig(record, *_MEDIA) or dig(view, *_MEDIA),
        links=links,
        reposts=dig(view, "repostCount", "repost_count"),
        likes=dig(view, "likeCount", "like_count"),
        followers=dig(view, "author.followersCount", "author.followers_count"),
    )


def thread_views(thread: Record) -> Iterator[Record]:
    """A thread's post views from the top down. Deleted and blocked posts have none."""
    above, node = [], thread.get("parent")
    while isinstance(node, dict):
        above.extend(records(node.get("post")))
        node = node.get("parent")
    yield from reversed(above)
    pending = [thread]
    while pending:
        below = pending.pop()
        yield from records(below.get("post"))
        pending.extend(reversed(records(below.get("replies"))))


def posts_from_bluesky_thread(thread: Record) -> list[Post]:
    """Takes getPostThread's response, or the `thread` in it. Posts with nothing to read are left out."""
    views = thread_views(next(iter(records(thread.get("thread"))), thread))
    return [post_from_bluesky(view) for view in views if dig(view, "record.text", *_MEDIA)]


def jetstream_view(event: Record) -> Record | None:
    """The post that an event creates, if it does."""
    if dig(event, "commit.collection") != "app.bsky.feed.post" or not dig(event, "commit.record"):
        return None
    uri = f"at://{event.get('did')}/app.bsky.feed.post/{dig(event, 'commit.rkey')}"
    return {"uri": uri, "record": dig(event, "commit.record")}
