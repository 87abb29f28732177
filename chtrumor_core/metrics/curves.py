"""Precision at every depth of a ranking, and whether scores can be read as probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.metrics.ranking import topic_orders

_FEWEST_BINS, _MOST_BINS, _POSTS_PER_BIN = 2, 10, 25


@dataclass(frozen=True, slots=True)
class CalibrationBin:
    posts: int
    mean_score: float
    check_worthy_share: float


@dataclass(frozen=True, slots=True)
class Calibration:
    bins: list[CalibrationBin]  # of equal width, without the empty ones
    expected_error: float
    brier: float


def precision_by_depth(
    scores: Sequence[float], labels: Sequence[bool], topics: Sequence[str | None] | None = None
) -> np.ndarray:
    """P@1, P@2 and so on, each a mean over the topics that are long enough, as in `ranking_report`."""
    relevant, orders = np.asarray(labels, dtype=bool), topic_orders(scores, labels, topics)
    hits, rankings = np.zeros((2, max(map(len, orders), default=0)))
    for order in orders:
        hits[: len(order)] += relevant[order].cumsum()
        rankings[: len(order)] += 1
    return hits / rankings / np.arange(1, len(hits) + 1)


def precision_recall(scores: Sequence[float], labels: Sequence[bool]) -> tuple[np.ndarray, np.ndarray]:
    """Precision and recall at each check-worthy post, with all topics in one ranking."""
    ranking = np.asarray(labels, dtype=bool)[np.argsort(-np.asarray(scores), kind="stable")]
    ranks = np.flatnonzero(ranking) + 1
    found = np.arange(1, len(ranks) + 1)
    return found / ranks, found / len(ranks)


def calibration(scores: Sequence[float], labels: Sequence[bool]) -> Calibration:
    """Compares scores with how often their posts are check-worthy. It needs at least one post."""
    predicted, actual = np.asarray(scores), np.asarray(labels, dtype=float)
    count = int(np.clip(len(labels) // _POSTS_PER_BIN, _FEWEST_BINS, _MOST_BINS))
    numbers = np.minimum((predicted * count).astype(int), count - 1)
    bins = [
        CalibrationBin(int(inside.sum()), float(predicted[inside].mean()), float(actual[inside].mean()))
        for inside in (numbers == number for number in np.unique(numbers))
    ]
    error = sum(one.posts * abs(one.mean_score - one.check_worthy_share) for one in bins) / len(labels)
    return Calibration(bins, error, float(np.mean((predicted - actual) ** 2)))
