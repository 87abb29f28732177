import numpy as np
import pytest
from sklearn.metrics import average_precision_score

from chtrumor_core.metrics import intervals
from chtrumor_core.metrics.ranking import ranking_report
from chtrumor_core.metrics.significance import map_difference, mcnemar


def drawn(seed, posts, *skills, own_noise=1.0):
    """Labels, then a ranker's scores for each skill. All of them find the same posts hard."""
    random = np.random.default_rng(seed)
    labels, hardness = np.arange(posts) % 3 == 0, random.normal(size=posts)
    scores = (skill * labels + hardness + own_noise * random.normal(size=posts) for skill in skills)
    return labels.tolist(), *(one.tolist() for one in scores)


def test_pairing_finds_a_gain_that_overlapping_intervals_hide():
    labels, old, new = drawn(0, 150, 1.0, 1.3, own_noise=0.05)
    assert ranking_report(new, labels).map.low < ranking_report(old, labels).map.value
    found, reverse = map_difference(old, new, labels), map_difference(new, old, labels)
    expected = average_precision_score(labels, new) - average_precision_score(labels, old)
    assert found.gain.value == pytest.approx(expected)
    assert found.is_better and not found.is_worse and 0 < found.p_value < 0.01
    assert reverse.is_worse and reverse.p_value == found.p_value


def test_equally_good_rankers_are_seldom_told_apart(monkeypatch):
    monkeypatch.setattr(intervals, "RESAMPLES", 200)
    found = [map_difference(old, new, labels) for labels, old, new in (drawn(n, 45, 1, 1) for n in range(60))]
    assert sum(one.is_better or one.is_worse for one in found) <= 9  # 3 expected; chance allows 9


def test_a_ranker_does_not_differ_from_itself():
    labels, scores = drawn(0, 60, 1)
    found = map_difference(scores, [score * 2 for score in scores], labels)
    assert (found.gain.low, found.gain.high, found.p_value) == (0, 0, 1)
    assert not (found.is_better or found.is_worse)


def test_copies_of_a_claim_add_no_certainty():
    labels, old, new = (values * 20 for values in drawn(3, 45, 1, 1))
    assert map_difference(old, new, labels).p_value < 0.05
    assert map_difference(old, new, labels, groups=list(range(45)) * 20).p_value > 0.05


def test_too_little_data_gives_no_test():
    assert map_difference([], [], []) is None
    assert map_difference([0.1, 0.2], [0.2, 0.1], [False, False]) is None
    labels = [True] * 9 + [False] * 91
    found = map_difference(list(range(100)), list(range(100, 0, -1)), labels)
    assert found.gain.value > 0.9 and found.p_value is None and not found.is_better


def test_mcnemar_is_the_exact_test_on_the_disagreements():
    agreeing = [(True, True), (False, False)] * 20
    found = mcnemar([*agreeing, (True, False), *[(False, True)] * 9])
    assert (found.only_first, found.only_second) == (1, 9)
    assert found.p_value == pytest.approx(2 * (1 + 10) / 2**10)
    assert mcnemar(agreeing).p_value == 1
