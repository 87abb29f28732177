"""AdamW with warm-up, linear decay and clipped gradients."""

from typing import Any

import torch
from torch import Tensor, nn

from chtrumor_core.models.learning.schedule import Schedule


class Optimiser:
    def __init__(self, network: nn.Module, schedule: Schedule, steps: int) -> None:
        trainable = {name: weight for name, weight in network.named_parameters() if weight.requires_grad}
        encoder = [weight for name, weight in trainable.items() if name.startswith("encoder.")]
        head = [weight for name, weight in trainable.items() if not name.startswith("encoder.")]
        groups: list[dict[str, Any]] = [
            {"params": head},
            {"params": encoder, "lr": schedule.encoder_learning_rate},
        ]
        self._weights = list(trainable.values())
        self._adam = torch.optim.AdamW(
            groups, lr=schedule.learning_rate, weight_decay=schedule.weight_decay, fused=True
        )
        rising = max(1, round(schedule.warm_up * steps))
        self._rate = torch.optim.lr_scheduler.LambdaLR(
            self._adam, lambda step: min((step + 1) / rising, (steps - step) / max(1, steps - rising))
        )

    def step(self, loss: Tensor) -> None:
        loss.backward()
        nn.utils.clip_grad_norm_(self._weights, 1.0)
        self._adam.step()
        self._rate.step()
        self._adam.zero_grad()
