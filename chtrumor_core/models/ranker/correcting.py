"""Fits a correction: a logistic regression that starts from the ranker's own verdict. It needs no torch."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.sparse.linalg import LinearOperator
from scipy.special import expit
from sklearn.metrics import average_precision_score

from chtrumor_core.models.learning.lessons import deal_folds
from chtrumor_core.models.ranker.correction import Correction
from chtrumor_core.models.ranker.linear import tf_idf
from chtrumor_core.models.ranker.model import Passage
from chtrumor_core.models.text.ngrams import BUCKETS, NGrams

FOLDS = 5
_LEAST_SPREAD = 1e-2  # some encoders have a dimension that never moves
_NGRAMS_PER_STATE = 2.0
_TRUST_VARIANCE = 0.1


@dataclass(frozen=True, slots=True)
class Prior:
    """What a correction expects before it sees a label."""

    trust: float  # in the network's log-odds
    freedom: float  # the variance that the states add to a typical post's


# For a ranker that still suits the desk, and for a stale one.
PRIORS = (Prior(1.0, 2.0), Prior(0.5, 16.0))


@dataclass(frozen=True, slots=True)
class Features:
    """What a correction reads of each post."""

    log_odds: np.ndarray  # the network's, without any earlier correction
    mean_states: (
        np.ndarray
    )  # both encoders' dimensions side by side, NaN for the one that didn't read the post
    ngrams: Sequence[NGrams]
    scores: np.ndarray  # the ranker's, with it

    @classmethod
    def of(cls, passages: Iterable[Passage]) -> Self:
        """Takes the features from each post's best passage."""
        rows = [
            (
                one.network_log_odds,
                (one.first_dimension, one.encoded.states.mean(axis=0)),
                one.ngrams,
                one.log_odds,
            )
            for one in passages
        ]
        log_odds, means, ngrams, corrected = zip(*rows, strict=True)
        states = np.full((len(rows), max(first + len(mean) for first, mean in means)), np.nan)
        for row, (first, mean) in zip(states, means, strict=True):
            row[first : first + len(mean)] = mean
        return cls(np.array(log_odds), states, ngrams, expit(np.array(corrected)))

    def at(self, places: Sequence[int]) -> Self:
        chosen = np.asarray(places)
        ngrams = [self.ngrams[place] for place in places]
        return type(self)(self.log_odds[chosen], self.mean_states[chosen], ngrams, self.scores[chosen])


class Corrector:
    """Fits corrections by nested cross-validation over claims.

    The folds share only the scaling of the features, which uses no label.
    """

    def __init__(
        self, features: Features, labels: Sequence[bool], claims: Sequence[str], familiar: Sequence[bool]
    ) -> None:
        """`familiar`: whether the network was trained on the post."""
        self.folds = np.array(deal_folds(claims, labels, FOLDS))
        self._labels = np.array(labels, dtype=float)
        # A claim counts once, however often it was repeated.
        _, which, repeats = np.unique(np.array(claims), return_inverse=True, return_counts=True)
        self._counts = 1 / repeats[which]
        self._shift = features.log_odds.mean()
        # The network is too often right on familiar posts, so they get a trust of their own, to be dropped.
        self._log_odds = (features.log_odds - self._shift)[:, None] * np.eye(2)[np.array(familiar, int)]
        states = np.ma.masked_invalid(features.mean_states)
        self._centre = states.mean(axis=0).filled(0)
        self._spread = (
            states.std(axis=0).filled(1).clip(min=_LEAST_SPREAD) * states.count(axis=1).mean() ** 0.5
        )
        self._states = ((states - self._centre) / self._spread).filled(0).astype(np.float32)
        posts_with = np.bincount(
            np.concatenate([np.unique(text.buckets) for text in features.ngrams]), minlength=BUCKETS
        )
        self._idf = (np.log((1 + len(labels)) / (1 + posts_with)) + 1).astype(np.float32)
        self._buckets = np.flatnonzero(posts_with)
        self._ngrams: csr_matrix = (
            tf_idf(features.ngrams, self._idf)[:, self._buckets] * _NGRAMS_PER_STATE**0.5
        )
        self._fitted: dict[tuple[frozenset[int], Prior], np.ndarray] = {}

    def held_out(self, fold: int) -> np.ndarray:
        """Returns the log-odds of a fold's posts, from a correction that was fitted without them."""
        return self._log_odds_without({fold}, self._best_prior({fold}))[self.folds == fold]

    def correction(self) -> tuple[Correction, Prior]:
        """Fits the correction on all the labels, with the prior that was chosen."""
        prior = self._best_prior(set())
        trusts, bias, by_state, by_bucket = self._split(self._fit(np.ones(len(self.folds), bool), prior))
        trust = trusts[:1]
        ngrams = np.zeros(BUCKETS)
        ngrams[self._buckets] = by_bucket * _NGRAMS_PER_STATE**0.5
        bias = bias - trust * self._shift
        return Correction(trust, bias, self._centre, by_state / self._spread, self._idf, ngrams), prior

    def _best_prior(self, without: set[int]) -> Prior:
        def merit(prior: Prior) -> float:
            log_odds = np.zeros(len(self.folds))
            for fold in set(range(FOLDS)) - without:
                rows = self.folds == fold
                log_odds[rows] = self._log_odds_without(without | {fold}, prior)[rows]
            rows = ~np.isin(self.folds, list(without))
            return average_precision_score(
                self._labels[rows], log_odds[rows], sample_weight=self._counts[rows]
            )

        return max(PRIORS, key=merit)

    def _log_odds_without(self, folds: Collection[int], prior: Prior) -> np.ndarray:
        key = frozenset(folds), prior
        if key not in self._fitted:
            self._fitted[key] = self._predict(self._fit(~np.isin(self.folds, list(folds)), prior))
        return self._fitted[key]

    def _loss(self, log_odds: np.ndarray, rows: np.ndarray) -> float:
        return float((self._counts * rows) @ (np.logaddexp(0, log_odds) - self._labels * log_odds))

    def _split(self, weights: np.ndarray) -> list[np.ndarray]:
        return np.split(weights, [2, 3, 3 + self._states.shape[1]])

    def _predict(self, weights: np.ndarray) -> np.ndarray:
        trusts, bias, by_state, by_bucket = self._split(weights)
        by_post = self._states @ by_state.astype(np.float32) + self._ngrams @ by_bucket
        return self._log_odds @ trusts + bias + by_post

    def _fit(self, rows: np.ndarray, prior: Prior) -> np.ndarray:
        """The likeliest weights, under a normal prior."""
        size = 3 + self._states.shape[1] + len(self._buckets)
        start, variance = np.zeros(size), np.full(size, prior.freedom)
        start[:3], variance[:3] = (prior.trust, 1, self._shift), (_TRUST_VARIANCE, 1, 25)
        counts, by_bucket = self._counts * rows, self._ngrams.T

        def pulled_back(by_post: np.ndarray) -> np.ndarray:
            """The transpose of `_predict`."""
            by_state = by_post.astype(np.float32) @ self._states
            return np.concatenate([by_post @ self._log_odds, [by_post.sum()], by_state, by_bucket @ by_post])

        def cost(weights: np.ndarray) -> float:
            return self._loss(self._predict(weights), rows) + ((weights - start) ** 2 / variance).sum() / 2

        def slope(weights: np.ndarray) -> np.ndarray:
            errors = counts * (expit(self._predict(weights)) - self._labels)
            return pulled_back(errors) + (weights - start) / variance

        def curvature(weights: np.ndarray) -> LinearOperator:
            chances = expit(self._predict(weights))
            bend = counts * chances * (1 - chances)
            return LinearOperator(
                (size, size),
                lambda step: pulled_back(bend * self._predict(step)) + step / variance,
                dtype=float,
            )

        return minimize(cost, start, jac=slope, hess=curvature, method="Newton-CG", tol=1e-4).x
