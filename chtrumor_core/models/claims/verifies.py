"""What callers need of a verifier. Unlike verifier.py, this module imports no model's libraries."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True, slots=True)
class Reading:
    same_claim: float  # the log odds that the post repeats or debunks this very claim
    debunks: bool  # if it does either, whether it debunks


class Verifies(Protocol):
    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Reading]:
        """Returns a reading for each pair of a post and a claim. The claim may be another post."""
