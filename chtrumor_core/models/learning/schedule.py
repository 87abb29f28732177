"""How long and how fast a model is trained."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    batch_size: int  # posts for the ranker, threads for the thread model
    learning_rate: float
    encoder_learning_rate: float
    weight_decay: float = 0.01
    warm_up: float = 0.1  # the share of steps over which the rate rises; it then falls to zero
    seed: int = 0
