"""What a post says, without what changes from one copy to the next: links, credits, case and spacing."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Self

from chtrumor_core.records.posts import Post

_LINK = r"(?:https?://|\bpic\.twitter\.com/)\S*"
_LINKS = re.compile(_LINK, re.IGNORECASE)
_REPOSTED_FROM = re.compile(r"^(?:RT @(\w+):?\s+)+")
_ADDRESSEES = re.compile(r"^(?:\.?@\w+\s+){3,}")
_CREDIT = re.compile(r"\(?\bvia:? @\w+\)?", re.IGNORECASE)
_CUT = re.compile(rf"(?:…|\.\.\.)[\]\s]{{0,3}}{_LINK}", re.IGNORECASE)
_LETTER = r"(?:[^\W\d_]|[\u0900-\u0eff])"  # South Asian vowel signs are not \w
_WORD = re.compile(rf"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*|{_LETTER}+(?:'{_LETTER}+)*|[<>](?= ?\d)|[%$€£?≠❌🚫]")
_DOTTED = re.compile(r"\b[a-z](?:\.[a-z]){1,8}\b", re.IGNORECASE)  # U.S. is US
_OTHER_SCRIPT = re.compile(r"[^\W\d_\x00-\u024f]{2}")
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "−": "-"})
# With fewer words ("This is fake"), the claim is in the link or the picture.
_FEWEST_WORDS = 4
# A shorter text that ends in an ellipsis was written that way.
_SHORTEST_CUT = 100


@dataclass(frozen=True, slots=True)
class Wording:
    text: str  # what the encoder reads
    words: tuple[str, ...]
    key: str  # equal for reposts and copies
    quoted: tuple[str, ...]
    is_cut_off: bool
    is_short: bool
    is_readable: bool  # by an English encoder, to which all texts in another language look alike
    is_invented: bool

    @classmethod
    def of(cls, post: Post, sentence: str | None = None) -> Self:
        """With a long post's `sentence`, only the key comes from the whole text."""
        if post.picture_text and len(post.picture_text) >= len(post.caption):
            # Copies of a screenshot are repeats, whatever short remark comes with each.
            key = hashlib.sha256(repr((post.picture, post.picture_text)).encode()).hexdigest()[:32]
            return replace(cls.of(replace(post, picture_text=None), sentence), key=key)
        if sentence:
            return replace(
                cls.of(replace(post, text=sentence, cut_off=False, picture_text=None)), key=cls.of(post).key
            )
        text = "" if post.deleted else _plain(post.text)
        words, quoted = words_of(text), words_of(_plain(post.quoted_text or ""))
        is_cut_off, is_short = _is_cut_off(post), len(words) < _FEWEST_WORDS
        origin = _origin(post, is_cut_off) if is_cut_off or is_short else ""
        identity = repr(([word.casefold() for word in words], quoted, origin, post.invented))
        key = hashlib.sha256(identity.encode()).hexdigest()[:32]
        return cls(text, words, key, quoted, is_cut_off, is_short, _is_readable(post, text), post.invented)


def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_DOTTED.sub(lambda letters: letters[0].replace(".", ""), text)))


def _plain(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    text = _ADDRESSEES.sub("", _REPOSTED_FROM.sub("", text.strip()))
    return " ".join(_CREDIT.sub(" ", _LINKS.sub(" ", text)).replace("#", "").split())


def _is_cut_off(post: Post) -> bool:
    ends_in_ellipsis = post.text.rstrip().endswith(("…", "...")) and len(post.text) >= _SHORTEST_CUT
    return post.cut_off or ends_in_ellipsis or bool(_CUT.search(post.text))


def _is_readable(post: Post, text: str) -> bool:
    language = (post.language or "en").lower()
    return language.startswith(("en", "und")) and not _OTHER_SCRIPT.search(text)


def _origin(post: Post, is_cut_off: bool) -> str:
    """Returns what two short or cut-off posts must share, besides their words, to count as copies."""
    if is_cut_off and (repost := _REPOSTED_FROM.match(post.text)):
        return f"@{repost[1].casefold()}"
    if links := post.links or _LINKS.findall(post.text):
        return " ".join(links)
    says_nothing = post.deleted or not any(map(str.isalpha, post.text))
    return post.id if is_cut_off or post.has_media or says_nothing else ""
