"""Accuracy, F1 and confusion, for stance and veracity."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from chtrumor_core.metrics.intervals import Estimate, Statistic, bootstrap


@dataclass(frozen=True, slots=True)
class ClassScores:
    precision: float | None  # None when the class was never predicted
    recall: float | None  # None when it has no gold label
    f1: float | None  # None when both hold; it then stays out of the macro-F1
    count: int


@dataclass(frozen=True, slots=True)
class ClassificationReport:
    labelled: int
    accuracy: Estimate
    macro_f1: Estimate
    classes: dict[str, ClassScores]
    confusion: list[list[int]]  # a row per gold class, a column per predicted one, ordered as `classes`


def classification_report(
    gold: Sequence[str],
    predicted: Sequence[str],
    classes: Sequence[str],
    groups: Sequence[Hashable] | None = None,
) -> ClassificationReport | None:
    """Returns None without labels.

    Intervals resample whole `groups`, because the posts of one thread are not independent.
    """
    if not gold:
        return None
    by_unit = _confusions(gold, predicted, classes, groups)
    accuracy = bootstrap(lambda counts: _accuracy(np.tensordot(counts, by_unit, 1)), len(by_unit))
    macro_f1 = bootstrap(lambda counts: _macro_f1(np.tensordot(counts, by_unit, 1)), len(by_unit))
    assert accuracy and macro_f1
    confusion = by_unit.sum(axis=0).astype(int)
    scores = {str(name): _class_scores(confusion, index) for index, name in enumerate(classes)}
    return ClassificationReport(len(gold), accuracy, macro_f1, scores, confusion.tolist())


def macro_f1_statistic(
    gold: Sequence[str], predicted: Sequence[str], classes: Sequence[str], groups: Sequence[Hashable]
) -> Statistic:
    """Returns macro-F1 as a function of how often a resample draws each distinct group."""
    by_unit = _confusions(gold, predicted, classes, groups)
    return lambda counts: _macro_f1(np.tensordot(counts, by_unit, 1))


def _confusions(
    gold: Sequence[str], predicted: Sequence[str], classes: Sequence[str], groups: Sequence[Hashable] | None
) -> np.ndarray:
    """Returns a confusion table for each group. A resample is their weighted sum, which is quick."""
    unit_of: dict[Hashable, int] = {}
    units = [unit_of.setdefault(group, len(unit_of)) for group in groups or range(len(gold))]
    by_unit = np.zeros((len(unit_of), len(classes), len(classes)))
    for unit, truth, guess in zip(units, gold, predicted, strict=True):
        by_unit[unit, classes.index(truth), classes.index(guess)] += 1
    return by_unit


def _accuracy(confusion: np.ndarray) -> float:
    return float(confusion.trace() / confusion.sum())


def _macro_f1(confusion: np.ndarray) -> float:
    involved = confusion.sum(axis=0) + confusion.sum(axis=1)
    return float(np.mean(2 * confusion.diagonal()[involved > 0] / involved[involved > 0]))


def _class_scores(confusion: np.ndarray, index: int) -> ClassScores:
    hits = int(confusion[index, index])
    gold, predicted = int(confusion[index].sum()), int(confusion[:, index].sum())
    return ClassScores(
        precision=hits / predicted if predicted else None,
        recall=hits / gold if gold else None,
        f1=2 * hits / (gold + predicted) if gold + predicted else None,
        count=gold,
    )
