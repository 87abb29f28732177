"""A linear vote on the verdict, from how the replies are worded.

The network mostly learns which topics turned out true, which is no help on a new event. The vote is fitted
to the differences between threads of one event, so it learns nothing of topics.
"""

from collections.abc import Hashable, Sequence

import torch
from torch import Tensor, nn

from chtrumor_core.posts import Veracity
from chtrumor_core.threads.cues import PLACE_CUES

_RIDGE = 100.0
# As if each thread had two more replies that say nothing, so that a lone one counts for less.
_SILENT_REPLIES = 2


class ReplyVote(nn.Module):
    """Adds nothing until it is fitted, which is after the network's training."""

    mean: Tensor
    weight: Tensor

    def __init__(self, cues: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(cues - PLACE_CUES))
        self.register_buffer("weight", torch.zeros(cues - PLACE_CUES, len(Veracity)))

    def forward(self, cues: Sequence[Tensor]) -> Tensor:
        """Each thread's cues, (posts, cues), to logits, (threads, 3)."""
        return (_wording(cues) - self.mean) @ self.weight

    def fit(
        self, cues: Sequence[Tensor], verdicts: Sequence[int], events: Sequence[Hashable], gain: float
    ) -> None:
        """Ridge regression, in which each verdict weighs the same."""
        wording = _wording(cues)
        scale = wording.std(dim=0, correction=0).clamp(min=0.01) * wording.shape[1] ** 0.5
        within = wording / scale
        for event in set(events):
            its = torch.tensor([other == event for other in events], device=within.device)
            within[its] -= within[its].mean(dim=0)
        targets = nn.functional.one_hot(torch.tensor(verdicts), len(Veracity)).to(within)
        weights = (targets / targets.sum(dim=0).clamp(min=1)).sum(dim=1)
        weights /= weights.mean()
        centre = weights @ within / len(weights)
        weighted = (within - centre).T * weights
        spread = weighted @ (within - centre) + _RIDGE * torch.eye(len(scale), device=within.device)
        self.mean.copy_(wording.mean(dim=0) + centre * scale)
        self.weight.copy_(gain * torch.linalg.solve(spread, weighted @ targets) / scale[:, None])


def _wording(cues: Sequence[Tensor]) -> Tensor:
    return torch.stack([one[1:, PLACE_CUES:].sum(dim=0) / (len(one) - 1 + _SILENT_REPLIES) for one in cues])
