"""Agreement beyond chance, for answers that have no order."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from chtrumor_core.metrics.intervals import Estimate, bootstrap


def krippendorff_alpha(units: Iterable[Sequence[Hashable]]) -> Estimate | None:
    """Nominal alpha (Krippendorff 2011). A unit is the answers that one item got, from any number of people.

    Units with one answer say nothing and are left out. None when the rest hold only one kind of answer.
    """
    tallies = [Counter(unit) for unit in units if len(unit) > 1]
    if not tallies:
        return None
    values = list(dict.fromkeys(value for tally in tallies for value in tally))
    counts = np.array([[tally[value] for value in values] for tally in tallies], dtype=float)  # units, values
    sizes = counts.sum(axis=1)
    mismatches = (sizes**2 - (counts**2).sum(axis=1)) / (sizes - 1)

    def alpha(draws: np.ndarray) -> float | None:
        totals = draws @ counts
        pairable = totals.sum()
        expected = pairable**2 - totals @ totals
        return float(1 - (pairable - 1) * (draws @ mismatches) / expected) if expected else None

    return bootstrap(alpha, len(tallies))


def cohen_kappa(confusion: Sequence[Sequence[int]], *, interval: bool = True) -> Estimate | None:
    """Kappa (Cohen 1960) from a square table of counts. None when every answer is the same."""
    table = np.array(confusion, dtype=np.int64)
    if not interval:
        return None if (value := _kappa(table)) is None else Estimate(value)
    cells = np.repeat(np.arange(table.size), table.ravel())  # each item's cell
    return bootstrap(
        lambda draws: _kappa(np.bincount(cells, draws, table.size).reshape(table.shape)), len(cells)
    )


def _kappa(table: np.ndarray) -> float | None:
    items = table.sum()
    by_chance = table.sum(axis=1) @ table.sum(axis=0)
    return (
        None if by_chance == items**2 else float((items * table.trace() - by_chance) / (items**2 - by_chance))
    )


def confusion_table(
    pairs: Iterable[tuple[Hashable, Hashable]], classes: Sequence[Hashable]
) -> tuple[tuple[int, ...], ...]:
    """Counts pairs of answers, with a row for the first annotator's and a column for the second's."""
    counts = Counter(pairs)
    return tuple(tuple(counts[row, column] for column in classes) for row in classes)
