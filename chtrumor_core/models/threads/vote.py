"""A linear vote on the verdict, from how the replies are worded. Only models saved in format 1 have one."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from chtrumor_core.models.threads.cues import PLACE_CUES
from chtrumor_core.records.posts import Veracity

# As if each thread had two more replies that say nothing, so that a lone one counts for less.
_SILENT_REPLIES = 2


class ReplyVote(nn.Module):
    mean: Tensor
    weight: Tensor

    def __init__(self, cues: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(cues - PLACE_CUES))
        self.register_buffer("weight", torch.zeros(cues - PLACE_CUES, len(Veracity)))

    def forward(self, cues: Sequence[Tensor]) -> Tensor:
        """Each thread's cues, (posts, cues), to logits, (threads, 3)."""
        wording = [one[1:, PLACE_CUES:].sum(dim=0) / (len(one) - 1 + _SILENT_REPLIES) for one in cues]
        return (torch.stack(wording) - self.mean) @ self.weight
