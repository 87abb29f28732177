"""Keep held-out posts out of training data: the public sets repeat one another."""

import html
import re
import unicodedata
from collections.abc import Iterable

from chtrumor_core.records.posts import Post, is_distinctive_id

_LINK = re.compile(r"https?://\S+|pic\.twitter\.com/\S+")
_REPOSTING = re.compile(r"^(?:\s*rt\s+@\w+:?)+")
_NOT_A_WORD = re.compile(r"[\W_]+")


def without(posts: Iterable[Post], held_out: Iterable[Post]) -> list[Post]:
    """The posts, in order, less those that are also held out.

    A source post overlaps by id or by text, and takes its whole thread with it. A reply overlaps by id
    alone, since unrelated replies often say the same. An id that is a file's own numbering, such as "7",
    counts only together with the text.
    """
    posts, held_out = list(posts), list(held_out)
    held_ids = {_identity(post) for post in held_out}
    held_threads = {
        thread for post in held_out if is_distinctive_id(thread := post.conversation_id or post.id)
    }
    held_texts = {_normalised(post.text) for post in held_out if _is_source(post)} - {""}

    dropped = held_threads | {
        post.id
        for post in posts
        if _is_source(post) and (_identity(post) in held_ids or _normalised(post.text) in held_texts)
    }
    _add_descendants(dropped, posts)
    return [post for post in posts if post.id not in dropped and _identity(post) not in held_ids]


def _add_descendants(ids: set[str], posts: list[Post]) -> None:
    children: dict[str | None, list[str]] = {}
    for post in posts:
        for ancestor in {post.parent_id, post.conversation_id}:
            children.setdefault(ancestor, []).append(post.id)
    waiting = list(ids)
    while waiting:
        found = children.pop(waiting.pop(), [])
        ids.update(found)
        waiting.extend(found)


def _identity(post: Post) -> tuple[str, str]:
    return post.id, "" if is_distinctive_id(post.id) else _normalised(post.text)


def _is_source(post: Post) -> bool:
    return post.id == post.conversation_id or (post.parent_id is None and post.conversation_id is None)


def _normalised(text: str) -> str:
    """Keeps only letters and digits, because releases differ in links, escapes, quotes and prefixes."""
    plain = unicodedata.normalize("NFKC", html.unescape(text)).casefold()
    return _NOT_A_WORD.sub("", _LINK.sub("", _REPOSTING.sub("", plain)))
