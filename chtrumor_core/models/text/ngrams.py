"""Words and pairs of words as TF-IDF vectors. They are hashed, so a model holds no words of its posts."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np

BUCKETS = 1 << 17
_WORD = re.compile(r"\w\w+")
_FEWEST_POSTS = 2


@dataclass(frozen=True, slots=True)
class NGrams:
    """The words and word pairs of one text, with an entry for each occurrence."""

    buckets: np.ndarray
    spans: list[tuple[int, int]]

    @classmethod
    def of(cls, text: str) -> Self:
        words = [(found[0].lower().encode(), *found.span()) for found in _WORD.finditer(text)]
        words += [(b" ".join((a, b)), start, end) for (a, start, _), (b, _, end) in pairwise(words)]
        buckets = np.array([zlib.crc32(word) % BUCKETS for word, _, _ in words], dtype=np.int64)
        return cls(buckets, [(start, end) for _, start, end in words])

    def values(self, idf: np.ndarray) -> np.ndarray:
        """Each occurrence's share of the unit-length vector, in which counts are damped by a logarithm."""
        distinct, which, counts = np.unique(self.buckets, return_inverse=True, return_counts=True)
        vector = (1 + np.log(counts)) * idf[distinct]
        return (vector / counts / (np.linalg.norm(vector) or 1))[which]


def inverse_frequencies(texts: Sequence[NGrams]) -> np.ndarray:
    """(BUCKETS,), with 0 for what is too rare to learn from."""
    posts = np.bincount(np.concatenate([np.unique(text.buckets) for text in texts]), minlength=BUCKETS)
    return np.where(posts >= _FEWEST_POSTS, np.log((1 + len(texts)) / (1 + posts)) + 1, 0).astype(np.float32)
