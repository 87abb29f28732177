"""Segment2Token and Segment2Root (Alkhalifa et al. 2020, section 4.1)."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

import emoji

from chtrumor_core.models.text.tracing import Edit, TracedText

Treatment = Literal["keep", "token", "remove", "mask"]  # "mask" is for accounts

SEGMENT_KINDS = ("url", "account", "hashtag", "number")

_VIRUS = r"(?:covid|corona[ _-]?virus|corona|n?cov|sars[ _-]?cov)"
_DASH = r"[ _\-–ー]?"
_MAGNITUDE = r"(?:\s?(?:hundred|thousand|million|billion|trillion|lakhs?|crores?)|k|m|bn|b)\b"

# The order matters: a link may hold "#" or digits, and the 19 of "Corona 19" is part of a name.
_SEGMENT = re.compile(
    rf"""
      (?P<url>(?:https?://|\bwww\.|\bpic\.twitter\.com/)\S+|<link>)
    | (?P<account>(?<![\w@])@\w+(?:[.@]\w+)*)
    | (?P<virus_tag>(?<![\w&])\#(?:2019{_DASH})?{_VIRUS}(?:{_DASH}(?:2019|19|2))?\b)
    | (?P<hashtag>(?<![\w&])\#\w*[^\W\d]\w*)
    | (?P<name>\b{_VIRUS}{_DASH}(?:2019|19|2)\b(?![.,]\d)|\b2019{_DASH}ncov\b)
    | (?P<number>(?:[$€£]\s?|(?<!\w)(?<!\d[.,]))(?>\d+(?:[.,]\d+)*)(?:{_MAGNITUDE})*
        (?:\s?%|\s?per\s?cent\b|\$)?(?!\w))
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_")
# Far longer than any real emoji. The emoji package takes quadratic time over such a chain.
_JOINED_CHAIN = re.compile(r"(?:\u200d[^\u200d\s]{0,4}){32,}")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": " - "})
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+|[A-Za-z][\u0300-\u036f]+")  # or a letter with a separate accent
# Left where a text was cut in the middle of an emoji. Tokenizers refuse it.
HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
# The emoji package is slow, so it is shown only runs of the characters that emoji are made of.
_MAYBE_EMOJI = re.compile(r"[#*0-9]?[©®\u200d\u203c-\u3299\ufe0e\ufe0f\U0001f000-\U000e007f]+")
_EMOJI_STYLE = re.compile(r"[\ufe0e\ufe0f]")
_UNTIDY_SPACE = re.compile(r"\s{2,}|[^\S ]|^ | $")


@dataclass(frozen=True, slots=True)
class Preprocessing:
    """What becomes of each kind of segment. A kept hashtag is split into its words."""

    url: Treatment = "token"
    account: Treatment = "token"
    hashtag: Treatment = "token"
    number: Treatment = "token"
    virus_root: bool = True  # the virus's many hashtags all become "coronavirus"
    roots: Mapping[str, str] = field(default_factory=dict)  # "#tag" or "@account", in lower case -> its words

    @property
    def added_tokens(self) -> tuple[str, ...]:
        return tuple(f"<{kind}>" for kind in SEGMENT_KINDS if getattr(self, kind) == "token")

    def apply(self, text: str) -> str:
        return self.trace(text).text

    def trace(self, text: str) -> TracedText:
        traced = TracedText(text)
        if not text.isascii():
            traced = traced.sub(HALF_A_CHARACTER, lambda _: "").sub(_NOT_ASCII, _normalised)
        traced = traced.sub(_SEGMENT, self._replace)
        if not traced.text.isascii():
            traced = traced.sub(_JOINED_CHAIN, lambda chain: chain[0].replace("\u200d", " "))
            traced = traced.edited(
                (run.start() + start, run.start() + end, name)
                for run in _MAYBE_EMOJI.finditer(traced.text)
                for start, end, name in _emoji_in(run[0])
            ).sub(_EMOJI_STYLE, lambda _: "")
        return traced.sub(_UNTIDY_SPACE, _one_space)

    def _replace(self, segment: re.Match[str]) -> str:
        kind = str(segment.lastgroup)
        if kind == "name":
            return segment[0]
        if root := self.roots.get(segment[0].casefold()):
            return root
        if kind == "virus_tag":
            if self.virus_root:
                return "coronavirus"
            kind = "hashtag"
        match getattr(self, kind):
            case "token":
                return f"<{kind}>"
            case "remove":
                return " "
            case "mask":
                return "@user"
        return words_of(segment[0]) if kind == "hashtag" else segment[0]


def tags_and_accounts(text: str) -> list[str]:
    """Lists hashtags and accounts as written, except the virus's own, which always share a root."""
    return [found[0] for found in _SEGMENT.finditer(text) if found.lastgroup in ("hashtag", "account")]


def without_segments(text: str) -> str:
    return _SEGMENT.sub(" ", text)


def words_of(segment: str) -> str:
    """#StayHome -> Stay Home"""
    return _WORD_START.sub(" ", segment[1:])


def _normalised(found: re.Match[str]) -> str:
    # NFKC turns the "bold" letters of attention-seeking posts into ones that encoders know.
    return unicodedata.normalize("NFKC", found[0]).translate(_TYPOGRAPHY)


@lru_cache(maxsize=4096)
def _emoji_in(run: str) -> list[Edit]:
    return [
        (
            found["match_start"],
            found["match_end"],
            f" {emoji.EMOJI_DATA[found['emoji']]['en'].strip(':').replace('_', ' ')} ",
        )
        for found in emoji.emoji_list(run)
    ]


def _one_space(space: re.Match[str]) -> str:
    return "" if space.start() == 0 or space.end() == len(space.string) else " "
