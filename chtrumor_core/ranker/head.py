"""Everything after the encoder, in NumPy, so that scoring needs no torch and can show its work."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.ranker.settings import RankerSettings
from chtrumor_core.text.ngrams import NGrams


@dataclass(frozen=True, slots=True)
class Evidence:
    """With the output bias, the rows of the last two add up to the logits."""

    logits: np.ndarray  # (columns,)
    by_token: np.ndarray  # (tokens, columns): a filter's part lies on the window that max-pooling chose
    by_ngram: np.ndarray  # (occurrences, columns)


class Head:
    def __init__(self, settings: RankerSettings, weights: Mapping[str, np.ndarray]) -> None:
        self.settings = settings
        self._weights = own = {name: weight.astype(np.float32) for name, weight in weights.items()}
        convolutions = [f"features.convolutions.{index}" for index in range(len(settings.windows))]
        # A convolution is one projection of each token for each place in its window, shifted and summed.
        projections = [place.T for name in convolutions for place in own[f"{name}.weight"].transpose(2, 0, 1)]
        if settings.mean_state_vote:
            projections.append(own["mean_state"])
        self._projection = np.concatenate(projections, axis=1)
        self._biases = [own[f"{name}.bias"] for name in convolutions]
        self._outputs = np.split(own["output.weight"].T, len(convolutions))  # (filters, columns) each

    def read(self, states: Sequence[np.ndarray], ngrams: Sequence[NGrams]) -> list[Evidence]:
        tokens = np.concatenate(states, dtype=np.float32)
        if self.settings.standardise:
            tokens -= self._weights["centre"]
            tokens /= self._weights["spread"]
        posts = np.split(tokens @ self._projection, np.cumsum([len(post) for post in states])[:-1])
        return [self._evidence(post, words) for post, words in zip(posts, ngrams, strict=True)]

    def _evidence(self, projected: np.ndarray, ngrams: NGrams) -> Evidence:
        settings, count = self.settings, len(projected)
        by_token = np.zeros((count, settings.columns))
        if settings.mean_state_vote:
            by_token += projected[:, -settings.columns :] / count
        if (lacking := max(settings.windows) - count) > 0:
            projected = np.pad(projected, ((0, lacking), (0, 0)))
        places = iter(
            np.split(projected[:, : sum(settings.windows) * settings.filters], sum(settings.windows), axis=1)
        )
        positions = np.arange(count)[:, None]
        for window, bias, output in zip(settings.windows, self._biases, self._outputs, strict=True):
            starts = max(1, count - window + 1)
            activations = bias + sum(next(places)[shift : shift + starts] for shift in range(window))
            chosen = activations.argmax(axis=0)
            covered = (positions >= chosen) & (positions < chosen + window)  # (tokens, filters)
            by_token += covered * (activations.max(axis=0).clip(min=0) / min(window, count)) @ output
        by_ngram = np.zeros((len(ngrams.buckets), settings.columns))
        if settings.ngram_vote:
            by_ngram += ngrams.values(self._weights["idf"])[:, None] * self._weights["ngrams"][ngrams.buckets]
        return Evidence(
            by_token.sum(axis=0) + by_ngram.sum(axis=0) + self._weights["output.bias"], by_token, by_ngram
        )

    def shares(self, logits: np.ndarray) -> np.ndarray:
        """(posts, columns) -> each column's share of each post's score."""
        shares = np.zeros(logits.shape)
        shares[:, : len(self.settings.blend)] = self.settings.blend
        if self.settings.gate:
            shares[:, 0] = sigmoid(logits[:, -1])
            shares[:, 1:] *= sigmoid(-logits[:, -1:]) / sum(self.settings.blend[1:])
        return shares

    def blended(self, logits: np.ndarray) -> np.ndarray:
        """(posts, columns) -> the logit of the outputs' weighted mean probability, (posts,).

        A mean of logits would let an output that is wildly sure, off its own data, overrule the others.
        """
        shares = self.shares(logits)
        yes, no = ((shares * sigmoid(side)).sum(axis=1) for side in (logits, -logits))
        return np.log(yes) - np.log(no)

    @property
    def slope(self) -> float:
        return float(self._weights["calibration"][0])

    def log_odds(self, logits: np.ndarray) -> np.ndarray:
        return self.slope * self.blended(logits) + float(self._weights["calibration"][1])

    def scores(self, logits: np.ndarray) -> np.ndarray:
        """(posts, columns) -> the probability of being check-worthy, (posts,)"""
        return sigmoid(self.log_odds(logits))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-logits.clip(-200, 200)))
