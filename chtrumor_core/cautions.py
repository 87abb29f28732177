"""Reasons to take extra care with the reading of one thread."""

import re
from collections import Counter
from dataclasses import dataclass
from enum import StrEnum

from chtrumor_core.posts import Stance, Thread
from chtrumor_core.predictions import ThreadReading

# An account wrote "much of the thread" from this many replies, if they are also this share of all.
_MANY_REPLIES, _LARGE_SHARE = 4, 1 / 3

_IS = r"\b(?:is|are|was|were|it['’]s|that['’]s)\s(?:\w+ly\s|all\s)?"
# "The virus is a hoax" is a rumour, and no debunk.
_NOT_OF_THE_VIRUS = r"(?<!virus\s)(?<!covid\s)(?<!19\s)(?<!pandemic\s)"
_WORDINGS = (
    r"^(?:[@#]\w+\s|\W)*+(?:no,(?! seriously| really)|(?:false|fake|hoax|myth|misleading)\s?[:!.–—])",
    rf"{_NOT_OF_THE_VIRUS}{_IS}(?:false|untrue|fake|baseless|unfounded|a\shoax|a\smyth)\b"
    r"(?![\s-](?:positive|negative|alarm|flag))",
    r"\b(?:\w*n['’]t|not)\strue\b",
    r"\b(?:debunk\w*|fact[\s-]?check\w*|myth[\s-]?bust\w*|hoax\salert)",
    r"\bno\s(?:\w+\s)?(?:evidence|proof|truth)\b",
    r"\b(?:false|fake|baseless|unfounded)\s(?:claim|rumou?r|report)s?\b",
    r"\bfalsely\s(?:claim|report|say|state)\w*",
    r"\b(?:den(?:y|ies|ied)|refute[sd]?|dismiss(?:es|ed)?)\s(?:\w+\s)?(?:that|claims?|rumou?rs?|reports?)\b",
    r"\bclarifie[sd]\sthat\b|\bcontrary\sto\s(?:\w+\s)?(?:claims|rumou?rs|reports)\b",
)
_DEBUNKING = re.compile("|".join(_WORDINGS), re.IGNORECASE)
_ADDRESSES = re.compile(r"https?://\S+")


class CautionKind(StrEnum):
    SOURCE_DENIES = "source denies"
    ONE_ACCOUNT = "one account"


@dataclass(frozen=True, slots=True)
class Caution:
    kind: CautionKind
    message: str
    account: str | None = None  # the one that wrote much of the thread


def cautions(thread: Thread, reading: ThreadReading | None, *, quoting: bool = True) -> list[Caution]:
    """Without a reading, those that follow from the posts alone. Quoted words may hold an account's name."""
    found = (_source_denies(thread, reading, quoting), _one_account(thread))
    return [caution for caution in found if caution]


def debunking_words(text: str) -> str | None:
    """The words that make a text sound like a debunk. Sources nearly always support, so models miss these."""
    found = _DEBUNKING.search(_ADDRESSES.sub("", text))
    return re.sub(r"^(?:[@#]\w+\s|\W)+|\W+$", "", found[0]) if found else None


def _source_denies(thread: Thread, reading: ThreadReading | None, quoting: bool) -> Caution | None:
    if reading and reading.posts[0].likeliest_stance is Stance.DENY:
        sign = "The model reads the source post as denying a rumour."
    elif words := debunking_words(thread.source.text):
        sign = "The source post is worded like a denial of a rumour" + f" (“{words}”)" * quoting + "."
    else:
        return None
    return Caution(
        CautionKind.SOURCE_DENIES,
        f"{sign} Stances and the verdict may then be about the denial or about the rumour: "
        "check which before you quote them.",
    )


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
