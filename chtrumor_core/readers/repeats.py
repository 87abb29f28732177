"""Yields each id of one file once, without losing a post that only shares its id with another."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from chtrumor_core.readers.id_map import IdMap
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.identity import with_ids
from chtrumor_core.records.posts import Post, content_id, is_distinctive_id

_ANY_TEXT = 0


def each_id_once(posts: Iterable[Post], seen: IdMap, log: FileLog) -> Iterator[Post]:
    """`seen` gets a hash of each id's text."""
    new_ids: dict[str, str] = {}
    for post in posts:
        first, text = seen.get(post.id), _text_hash(post)
        if first not in (None, text, _ANY_TEXT) and text != _ANY_TEXT:
            log.note("posts that repeat another post's id were given ids of their own", post.id)
            new_id = content_id(f"{post.id} {post.text}", post.author, post.created_at)
            if not is_distinctive_id(post.id):  # the file numbers its rows anew, and so do the replies below
                new_ids[post.id] = new_id
            post = replace(post, id=new_id, url=None if post.id in (post.url or "") else post.url)
            first = seen.get(new_id)
        if first is not None:
            log.report.repeated_count += 1
            continue
        seen[post.id] = text
        yield with_ids(post, lambda one: new_ids.get(one, one)) if new_ids else post


def _text_hash(post: Post) -> int:
    """Hashes the text. A cut-off or embedded tweet matches any text, since it may come again whole."""
    may_change = (post.cut_off or post.context) and is_distinctive_id(post.id) and not post.id.endswith("000")
    return _ANY_TEXT if may_change else hash(post.text) or 1
