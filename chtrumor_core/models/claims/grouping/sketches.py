"""Shortlists a vector's neighbours by the signs of their components, at a thirty-second of the memory."""

import numpy as np

_LEAST_BLOCK = 50_000


class Sketches:
    def __init__(self) -> None:
        self._blocks: list[tuple[np.ndarray, np.ndarray]] = []

    def add(self, keys: np.ndarray, vectors: np.ndarray) -> None:
        """`vectors` is (keys, width)."""
        signs = _signs(vectors)
        if self._blocks and len(self._blocks[-1][0]) < _LEAST_BLOCK:  # so that a trickle makes few blocks
            last_keys, last_signs = self._blocks.pop()
            keys, signs = np.concatenate([last_keys, keys]), np.concatenate([last_signs, signs])
        self._blocks.append((keys, signs))

    def shortlist(self, vector: np.ndarray, count: int) -> list[int]:
        """The keys of the vectors that differ from this one in the fewest signs, in no order."""
        if not self._blocks:
            return []
        own = _signs(vector[None])
        keys = np.concatenate([keys for keys, _ in self._blocks])
        apart = np.concatenate([np.bitwise_count(signs ^ own).sum(1, np.uint16) for _, signs in self._blocks])
        nearest = keys if len(keys) <= count else keys[np.argpartition(apart, count)[:count]]
        return list(map(int, nearest))


def _signs(vectors: np.ndarray) -> np.ndarray:
    padded = np.pad(vectors > 0, ((0, 0), (0, -vectors.shape[1] % 64)))
    return np.packbits(padded, axis=1).view(np.uint64)
