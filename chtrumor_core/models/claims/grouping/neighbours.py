"""Nearest neighbours by cosine among vectors that keep arriving."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from usearch.index import Index

# Up to about here, comparing a batch with every vector is quicker than building and walking a graph.
EXACT_UP_TO = 20_000
# Vectors join the graph a few at a time, so that no search waits for the whole of it to be built.
_MOVED_PER_SEARCH = 1000


def _new_graph(width: int) -> "Index":
    # USearch makes its native symbols global, and ONNX Runtime crashes the process if loaded after that.
    import onnxruntime  # noqa: F401
    from usearch.index import Index

    return Index(ndim=width, metric="ip", dtype="f16", expansion_add=64, expansion_search=48)


class NeighbourIndex:
    """Exact while it is small. Past `exact_up_to`, an HNSW graph (USearch) takes over."""

    def __init__(self, width: int, exact_up_to: int = EXACT_UP_TO) -> None:
        self._exact_up_to = exact_up_to
        self._graph: Index | None = None
        self._keys = np.empty(0, dtype=np.int64)  # of the vectors that are not in the graph
        self._vectors = np.empty((0, width), dtype=np.float32)  # the same, then spare rows

    def __len__(self) -> int:
        return len(self._graph or ()) + len(self._keys)

    def add(self, keys: np.ndarray, vectors: np.ndarray) -> None:
        """`vectors` is (keys, width), with rows of unit length. No key may be added twice."""
        used, needed = len(self._keys), len(self._keys) + len(keys)
        if needed > len(self._vectors):
            grown = np.empty((needed * 3 // 2, self._vectors.shape[1]), dtype=np.float32)
            grown[:used] = self._vectors[:used]
            self._vectors = grown
        self._vectors[used:needed] = vectors
        self._keys = np.concatenate([self._keys, keys])

    def discard(self, keys: Collection[int]) -> None:
        self._vectors[np.flatnonzero(np.isin(self._keys, list(keys)))] = 0  # near to nothing
        if self._graph:
            for key in keys:
                self._graph.remove(key)

    def search(self, queries: np.ndarray, count: int, at_least: float) -> list[list[tuple[int, float]]]:
        """For each row of `queries`, up to `count` keys with their cosines, the nearest first."""
        self._grow_graph()
        found: list[list[tuple[int, float]]] = []
        for cosines in queries @ self._vectors[: len(self._keys)].T:
            near = np.flatnonzero(cosines >= at_least)
            near = near[np.argsort(-cosines[near], kind="stable")[:count]]
            found.append(list(zip(self._keys[near].tolist(), cosines[near].tolist(), strict=True)))
        if self._graph:
            for query, near_query in zip(queries, found, strict=True):
                walked = self._graph.search(query, count, threads=1)
                pairs = zip(walked.keys.tolist(), (1 - walked.distances).tolist(), strict=True)
                near_query += [pair for pair in pairs if pair[1] >= at_least]
        return [sorted(pairs, key=lambda pair: -pair[1])[:count] for pairs in found]

    def _grow_graph(self) -> None:
        if len(self) <= self._exact_up_to or not len(self._keys):
            return
        if self._graph is None:
            self._graph = _new_graph(self._vectors.shape[1])
        used = len(self._keys)
        kept = max(0, used - _MOVED_PER_SEARCH)
        self._graph.add(self._keys[kept:], self._vectors[kept:used], threads=1)
        self._keys = self._keys[:kept]
        # In place, or a million vectors would be held twice for hours. No view of them outlives a call.
        self._vectors.resize((kept + _MOVED_PER_SEARCH, self._vectors.shape[1]), refcheck=False)
