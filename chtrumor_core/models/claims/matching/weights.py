"""What the matcher has learned. `--fit` of the matching and verifier benchmarks writes the file."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache

import numpy as np

from chtrumor_core.paths import ASSETS

WEIGHTS_FILE = ASSETS / "matcher.json"
# A candidate with a lower first score keeps it, unread. Most posts repeat nothing, and so cost little.
WORTH_READING = 0.02

Features = dict[str, np.ndarray]  # by name, a value for each pair of a post and a fact-check


@dataclass(frozen=True, slots=True)
class Logistic:
    bias: float
    weights: dict[str, float]  # by feature

    def chances(self, features: Features) -> np.ndarray:
        terms = [weight * features[name] for name, weight in self.weights.items()]
        return np.exp(-np.logaddexp(0, -self.bias - np.sum(terms, axis=0, dtype=np.float64)))


@dataclass(frozen=True, slots=True)
class Weights:
    id: str
    first: Logistic  # picks the few candidates that the cross-encoder reads
    final: Logistic
    verified: Logistic  # weighs the retrieval score and the verifier
    threshold: float  # from which that makes a match likely
    other_language: Logistic  # where either text is not in English
    translated: Logistic  # the same, by the cosine alone


@cache
def bundled_weights() -> Weights:
    learned = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))["learned"]
    digest = hashlib.sha256(json.dumps(learned, sort_keys=True).encode()).hexdigest()[:12]
    models = {name: Logistic(**value) for name, value in learned.items() if name != "threshold"}
    return Weights(id=digest, threshold=learned["threshold"], **models)
