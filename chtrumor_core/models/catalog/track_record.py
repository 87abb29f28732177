"""How often a thread model's verdicts were right, in plain words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from chtrumor_core.metrics.threads import VERDICT_ACCURACY
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading

TRACK_RECORD = "track_record"  # its key in a model's training record
_FEWEST_FOR_A_SHARE = 20
_BEFORE = ", before it learned from this desk"


@dataclass(frozen=True, slots=True)
class Tally:
    """One kind of verdict, on threads that the model was not trained on."""

    threads: str  # which ones; it completes "On ..."
    verdict: str
    given: int
    right: int

    def __str__(self) -> str:
        if not self.given:
            return f"On {self.threads} it never leaned {self.verdict}."
        count = f"{self.right:,} of {self.given:,} times"
        if self.given >= _FEWEST_FOR_A_SHARE:
            count = f"{self.right / self.given:.0%} of the time ({self.right:,} of {self.given:,})"
        return f"On {self.threads}, “leans {self.verdict}” was right {count}."


def tallies(which: str, threads: Sequence[Thread], readings: Sequence[ThreadReading]) -> list[Tally]:
    """Counts the right verdicts among labelled threads. `which` describes those threads to the user."""
    pairs = Counter(
        (reading.verdict, thread.source.veracity)
        for thread, reading in zip(threads, readings, strict=True)
        if thread.source.veracity
    )
    return [
        Tally(which, verdict, sum(pairs[verdict, label] for label in Veracity), pairs[verdict, verdict])
        for verdict in Veracity
    ]


def inherited(training: Mapping[str, Any]) -> dict[str, Any]:
    """Passes the track record on to a taught model, since a desk has too few verdicts to replace it."""
    rows = training.get(TRACK_RECORD, ())
    marked = [row | {"threads": row["threads"].removesuffix(_BEFORE) + _BEFORE} for row in rows]
    return {TRACK_RECORD: marked} if marked else {}


def track_record(training: Mapping[str, Any], verdict: Veracity) -> str:
    """Says how often this verdict has been right. `training` is the record in the model's folder."""
    if record := [Tally(**row) for row in training.get(TRACK_RECORD, ()) if row["verdict"] == verdict]:
        return " ".join(map(str, record))
    measured = [row for row in training.get("results", ()) if row["metric"] == VERDICT_ACCURACY]
    if not measured:
        return "How often this model is right has not been measured."
    row = measured[-1]  # test results follow those on dev
    return (
        f"It was right on {round(row['value'] * row['count'])} of {row['count']} held-out threads "
        f"({row['data']}), and may do worse on new events."
    )
