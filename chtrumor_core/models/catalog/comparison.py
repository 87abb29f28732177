"""How a model that learned from a desk's labels compares with the one that it started from."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from chtrumor_core.metrics.intervals import Estimate

RECORD = "learned"  # its key in a model's training record
METHOD = (
    "Each claim was judged by a version that had learned from the other claims only, and claims that the old "
    "model was trained on were left out. The saved model then learned from all the labels."
)


@dataclass(frozen=True, slots=True)
class Comparison:
    old: str  # its name
    gains: Mapping[str, Estimate]  # by measure; without an interval where there was too little to test
    cautions: tuple[str, ...]

    @classmethod
    def of(cls, training: Mapping[str, Any]) -> Self | None:
        if not (record := training.get(RECORD)):
            return None
        gains = {measure: Estimate(**gain) for measure, gain in record["gains"].items()}
        return cls(record["old"], gains, tuple(record["cautions"]))

    @property
    def outcome(self) -> Literal["better", "worse", "unclear"]:
        """A model that is worse on any measure counts as worse, even if it is better on another."""
        outcomes = set(map(_outcome, self.gains.values()))
        return "worse" if "worse" in outcomes else "better" if "better" in outcomes else "unclear"

    def findings(self) -> list[str]:
        return [self._finding(measure, gain) for measure, gain in self.gains.items()] or [
            f"It could not be compared with “{self.old}”. That needs labels, of more than one kind, "
            "on claims that the old model was not trained on."
        ]

    def _finding(self, measure: str, gain: Estimate) -> str:
        if gain.low is None:
            return (
                f"{measure} {gain.value:+.3f} against “{self.old}”, on too few labels to tell it from luck."
            )
        words = {"better": "Better than", "worse": "Worse than", "unclear": "No clear difference from"}
        interval = f"95% interval {gain.low:+.3f} to {gain.high:+.3f}"
        return f"{words[_outcome(gain)]} “{self.old}”: {measure} {gain.value:+.3f} ({interval})."


def _outcome(gain: Estimate) -> str:
    if gain.low is None or gain.high is None or gain.low <= 0 <= gain.high:
        return "unclear"
    return "better" if gain.low > 0 else "worse"
