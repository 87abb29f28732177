"""Softens a verdict's probabilities until they fit threads that the model has not learned from."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from chtrumor_core.models.threads.objective import veracity_index
from chtrumor_core.records.posts import Thread

_TEMPERATURES = (1.0, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 12.0, 16.0)


def fit_temperature(threads: Sequence[Thread], logits: Sequence[Tensor], highest: float) -> float:
    """Picks the divisor of the logits with the least loss. It never changes the likeliest veracity."""
    if not threads:
        return 1.0
    stacked = torch.stack(list(logits)).float().cpu()
    targets = torch.tensor([veracity_index(thread) for thread in threads])
    allowed = [one for one in _TEMPERATURES if one <= highest]
    return min(allowed, key=lambda t: nn.functional.cross_entropy(stacked / t, targets).item())
