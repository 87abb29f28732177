"""A text that remembers, through every rewrite, where each of its characters came from."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import itemgetter
from typing import Self

Edit = tuple[int, int, str]  # start, end, and what replaces that stretch
_Rewrite = list[tuple[int, int, int, int]]  # each edit's start and end in the new text, then in the old


@dataclass(frozen=True, slots=True)
class TracedText:
    text: str
    rewrites: tuple[_Rewrite, ...] = ()  # the latest first

    def origin(self, start: int, end: int) -> tuple[int, int]:
        """Where the stretch from `start` to `end`, which can't be empty, was in the original."""
        for rewrite in self.rewrites:
            start, end = _before(rewrite, start)[0], _before(rewrite, end - 1)[1]
        return start, end

    def sub(self, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> Self:
        return self.edited((*found.span(), replace(found)) for found in pattern.finditer(self.text))

    def edited(self, edits: Iterable[Edit]) -> Self:
        """`edits` are in order, and none is empty or overlaps another."""
        pieces: list[str] = []
        rewrite: _Rewrite = []
        done = length = 0
        for start, end, new in edits:
            if new != self.text[start:end]:
                pieces += [self.text[done:start], new]
                length += start - done + len(new)
                rewrite.append((length - len(new), length, start, end))
                done = end
        return type(self)("".join(pieces) + self.text[done:], (rewrite, *self.rewrites)) if rewrite else self


def _before(rewrite: _Rewrite, place: int) -> tuple[int, int]:
    """The stretch of the old text that one character of the new text stands for."""
    if not (count := bisect_right(rewrite, place, key=itemgetter(0))):
        return place, place + 1
    _, new_end, old_start, old_end = rewrite[count - 1]
    shifted = place - new_end + old_end
    return (old_start, old_end) if place < new_end else (shifted, shifted + 1)
