"""The two terms of equation 13, and the weights that go with them."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn

from chtrumor_core.posts import Stance, Thread, Veracity
from chtrumor_core.threads.network import ThreadOutput
from chtrumor_core.threads.settings import ThreadSettings

_UNLABELLED = -100
# Added to the count of an event's class, so that its one false rumour doesn't outweigh a hundred true.
_SMOOTHING = 5

Kind = TypeVar("Kind", bound=Hashable)


def has_stances(thread: Thread) -> bool:
    return any(post.stance for post in thread.posts)


def veracity_index(thread: Thread) -> int:
    assert thread.source.veracity
    return list(Veracity).index(thread.source.veracity)


class Objective:
    """Each term is for one of `threads`."""

    def __init__(self, settings: ThreadSettings, threads: Sequence[Thread], device: torch.device) -> None:
        stances = [post.stance for thread in threads for post in thread.posts if post.stance]
        self._device = device
        self._by_event = settings.balance_events
        self._posts_per_thread = len(stances) / sum(map(has_stances, threads)) if stances else 1.0
        weights = _weights(stances, settings.stance_weighting)
        self._stance_weights = torch.tensor([weights.get(stance, 1.0) for stance in Stance], device=device)
        self._veracity_weights = _weights(
            (self._kind(thread) for thread in threads if thread.source.veracity),
            settings.veracity_weighting,
            _SMOOTHING * self._by_event,
        )

    def _kind(self, thread: Thread) -> Hashable:
        return thread.source.veracity, self._by_event and thread.source.topic

    def stance(self, thread: Thread, output: ThreadOutput) -> Tensor:
        labels = [list(Stance).index(post.stance) if post.stance else _UNLABELLED for post in thread.posts]
        summed = nn.functional.cross_entropy(
            output.stance_logits.float(),
            torch.tensor(labels, device=self._device),
            self._stance_weights,
            ignore_index=_UNLABELLED,
            reduction="sum",
        )
        # Scaled by a constant to the size of the other term, as both share one optimiser.
        return summed / self._posts_per_thread

    def veracity(self, thread: Thread, output: ThreadOutput) -> Tensor:
        loss = -output.veracity_logits.float().log_softmax(dim=0)[veracity_index(thread)]
        return self._veracity_weights[self._kind(thread)] * loss


def _weights(labels: Iterable[Kind], power: float, smoothing: int = 0) -> dict[Kind, float]:
    """The inverse frequency to the `power`, scaled so that the mean label weighs 1."""
    counts = Counter(labels)
    weights = {kind: (count + smoothing) ** -power for kind, count in counts.items()}
    total = sum(weights[kind] * count for kind, count in counts.items())
    return {kind: weight * counts.total() / total for kind, weight in weights.items()}
