"""The two terms of equation 13, and the weights that go with them."""

from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.records.posts import Stance, Thread, Veracity

_UNLABELLED = -100


def has_stances(thread: Thread) -> bool:
    return any(post.stance for post in thread.posts)


def veracity_index(thread: Thread) -> int:
    assert thread.source.veracity
    return list(Veracity).index(thread.source.veracity)


class Objective:
    """Computes one thread's losses, with class weights that are taken from all of `threads`."""

    def __init__(self, settings: ThreadSettings, threads: Sequence[Thread], device: torch.device) -> None:
        stances = [post.stance for thread in threads for post in thread.posts if post.stance]
        verdicts = [thread.source.veracity for thread in threads if thread.source.veracity]
        self._device = device
        self._posts_per_thread = len(stances) / sum(map(has_stances, threads)) if stances else 1.0
        self._stance_weights = _weights(stances, Stance, settings.stance_weighting).to(device)
        self._veracity_weights = _weights(verdicts, Veracity, settings.veracity_weighting).to(device)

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
        index = veracity_index(thread)
        return -self._veracity_weights[index] * output.veracity_logits.float().log_softmax(dim=0)[index]


def _weights(labels: Sequence[str], classes: Iterable[str], power: float) -> Tensor:
    """The inverse frequency to the `power`, scaled so that the mean label weighs 1."""
    counts = Counter(labels)
    shares = torch.tensor([max(1, counts[name]) / max(1, len(labels)) for name in classes])
    return shares**-power / (shares ** (1 - power)).sum()
