"""What a thread model says when it is questioned about a thread, as plain objects."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from chtrumor_core.records.posts import Veracity
from chtrumor_core.records.predictions import Abstention, ThreadReading


@dataclass(frozen=True, slots=True)
class Outcome:
    """The verdict on a part of a thread."""

    replies: int  # how many were read
    veracity: Mapping[Veracity, float]
    verdict: Veracity | None
    abstention: Abstention | None

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        return cls(
            record["replies"],
            {Veracity(name): probability for name, probability in record["veracity"].items()},
            Veracity(record["verdict"]) if record["verdict"] else None,
            Abstention(record["abstention"]) if record["abstention"] else None,
        )


def effect_points(reading: ThreadReading, without: Outcome) -> float:
    """How many percentage points likelier the likeliest veracity is with a reply than without it."""
    likeliest = reading.likeliest_veracity
    return 100 * (reading.veracity[likeliest] - without.veracity[likeliest])


@dataclass(frozen=True, slots=True)
class HeadAttention:
    """The stance-aware attention (equation 6), summed over each post's tokens."""

    post_ids: tuple[str, ...]  # in time order; of a long thread, the source and the most attended replies
    # [head][asking post][attended post]. What a row lacks of 1 went to the posts that are not listed.
    weights: tuple[tuple[tuple[float, ...], ...], ...]


@dataclass(frozen=True, slots=True)
class ThreadStudy:
    without: Mapping[str, Outcome]  # by reply: the verdict with that one left out; most attention first
    timeline: tuple[Outcome, ...]  # on the source and its first replies, from none to all
    heads: HeadAttention | None  # None from a model without the cross-task layer

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`, after a trip through JSON."""
        heads = record["heads"] and HeadAttention(
            tuple(record["heads"]["post_ids"]),
            tuple(tuple(map(tuple, head)) for head in record["heads"]["weights"]),
        )
        without = {post_id: Outcome.from_record(one) for post_id, one in record["without"].items()}
        return cls(without, tuple(map(Outcome.from_record, record["timeline"])), heads)
