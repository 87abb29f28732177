"""What a ranker has learned from a desk's labels: a linear layer over its own verdict, states and words."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from chtrumor_core.models.catalog.folder import CORRECTION
from chtrumor_core.models.text.ngrams import NGrams


@dataclass(frozen=True, slots=True)
class Correction:
    """New log-odds = trust x the network's + bias + each token's part + each n-gram's part."""

    trust: np.ndarray  # (1,)
    bias: np.ndarray  # (1,)
    centre: np.ndarray  # (width,)
    mean_state: np.ndarray  # (width,)
    idf: np.ndarray  # (BUCKETS,); the network's own ignores every word that came up after its training
    ngrams: np.ndarray  # (BUCKETS,)

    @classmethod
    def among(cls, weights: Mapping[str, np.ndarray]) -> Self | None:
        if not any(name.startswith(CORRECTION) for name in weights):
            return None
        return cls(*(weights[CORRECTION + field.name] for field in fields(cls)))

    def weights(self) -> dict[str, np.ndarray]:
        return {
            CORRECTION + field.name: getattr(self, field.name).astype(np.float32) for field in fields(self)
        }

    def parts(self, states: np.ndarray, first_dimension: int, ngrams: NGrams) -> np.ndarray:
        """Returns each token's part of the log-odds, and then each n-gram's.

        An encoder's states count only if that encoder read some labelled post.
        """
        own = slice(first_dimension, first_dimension + states.shape[1])
        is_learned = len(self.centre[own]) > 0
        by_token = (states - self.centre[own]) @ self.mean_state[own] if is_learned else np.zeros(len(states))
        return np.concatenate([by_token / len(states), ngrams.values(self.idf) * self.ngrams[ngrams.buckets]])

    def log_odds(
        self, network_log_odds: float, states: np.ndarray, first_dimension: int, ngrams: NGrams
    ) -> float:
        parts = self.parts(states, first_dimension, ngrams)
        return float(self.trust[0] * network_log_odds + self.bias[0] + parts.sum())
