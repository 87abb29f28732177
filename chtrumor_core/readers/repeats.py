"""Each id once, without losing a post that only shares its id with another."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from typing import Any

from chtrumor_core.posts import Post, content_id, is_global_id
from chtrumor_core.readers.id_map import IdMap
from chtrumor_core.readers.numbering import Numbering, split_series
from chtrumor_core.readers.report import FileLog, ReadReport

_FIELDS = [field.name for field in fields(Post) if field.name not in ("raw_text", "cut_off", "invented")]
_ANY_TEXT = 0
_HASH_BITS = 40
_HASH_MASK = 2**_HASH_BITS - 1


class Repeats:
    """With `join`, posts are held back, and a repeat adds the fields that the first lacks."""

    def __init__(self, report: ReadReport, *, join: bool) -> None:
        self._report, self._join = report, join
        self._seen = IdMap()  # the text's hash, with the number of the file in the bits above it
        self._file_number = 0
        self._held: dict[str, Post] = {}
        self._series: set[int] = set()
        self._only_context: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self._seen)

    def __contains__(self, post_id: str) -> bool:
        return self._seen.get(post_id) is not None

    def sift(self, posts: Iterable[Post], log: FileLog | None = None) -> Iterator[Post]:
        """One file's new posts. Without a log, an id is trusted to mean one post."""
        self._file_number += 1
        new_ids: dict[str | None, str] = {}
        numbering = Numbering(self)
        for post in numbering.apply(posts) if log and self._seen else posts:
            first = self._seen.get(post.id)
            if log and first is not None and self._is_another(post, first):
                log.note("posts that repeat another post's id were given ids of their own", post.id)
                new_id = content_id(f"{post.id} {post.text}", post.author, post.created_at)
                if not is_global_id(post.id):
                    new_ids[post.id] = new_id
                post = replace(post, id=new_id, url=None if post.id in (post.url or "") else post.url)
                first = self._seen.get(new_id)
            if new_ids:  # the replies below mean the renamed post
                post = replace(
                    post,
                    parent_id=new_ids.get(post.parent_id, post.parent_id),
                    conversation_id=new_ids.get(post.conversation_id, post.conversation_id),
                )
            if post.id in self._only_context and not post.context:
                self._only_context.remove(post.id)
                post = _joined(post, self._held.get(post.id, post))
            elif first is not None:
                self._repeat(post)
                continue
            elif post.context:
                self._only_context.add(post.id)
            self._series.add(split_series(post.id)[1])
            self._seen[post.id] = self._file_number << _HASH_BITS | _text_hash(post)
            if self._join:
                self._held[post.id] = post
            else:
                yield post
        if log and numbering.moved_count:
            log.warn("an earlier file has the same row numbers, so its ids were given a suffix, such as 7~2.")

    def series_in_use(self) -> Iterable[int]:
        return self._series

    def compare(self, texts: Mapping[str, str]) -> list[bool]:
        known = ((self._seen.get(post_id), text) for post_id, text in texts.items())
        return [
            first & _HASH_MASK == _hash(text)
            for first, text in known
            if first is not None and first >> _HASH_BITS < self._file_number
        ]

    def held(self) -> Iterable[Post]:
        return self._held.values()

    def _is_another(self, post: Post, first: int) -> bool:
        if first >> _HASH_BITS < self._file_number and is_global_id(post.id):
            return False  # two tools write one tweet differently
        hashes = {first & _HASH_MASK, _text_hash(post)}
        return len(hashes) > 1 and _ANY_TEXT not in hashes

    def _repeat(self, post: Post) -> None:
        first = self._held.get(post.id)
        joined = _joined(first, post) if first else None
        if joined:
            self._held[post.id] = joined
        if joined == first:
            self._report.repeated_count += 1


def _text_hash(post: Post) -> int:
    """A tweet that was cut off, or that was embedded, may come again whole."""
    is_surely_one = (post.cut_off or post.context) and is_global_id(post.id) and not post.id.endswith("000")
    return _ANY_TEXT if is_surely_one else _hash(post.text)


def _hash(text: str) -> int:
    return hash(text) & _HASH_MASK or 1


def _joined(first: Post, later: Post) -> Post:
    lacking = [name for name in _FIELDS if getattr(first, name) is None or getattr(first, name) == ()]
    added: dict[str, Any] = {name: getattr(later, name) for name in lacking} | {
        "has_media": first.has_media or later.has_media
    }
    if first.cut_off and not later.cut_off:
        added |= {"text": later.text, "raw_text": later.raw_text, "cut_off": False}
    return replace(first, **added)
