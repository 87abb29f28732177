"""The CheckThat! ranking metrics. As in the official scorer, equal scores keep their order."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from chtrumor_core.metrics.intervals import Estimate, Statistic, bootstrap
from chtrumor_core.records.predictions import ScoredPost

CUTOFFS = (1, 3, 5, 10, 20, 30, 50)


@dataclass(frozen=True, slots=True)
class RankingReport:
    """Means over the topics that have a check-worthy post. A figure is None where it is undefined."""

    labelled: int
    check_worthy: int
    topics: int
    map: Estimate | None
    r_precision: float | None
    reciprocal_rank: float | None
    precision_at: dict[int, float | None]
    trained_on: int = 0  # labelled posts that the model learned from, which flatter every figure


def average_precision(relevant: np.ndarray) -> float:
    """`relevant`: booleans, best-ranked first, at least one of them true."""
    ranks = np.flatnonzero(relevant) + 1
    return float(np.mean(np.arange(1, len(ranks) + 1) / ranks))


def topic_orders(
    scores: Sequence[float], labels: Sequence[bool], topics: Sequence[str | None] | None = None
) -> list[np.ndarray]:
    """For each topic that has a check-worthy post, the indices of its posts, best first."""
    by_topic: dict[str, list[int]] = defaultdict(list)
    for index in np.argsort(-np.asarray(scores, dtype=float), kind="stable"):
        by_topic[((topics[index] if topics else None) or "").casefold()].append(index)
    return [np.array(order) for order in by_topic.values() if any(labels[index] for index in order)]


def map_statistic(orders: Sequence[np.ndarray], labels: Sequence[bool]) -> Statistic:
    relevant = np.asarray(labels, dtype=bool)
    rankings = [(relevant[order], order) for order in orders]

    def mean_average_precision(counts: np.ndarray) -> float | None:
        drawn = (np.repeat(ranking, counts[order]) for ranking, order in rankings)
        values = [average_precision(ranking) for ranking in drawn if ranking.any()]
        return fmean(values) if values else None

    return mean_average_precision


def ranking_report(
    scores: Sequence[float],
    labels: Sequence[bool],
    topics: Sequence[str | None] | None = None,
    *,
    interval: bool = True,
) -> RankingReport:
    relevant = np.asarray(labels, dtype=bool)
    orders = topic_orders(scores, labels, topics)
    rankings = [relevant[order] for order in orders]
    if not rankings:
        return RankingReport(len(labels), 0, 0, None, None, None, dict.fromkeys(CUTOFFS))

    def precision_at(k: int) -> float | None:
        long_enough = [ranking for ranking in rankings if len(ranking) >= k]
        return fmean(ranking[:k].mean() for ranking in long_enough) if long_enough else None

    return RankingReport(
        labelled=len(labels),
        check_worthy=int(relevant.sum()),
        topics=len(rankings),
        map=bootstrap(map_statistic(orders, labels), len(labels))
        if interval
        else Estimate(fmean(map(average_precision, rankings))),
        r_precision=fmean(ranking[: ranking.sum()].mean() for ranking in rankings),
        reciprocal_rank=fmean(1 / (ranking.argmax() + 1) for ranking in rankings),
        precision_at={k: precision_at(k) for k in CUTOFFS},
    )


def scored_report(scored: Sequence[ScoredPost], *, interval: bool = True) -> RankingReport:
    """Measures the ranking of those posts that have a label."""
    labelled = [one for one in scored if one.post.check_worthy is not None]
    labels = [bool(one.post.check_worthy) for one in labelled]
    topics = [one.post.topic for one in labelled]
    report = ranking_report([one.score for one in labelled], labels, topics, interval=interval)
    return replace(report, trained_on=sum(one.trained_on for one in labelled))
