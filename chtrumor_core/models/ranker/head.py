"""The layers after the encoder, in NumPy, so that scoring needs no torch and can explain a score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.ngrams import NGrams


@dataclass(frozen=True, slots=True)
class Activations:
    """The filters' outputs for several texts, end to end. A text shorter than a window is padded."""

    by_window: list[np.ndarray]  # for each window's size, (tokens, filters), by the window's first token
    mean_state_parts: np.ndarray  # (tokens, columns)
    starts: np.ndarray  # (texts,): each text's first token


class Head:
    def __init__(self, settings: RankerSettings, weights: Mapping[str, np.ndarray]) -> None:
        self.settings = settings
        self._weights = own = {name: weight.astype(np.float32) for name, weight in weights.items()}
        convolutions = [f"features.convolutions.{index}" for index in range(len(settings.windows))]
        # A convolution is one projection of each token for each place in its window, shifted and summed.
        projections = [place.T for name in convolutions for place in own[f"{name}.weight"].transpose(2, 0, 1)]
        mean_state = own["mean_state"] if settings.mean_state_vote else 0 * projections[0][:, :1]
        self._projection = np.concatenate([*projections, mean_state], axis=1)
        self._biases = [own[f"{name}.bias"] for name in convolutions]
        self._outputs = np.split(own["output.weight"].T, len(convolutions))  # (filters, columns) each

    def activations(self, states: Sequence[np.ndarray]) -> Activations:
        """`states`: (tokens, width) for each text."""
        settings, longest = self.settings, max(self.settings.windows)
        lengths = np.array([max(longest, len(text)) for text in states])
        starts = lengths.cumsum() - lengths
        tokens = np.zeros((lengths.sum() + longest, states[0].shape[1]), np.float32)
        for start, text in zip(starts, states, strict=True):
            tokens[start : start + len(text)] = (
                (text - self._weights["centre"]) / self._weights["spread"] if settings.standardise else text
            )
        cut = sum(settings.windows) * settings.filters
        projected = tokens @ self._projection
        places = iter(np.split(projected[:, :cut], sum(settings.windows), axis=1))
        count = len(tokens) - longest + 1
        by_window = [
            sum((next(places)[shift : shift + count] for shift in range(window)), bias)
            for window, bias in zip(settings.windows, self._biases, strict=True)
        ]
        return Activations(by_window, projected[:, cut:], starts)

    def logits(self, activations: Activations, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Pools over each stretch of tokens: a whole text, or one sentence. Returns (stretches, columns)."""

        spans = list(zip(starts.tolist(), lengths.tolist(), strict=True))
        logits = np.tile(self._weights["output.bias"], (len(spans), 1))
        if self.settings.mean_state_vote:
            logits += [
                activations.mean_state_parts[start : start + count].mean(axis=0) for start, count in spans
            ]
        for window, rows, output in zip(
            self.settings.windows, activations.by_window, self._outputs, strict=True
        ):
            pooled = [
                np.maximum.reduce(rows[start : start + max(1, count - window + 1)]) for start, count in spans
            ]
            logits += np.maximum(pooled, 0) @ output
        return logits

    def by_token(self, activations: Activations, start: int, count: int) -> np.ndarray:
        """Each token's part of a text's logits, (tokens, columns).

        A filter's part lies on the window that max-pooling chose.
        """
        parts = (
            np.zeros((count, self.settings.columns))
            + activations.mean_state_parts[start : start + count] / count
        )
        positions = np.arange(count)[:, None]
        for window, rows, output in zip(
            self.settings.windows, activations.by_window, self._outputs, strict=True
        ):
            own = rows[start : start + max(1, count - window + 1)]
            covered = (positions >= own.argmax(axis=0)) & (positions < own.argmax(axis=0) + window)
            parts += covered * (own.max(axis=0).clip(min=0) / min(window, count)) @ output
        return parts

    def by_ngram(self, ngrams: NGrams) -> np.ndarray:
        """Each occurrence's part of a text's logits, (occurrences, columns)."""
        if not self.settings.ngram_vote:
            return np.zeros((len(ngrams.buckets), self.settings.columns))
        return ngrams.values(self._weights["idf"])[:, None] * self._weights["ngrams"][ngrams.buckets]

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

        A mean of logits would let one output that is very sure, far from its own data, overrule the others.
        """
        shares = self.shares(logits)
        yes, no = ((shares * sigmoid(side)).sum(axis=1) for side in (logits, -logits))
        return np.log(yes) - np.log(no)

    @property
    def slope(self) -> float:
        return float(self._weights["calibration"][0])

    def log_odds(self, logits: np.ndarray) -> np.ndarray:
        """(posts, columns) -> the calibrated log-odds of being check-worthy, (posts,)."""
        return self.slope * self.blended(logits) + float(self._weights["calibration"][1])


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-np.clip(logits, -200, 200, dtype=np.float64)))
