"""Whether one model is better than another on the same items: the paired bootstrap, and McNemar's test."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.metrics.intervals import Estimate, Statistic, resampled, with_interval
from chtrumor_core.metrics.ranking import map_statistic, topic_orders

# Resampling fewer than this mistakes luck for a difference too often.
FEWEST_TO_TEST = 10


@dataclass(frozen=True, slots=True)
class Difference:
    gain: Estimate  # the challenger's figure less the baseline's; no interval if there was too little to test
    p_value: float | None = None  # two-sided

    @property
    def is_better(self) -> bool:
        return self.gain.low is not None and self.gain.low > 0

    @property
    def is_worse(self) -> bool:
        return self.gain.high is not None and self.gain.high < 0


@dataclass(frozen=True, slots=True)
class McNemar:
    only_first: int  # items that the first model got right, and the second wrong
    only_second: int
    p_value: float  # exact and two-sided


def mcnemar(right: Sequence[tuple[bool, bool]]) -> McNemar:
    """`right` holds two booleans for each item: whether each model answered it rightly."""
    from scipy.stats import binomtest  # slow to import

    only_first, only_second = right.count((True, False)), right.count((False, True))
    disagreements = only_first + only_second
    p_value = float(binomtest(only_first, disagreements).pvalue) if disagreements else 1.0
    return McNemar(only_first, only_second, p_value)


def paired_test(baseline: Statistic, challenger: Statistic, units: int) -> Difference | None:
    """Compares two measures on the same resamples. Returns None where either is undefined."""

    def gain(counts: np.ndarray) -> float | None:
        old, new = baseline(counts), challenger(counts)
        return None if old is None or new is None else new - old

    value = gain(np.ones(units, dtype=np.int64))
    if value is None:
        return None
    if units < FEWEST_TO_TEST:
        return Difference(Estimate(value))
    gains = resampled(gain, units)
    against = min(np.count_nonzero(gains <= 0), np.count_nonzero(gains >= 0))
    return Difference(with_interval(value, gains), min(1.0, 2 * (int(against) + 1) / (len(gains) + 1)))


def map_difference(
    baseline: Sequence[float],
    challenger: Sequence[float],
    labels: Sequence[bool],
    topics: Sequence[str | None] | None = None,
    groups: Sequence[Hashable] | None = None,
) -> Difference | None:
    """Tests the difference in MAP between two rankers. Returns None without a check-worthy post.

    Posts that share one of `groups`, such as a claim's repeats, are resampled together.
    """
    numbers: dict[Hashable, int] = {}
    unit_of = np.array([numbers.setdefault(one, len(numbers)) for one in groups or range(len(labels))], int)

    def statistic(scores: Sequence[float]) -> Statistic:
        of_posts = map_statistic(topic_orders(scores, labels, topics), labels)
        return lambda counts: of_posts(counts[unit_of])

    found = paired_test(statistic(baseline), statistic(challenger), len(numbers))
    relevant = np.asarray(labels, dtype=bool)
    if found and min(len(set(unit_of[side])) for side in (relevant, ~relevant)) < FEWEST_TO_TEST:
        return Difference(Estimate(found.gain.value))
    return found
