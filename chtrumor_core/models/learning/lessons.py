"""A desk's labels, ready to learn from."""

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.records.posts import Thread

# Claims for a ranker, of each label; labelled threads otherwise.
FEWEST = 5


@dataclass(frozen=True, slots=True)
class Lesson:
    thread: Thread  # with its current labels; for a ranker, one post
    claim: str  # equal for repeats, which are never on both sides of a comparison


@dataclass(frozen=True, slots=True)
class Lessons:
    kind: ModelKind
    all: Sequence[Lesson]
    labels: int
    by_people: int = 0  # labels; the rest came with files
    picked_by_model: int = 0  # labels that a model's scores put before the annotator
    ungrouped: int = 0  # lessons that the worker has not yet placed in a claim

    def shortfall(self) -> str | None:
        """Says why the labels are too few to learn from, or returns nothing if they are enough."""
        if self.kind is ModelKind.THREAD:
            if (threads := len({one.claim for one in self.all})) >= FEWEST:
                return None
            return (
                f"Learning needs stances or verdicts in {FEWEST} conversations about different claims, "
                f"and there are {threads}. Label more on the Annotate page."
            )
        worthy, others = (
            len({one.claim for one in self.all if one.thread.source.check_worthy is side})
            for side in (True, False)
        )
        if min(worthy, others) >= FEWEST:
            return None
        return (
            f"Learning needs {FEWEST} check-worthy claims and {FEWEST} others, and there are {worthy:,} and "
            f"{others:,}. Label more on the Annotate page."
        )

    def check(self) -> None:
        if shortfall := self.shortfall():
            raise InputError(f"{shortfall} Invented posts, deleted posts and public test sets don't count.")

    def new_to(self, seen: SeenPosts) -> list[int]:
        """The places of the lessons whose claim has no labelled post among `seen`."""
        known = {one.claim for one in self.all if one.thread.source in seen}
        return [place for place, one in enumerate(self.all) if one.claim not in known]


def deal_folds(claims: Sequence[str], labels: Sequence[object], count: int) -> list[int]:
    """Gives each item a fold. A claim stays in one fold, and each fold gets its share of each label."""
    label_of: Mapping[str, object] = dict(zip(claims, labels, strict=True))
    order = sorted(label_of, key=lambda claim: (str(label_of[claim]), zlib.crc32(claim.encode())))
    fold_of = {claim: place % count for place, claim in enumerate(order)}
    return [fold_of[claim] for claim in claims]
