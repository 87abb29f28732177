"""Which posts a model can't judge: those without words, and those in a language that its encoder lacks."""

import re
import unicodedata
from collections.abc import Collection
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from typing import Any

from chtrumor_core.models.text.segments import HALF_A_CHARACTER, without_segments
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import CantJudge
from chtrumor_core.records.spread import language_code

ENGLISH = frozenset({"en"})

_WORD = re.compile(r"[^\W\d_]+")
_LINK = re.compile(r"https?://|\bwww\.|\bpic\.twitter\.com/")
# Common in English and hardly found elsewhere. They spare most posts the slower detector.
_ENGLISH_WORDS = frozenset(
    _WORD.findall(
        "the and you your that this with have from they what about their would been not it its our who"
    )
)
_FEWEST_WORDS_TO_DETECT = 5
_LEAST_CHANCE = 0.005  # headlines and lists of names don't look very English either
_SURE = 0.9
_DETECTED_CHARACTERS = 600
# Platforms' older codes, and the detector's codes for varieties of a language.
_SAME_LANGUAGE = {
    "in": "id",
    "iw": "he",
    "no": "nb",
    "nn": "nb",
    "bs": "hr",
    "pcm": "en",
    "ary": "ar",
    "arz": "ar",
    "ext": "es",
    "an": "es",
}


def cant_judge(post: Post, known: Collection[str] = ENGLISH) -> CantJudge | None:
    chances = _languages_of(post.text[:_DETECTED_CHARACTERS], post.language)
    if chances is None:
        return CantJudge.ONLY_A_LINK if _LINK.search(post.text) else CantJudge.NO_WORDS
    if (
        not chances
        or sum(chance for language, chance in chances.items() if language in known) >= _LEAST_CHANCE
    ):
        return None
    return CantJudge.NOT_ENGLISH if known == ENGLISH else CantJudge.UNKNOWN_LANGUAGE


def is_foreign(post: Post) -> bool:
    """Returns whether the post has words in another language than English."""
    return cant_judge(post) is CantJudge.NOT_ENGLISH


def language_of(post: Post) -> str | None:
    """Its code, where the platform states it or the detector is sure."""
    chances = _languages_of(post.text[:_DETECTED_CHARACTERS], post.language) or {}
    return next((language for language, chance in chances.items() if chance >= _SURE), None)


@lru_cache(maxsize=8192)  # a ranker asks twice about each post, and a study of a thread dozens of times
def _languages_of(text: str, stated: str | None) -> dict[str, float] | None:
    """Each language's chance, from common English words, the platform's tag or the detector.

    It is empty for a text that is too short to tell, and None for one without words.
    """
    plain = without_segments(unicodedata.normalize("NFKC", HALF_A_CHARACTER.sub("", text))).lower()
    words = _WORD.findall(plain)
    if not words:
        return None
    letters = "".join(words)
    is_latin = letters.isascii() or sum(letter > "\u024f" for letter in letters) <= len(letters) / 2
    if is_latin and sum(word in _ENGLISH_WORDS for word in words) * 12 >= len(words):
        return {"en": 1.0}
    if (code := language_code(stated)) and (is_latin or code != "en"):
        return {_SAME_LANGUAGE.get(code, code): 1.0}
    if is_latin and len(words) < _FEWEST_WORDS_TO_DETECT:
        return {}
    chances: dict[str, float] = {}
    # Indian scripts and Thai write vowels as combining marks, which `_WORD` drops and the detector needs.
    spelled = (
        words
        if is_latin
        else "".join(c if unicodedata.category(c)[0] in "LM" else " " for c in plain).split()
    )
    for code, chance in loading_detector().result().rank(" ".join(spelled))[:10]:
        language = _SAME_LANGUAGE.get(code, code)
        chances[language] = chances.get(language, 0) + chance * (is_latin or language != "en")
    return chances


@cache
def loading_detector() -> Future[Any]:
    """Unpacking the detector takes a second, which can pass while an encoder loads."""
    return ThreadPoolExecutor(1).submit(_detector)


def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
