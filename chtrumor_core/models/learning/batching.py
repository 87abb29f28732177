"""Random batches that need little padding."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")


def batches_of_like_length(
    items: Sequence[Item], length: Callable[[Item], int], size: int, chance: random.Random
) -> list[list[Item]]:
    order = sorted(items, key=lambda item: length(item) * chance.uniform(0.88, 1.12))
    batches = [order[start : start + size] for start in range(0, len(order), size)]
    chance.shuffle(batches)
    return batches
