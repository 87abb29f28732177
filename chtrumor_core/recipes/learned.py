"""What learning from corrections yields, for either kind of model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from chtrumor_core.metrics.intervals import Estimate


@dataclass(frozen=True, slots=True)
class Measure:
    """One measure of the old and the new model, on the same held-out labels."""

    name: str
    labels: int
    old: Estimate
    new: Estimate
    gain: Estimate


@dataclass(frozen=True, slots=True)
class Learned:
    weights: bytes
    schedule: dict[str, Any]
    measures: Sequence[Measure]
