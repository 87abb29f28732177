"""Finds the claims that resemble a post or another claim."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from chtrumor_core.models.claims.grouping.guards import RELATED_FROM, Difference, difference
from chtrumor_core.models.claims.grouping.neighbours import NeighbourIndex
from chtrumor_core.models.claims.grouping.sketches import Sketches
from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.claims import claims, grouping, vectors
from chtrumor_core.store.claims.vectors import Lead
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.stories import placing

# Below this, two posts share little more than a subject.
ALIKE_FROM = 0.5
_READ_AT_ONCE = 10_000
# Some neighbours turn out to be in one claim, or to be invented.
_SPARE_NEIGHBOURS = 200
_SHORTLISTED = 5000
_MOST_RELATED = 5


@dataclass(frozen=True, slots=True)
class Similar:
    claim_id: int
    post: Post  # the claim's nearest leading post
    size: int
    cosine: float
    difference: Difference | None


class LeadIndex:
    """Holds the vectors of the workspace's leading posts in memory. Each search first adds any new ones."""

    def __init__(self, embedder: str, width: int) -> None:
        self.embedder = embedder
        self._index = NeighbourIndex(width)
        self._read_up_to = 0

    def search(
        self, connection: Connection, queries: np.ndarray, count: int, at_least: float
    ) -> list[list[tuple[Lead, float]]]:
        """Returns the nearest leading posts and their cosines, for each row of `queries`."""
        for numbers, new in _leads_after(connection, self.embedder, self._read_up_to):
            self._index.add(numbers, new)
            self._read_up_to = int(numbers[-1])
        found = self._index.search(queries, count, at_least)
        nearby = {number for near in found for number, _ in near}
        leads = vectors.leads_numbered(connection, nearby)
        if deleted := nearby - leads.keys():
            self._index.discard(deleted)
            return self.search(connection, queries, count, at_least)
        return [[(leads[number], cosine) for number, cosine in near] for near in found]


class _LeadSketches:
    """Searches like `LeadIndex`, but holds only a short sketch of each vector, to save memory."""

    def __init__(self, embedder: str) -> None:
        self.embedder = embedder
        self._sketches = Sketches()
        self._read_up_to = 0

    def search(
        self, connection: Connection, query: np.ndarray, count: int, at_least: float
    ) -> list[tuple[Lead, float]]:
        for numbers, new in _leads_after(connection, self.embedder, self._read_up_to):
            self._sketches.add(numbers, new)
            self._read_up_to = int(numbers[-1])
        numbers, stored = vectors.numbered(connection, self._sketches.shortlist(query, _SHORTLISTED))
        cosines = stored.reshape(len(numbers), len(query)) @ query
        order = np.argsort(-cosines, kind="stable")[:count]
        near = {int(numbers[at]): float(cosines[at]) for at in order if cosines[at] >= at_least}
        leads = vectors.leads_numbered(connection, near)
        return [(leads[number], cosine) for number, cosine in near.items() if number in leads]


def _leads_after(
    connection: Connection, embedder: str, number: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    while True:
        numbers, new = vectors.leads_after(connection, embedder, number, _READ_AT_ONCE)
        if not len(numbers):
            return
        yield numbers, new.reshape(len(numbers), -1)
        number = int(numbers[-1])


_indexes: WeakKeyDictionary[Store, _LeadSketches] = WeakKeyDictionary()
_searching = threading.Lock()  # every browser's page runs in a thread of its own


def is_embedded(store: Store, post_id: str) -> bool:
    with store.reading() as connection:
        return bool(vectors.vectors_of(connection, [post_id]))


def waiting_count(store: Store) -> int:
    """Counts the posts that are waiting for a claim, or else the claims that are waiting for a story."""
    with store.reading() as connection:
        return grouping.waiting(connection) or placing.waiting(connection)


def more_like_this(
    store: Store, post_id: str, limit: int = 25, at_least: float = ALIKE_FROM
) -> list[Similar] | None:
    """Returns the other claims that are nearest to a post, or None until the worker has embedded it."""
    with _searching, store.reading() as connection:
        own = vectors.vectors_of(connection, [post_id]).get(post_id)
        if own is None:
            return None
        if store not in _indexes or _indexes[store].embedder != own.embedder:
            _indexes[store] = _LeadSketches(own.embedder)
        near = _indexes[store].search(connection, own.vector, limit + _SPARE_NEIGHBOURS, at_least)
        wording = Wording.of(posts_by_id(connection, [post_id])[post_id])
        own_claim = claims.placements(connection, [post_id])[post_id].claim_id
        nearest: dict[int, tuple[Post, float]] = {}
        for lead, cosine in near:
            is_comparable = lead.post.invented == wording.is_invented and not lead.post.deleted
            if is_comparable and lead.claim_id != own_claim:
                nearest.setdefault(lead.claim_id, (lead.post, min(1.0, cosine)))
        sizes = claims.sizes(connection, list(nearest)[:limit])
    return [
        Similar(claim_id, post, sizes[claim_id], cosine, difference(wording, Wording.of(post)))
        for claim_id, (post, cosine) in list(nearest.items())[:limit]
    ]


def related_claims(store: Store, claim_id: int) -> list[Similar]:
    """Returns the claims that may be the same as this one, each with the reason why it was kept apart."""
    with store.reading() as connection:
        first = claims.first_post_id(connection, claims.resolve(connection, claim_id) or 0)
    return (first and more_like_this(store, first, _MOST_RELATED, RELATED_FROM)) or []
