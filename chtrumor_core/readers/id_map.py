"""A number for each id that has been read, in 16 bytes: a dict of a million ids takes ten times that."""

from bisect import bisect_left

import numpy as np

_RECENT = 50_000


class IdMap:
    """Older ids are known by a 64-bit hash. Among a million, two share one once in 37 million reads."""

    def __init__(self) -> None:
        self._recent: dict[str, int] = {}
        self._hashes = self._values = np.empty(0, np.int64).data  # sorted by hash

    def __bool__(self) -> bool:
        return bool(self._recent or self._hashes)

    def __setitem__(self, post_id: str, value: int) -> None:
        self._recent[post_id] = value
        if len(self._recent) >= _RECENT:
            self._pack()

    def get(self, post_id: str) -> int | None:
        value = self._recent.get(post_id)
        if value is None and self._hashes:
            at = bisect_left(self._hashes, wanted := hash(post_id))
            if at < len(self._hashes) and self._hashes[at] == wanted:
                return self._values[at]
        return value

    def _pack(self) -> None:
        hashes = np.fromiter(map(hash, self._recent), np.int64)
        order = np.argsort(hashes)
        hashes, values = hashes[order], np.fromiter(self._recent.values(), np.int64)[order]
        places = np.searchsorted(self._hashes, hashes)  # before an older value, which is then never found
        self._hashes = np.insert(self._hashes, places, hashes).data
        self._values = np.insert(self._values, places, values).data
        self._recent = {}
