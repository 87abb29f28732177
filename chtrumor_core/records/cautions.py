"""Reasons to take extra care with the reading of one thread."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ThreadReading

# An account wrote "much of the thread" from this many replies, if they are also this share of all.
_MANY_REPLIES, _LARGE_SHARE = 4, 1 / 3


class CautionKind(StrEnum):
    SOURCE_DENIES = "source denies"
    ONE_ACCOUNT = "one account"


@dataclass(frozen=True, slots=True)
class Caution:
    kind: CautionKind
    message: str
    account: str | None = None  # the one that wrote much of the thread


_SOURCE_DENIES = Caution(
    CautionKind.SOURCE_DENIES,
    "This post denies the rumour. The stances and the verdict are about that rumour, and not about the post.",
)


def cautions(thread: Thread, reading: ThreadReading | None) -> list[Caution]:
    found = (_SOURCE_DENIES if reading and reading.source_denies else None, _one_account(thread))
    return [caution for caution in found if caution]


def _one_account(thread: Thread) -> Caution | None:
    authors = [post.author for post in thread.replies if post.author]
    if not authors:
        return None
    ((handle, count),) = Counter(author.casefold() for author in authors).most_common(1)
    if count < max(_MANY_REPLIES, _LARGE_SHARE * len(thread.replies)):
        return None
    who = "The source's own author" if handle == (thread.source.author or "").casefold() else "One account"
    return Caution(
        CautionKind.ONE_ACCOUNT,
        f"{who} wrote {count:,} of the {len(thread.replies):,} replies, "
        "so the thread holds fewer voices than it seems to.",
        next(author for author in authors if author.casefold() == handle),
    )
