"""Which posts a model learned from, kept as hashes so that no post is redistributed."""

import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from chtrumor_core.records.posts import Post, is_distinctive_id

# Shorter texts ("is this true?") recur by chance.
_MIN_TEXT_LENGTH = 30
_NOISE = re.compile(r"https?://\S+|@\w+|\W")


@dataclass(frozen=True, slots=True)
class SeenPosts:
    hashes: frozenset[str]

    @classmethod
    def of(cls, posts: Iterable[Post]) -> Self:
        return cls(frozenset(key for post in posts for key in _keys(post)))

    def __contains__(self, post: Post) -> bool:
        return not self.hashes.isdisjoint(_keys(post))


def _keys(post: Post) -> list[str]:
    keys = [f"id {post.id}"] if is_distinctive_id(post.id) else []
    if len(letters := _NOISE.sub("", post.text).casefold()) >= _MIN_TEXT_LENGTH:
        keys.append(f"text {letters}")
    return [hashlib.sha256(key.encode()).hexdigest()[:12] for key in keys]
