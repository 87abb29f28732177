"""Reads a text in the light of earlier ones, as a reply is read after its source and its parent.

Each text of a chain attends to itself and to the texts before it, but never to a later one. So chains
that open alike share that work, and a source is encoded once for all of its replies.
"""

from collections.abc import Iterable, Iterator, Mapping, Sized
from typing import NamedTuple

Chain = tuple[str, ...]


class ChainLimits(NamedTuple):
    """How many tokens are read of a chain's first text, and of each later one."""

    first: int
    later: int

    def of(self, chain: Chain) -> int:
        return self.later if len(chain) > 1 else self.first


def openings(chains: Iterable[Chain]) -> list[Chain]:
    """The chains and every opening part of them, each after its own openings."""
    return sorted({chain[:length] for chain in chains for length in range(1, len(chain) + 1)})


def positions(chain: Chain, tokens: Mapping[Chain, Sized], most: int) -> list[int]:
    """Numbers the last text's tokens: its [CLS] is 0, and its words follow the earlier texts' words."""
    start = sum(len(tokens[chain[:length]]) - 1 for length in range(1, len(chain)))
    return [0, *(min(start + place, most - 1) for place in range(1, len(tokens[chain])))]


def packed_rows(tokens: Mapping[Chain, Sized], width: int) -> Iterator[list[Chain]]:
    """Deals the chains into rows of about `width` tokens. A row holds the openings of all its chains."""
    row: list[Chain] = []
    for chain in openings(tokens):
        wanted = [*row, *(one for one in openings([chain]) if one not in row)]
        # A long first text gets a longer row, so that it is not repeated for every chain.
        is_full = sum(len(tokens[one]) for one in wanted) > max(width, 3 * len(tokens[chain[:1]]))
        if row and is_full:
            yield row
            wanted = openings([chain])
        row = wanted
    if row:
        yield row
