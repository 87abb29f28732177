"""The decision on the fact-checks that were retrieved for a post."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

from chtrumor_core.models.claims.matching.weights import bundled_weights

_EDITION = 2  # raise it when `judge` changes, and the worker looks every claim up again
_DENIALS = re.compile(
    r"\b(?:fake news|false|hoax|myth|debunk\w*|fact.?check\w*|misinformation|disinformation|untrue"
    r"|no evidence|no proof|(?:not|isn't) true|stop (?:sharing|spreading)|don't (?:believe|fall for)"
    r"|fals[oa]|bulo|boato|mentira|desmient\w+|desment\w+|no es (?:cierto|verdad)|não é verdade"
    r"|faux|fausse|infox|intox|falsch\w*|stimmt nicht|faktencheck|bufala|nepnieuws|nieprawda|fałsz\w*|hoaks"
    r"|фейк|неправда)\b|^no,|辟谣|谣言|كاذب|غير صحيح|फर्जी|अफवाह"
)
_NEGATIONS = re.compile(r"\b(?:not|never|cannot|no|nothing|\w+n't|nicht|kein\w*|pas|não|nie|не)\b")


@dataclass(frozen=True, slots=True)
class Judgement:
    likely: bool  # the post is about this very claim
    debunks: bool  # it argues against the claim, instead of spreading it


def matcher_id() -> str:
    return f"{bundled_weights().id}-{_EDITION}"


def judge(post: str, claims: Sequence[str], scores: Sequence[float]) -> list[Judgement]:
    """For each fact-check's claim, given its retrieval score."""
    return [
        Judgement(score >= bundled_weights().threshold, _argues_against(post, claim))
        for claim, score in zip(claims, scores, strict=True)
    ]


def _argues_against(post: str, claim: str) -> bool:
    """The post calls something false in words that the claim lacks, or negates a word of the claim."""
    post, claim = (unicodedata.normalize("NFKC", text).lower().replace("’", "'") for text in (post, claim))
    if set(_DENIALS.findall(post)) - set(_DENIALS.findall(claim)):
        return True
    claimed = {word[:4] for word in re.findall(r"\w{4,}", claim)}
    negated = (re.findall(r"\w+", post[found.end() :])[:1] for found in _NEGATIONS.finditer(post))
    return not _NEGATIONS.search(claim) and any(word[:4] in claimed for words in negated for word in words)
