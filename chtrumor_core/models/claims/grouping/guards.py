"""Differences that embeddings barely notice, and that make two posts different claims."""

import re
from enum import StrEnum
from itertools import pairwise

from chtrumor_core.models.claims.grouping.numbers import numbers_in
from chtrumor_core.models.claims.grouping.wording import Wording

# The cosines from which two posts are merged, and suggested. docs/models/claims.md gives the reasons.
MERGE_FROM = 0.92
RELATED_FROM = 0.75
NEIGHBOURS = 16  # how many leading posts a new post is compared with


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEGATIONS = _words(
    "no not non never none nor neither nobody nothing nowhere without cannot cant dont doesnt didnt isnt "
    "arent wasnt werent wont hasnt havent hadnt shouldnt wouldnt couldnt aint hardly barely ≠ ❌ 🚫"
)
_DENIALS = re.compile(
    r"fake[ds]?|fakenews|false(?:ly)?|hoax\w*|myths?|untrue|debunk\w*|den(?:y|ies|ied|ying|ial)|refut\w+"
    r"|misleading|baseless|unfounded|rumou?rs?|wrong(?:ly)?|lies?|fail(?:s|ed)?|refus\w+|reject\w+"
)
_NEGATING_PREFIXES = ("un", "in", "im", "il", "dis", "non", "anti", "a")
_OPPOSITES = tuple(
    (re.compile(one), re.compile(other))
    for one, other in (
        ("positive", "negative"),
        (
            r"up|ris(?:e[sn]?|ing)|rose|rais\w+|increas\w+|higher|more|gains?|surg(?:es?|ed|ing)|jumps?|above",
            r"down|fall\w*|fell|drop\w*|decreas\w+|reduc\w+|lower\w*|less|fewer|declin\w+|slid\w+|below",
        ),
        (r"caus\w+|spreads?|worsens?|kills?|harms?", r"cur(?:e[sd]?|ing)|prevent\w*|protect\w*|saves?"),
        (r"safe\w*|harmless", r"dangerous|harmful|deadly|toxic"),
        (r"(?:re)?open\w*|lift\w*|allow\w*", r"clos\w+|shut\w*|impos\w+|ban(?:s|ned|ning)?"),
        ("before", "after"),
        ("better|best", "worse|worst"),
        ("dead|die[sd]?|deaths?", r"alive|surviv\w+|recover\w*"),
    )
)
_STEM_LENGTH = 4
# Often capitalised, and never what tells one place or person from another.
_NOT_NAMES = _words(
    "a an the this that these it is are was be has have will i we you they in on of to for from with and "
    "what how here now just new news breaking update latest live watch report says"
)
_ENDING = re.compile(r"(?<=...)(?:'s|s|ed|ing)$")


class Difference(StrEnum):
    """Each value is worded for users."""

    CUT_OFF = "text cut off"
    NUMBER = "different numbers"
    NEGATION = "may say the opposite"
    NAME = "names may differ"
    QUOTE = "quotes another post"
    SHORT = "too short to tell"
    SCRIPT = "not in English"


def difference(one: Wording, other: Wording) -> Difference | None:
    """What keeps two similar posts apart, if anything."""
    if one.key == other.key:
        return None
    if one.is_cut_off or other.is_cut_off:
        return Difference.CUT_OFF
    ours, theirs = ([word.casefold() for word in wording.words] for wording in (one, other))
    if numbers_in(ours) != numbers_in(theirs):
        return Difference.NUMBER
    if _negated(ours) != _negated(theirs) or _has_opposites(set(ours), set(theirs)):
        return Difference.NEGATION
    if _adds_a_name(one, other) and _adds_a_name(other, one):
        return Difference.NAME
    if one.quoted != other.quoted:
        return Difference.QUOTE
    if one.is_short or other.is_short:
        return Difference.SHORT
    return None if one.is_readable and other.is_readable else Difference.SCRIPT


def _negated(words: list[str]) -> list[str]:
    """The start of each word that follows a negation, and a mark for any word that denies."""
    following = [
        after[:_STEM_LENGTH]
        for word, after in pairwise([*words, ""])
        if word in _NEGATIONS or word.endswith("n't")
    ]
    return sorted(following) + ["denial"] * any(map(_DENIALS.fullmatch, words))


def _has_opposites(ours: set[str], theirs: set[str]) -> bool:
    only_ours, only_theirs = ours - theirs, theirs - ours
    for here, there in ((only_ours, only_theirs), (only_theirs, only_ours)):
        if any(prefix + word in there for word in here if len(word) > 3 for prefix in _NEGATING_PREFIXES):
            return True
        if any(any(map(a.fullmatch, here)) and any(map(b.fullmatch, there)) for a, b in _OPPOSITES):
            return True
    return False


def _adds_a_name(wording: Wording, other: Wording) -> bool:
    """Returns whether `wording` has a capitalised word that `other` neither has nor spells out."""
    known = {_ENDING.sub("", word.casefold()) for word in other.words}
    initials = "".join(word[0] for word in other.words if word[0].isupper())
    capitalised = (word for word in wording.words if word[0].isupper())
    names = (word.casefold() for word in capitalised if len(word) < 3 or word not in initials)
    return any(
        name not in _NOT_NAMES and _ENDING.sub("", name) not in known and not numbers_in([name])
        for name in names
    )
