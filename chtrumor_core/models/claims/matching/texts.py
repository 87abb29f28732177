"""What the matcher reads of a post and of a fact-check."""

import re
import unicodedata

import Stemmer
from bm25s.stopwords import STOPWORDS_EN_PLUS

from chtrumor_core.models.encoders.settings import MULTILINGUAL, EncoderSettings
from chtrumor_core.models.text.language import cant_judge, is_foreign
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.records.posts import Post

_LONGEST = 2000  # characters: more than the models read
# Tokenizers refuse half of an emoji, which is left where a text was cut.
_NOISE = re.compile(r"https?://\S+|pic\.twitter\.com/\S+|[\ud800-\udfff]")
# How a tweet ends when it is copied from an article: "— Name (@handle) May 9, 2019".
_SIGNATURE = re.compile(r"\(@\w+\) \w+ \d{1,2}, (\d{4})\s*$")
_TAG = re.compile(r"[#@](\w+)")
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\d)(?=[A-Z])|_")
_WORD = re.compile(r"\w+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")
_FEWEST_TRIPLES = 10  # so that one shared word is no match
_STOPWORDS = frozenset(STOPWORDS_EN_PLUS)


def query_for(text: str, quoted: str | None = None) -> str:
    """Removes links, and splits hashtags and handles into words."""
    text = _SIGNATURE.sub(r"\1", _NOISE.sub(" ", f"{text} {quoted or ''}"[:_LONGEST]))
    return " ".join(_TAG.sub(lambda tag: f" {_WORD_BREAK.sub(' ', tag[1])} ", text).split())


def document_for(check: FactCheck) -> str:
    return query_for(check.claim, None if check.is_a_headline else check.title)


def stems(text: str) -> list[str]:
    """Returns the stems of the text's words, except the commonest English ones."""
    words = _WORD.findall(_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).casefold()))
    # A stemmer may not be shared between threads, and costs nothing to make.
    return Stemmer.Stemmer("english", 0).stemWords([word for word in words if word not in _STOPWORDS])


def is_english(text: str) -> bool:
    """A text that is too short to tell is taken for English if it is in Latin letters."""
    return not is_foreign(Post(id="", text=text))


def is_in_an_unknown_language(text: str) -> bool:
    """Returns whether the multilingual encoder lacks the language. Any two such texts look alike to it."""
    return not is_english(text) and bool(
        cant_judge(Post(id="", text=text), EncoderSettings(MULTILINGUAL).languages)
    )


def share_repeated(claim: str, text: str) -> float:
    """How much of the claim the text spells out, from 0 to 1, in any language."""
    wanted = _triples(claim)
    return len(wanted & _triples(text)) / max(len(wanted), _FEWEST_TRIPLES)


def _triples(text: str) -> set[str]:
    plain = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return {plain[start : start + 3] for start in range(len(plain) - 2)}
