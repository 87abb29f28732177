"""Undo what APIs and careless tools do to a post's text."""

import html
import re

from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import RecordError

_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,6}|#x[0-9a-fA-F]{2,5});")
# The ids of stored posts are hashes of repaired texts, so what is repaired must stay the same.
# UTF-8 read as a code page leaves two of that page's letters or signs side by side, or "Ã" and a space.
_CODE_PAGE = "[\x80-\u02dd\u03a9\u03c0\u0400-\u0491\u2013-\u25ca\uf8ff\ufb01\ufb02]"
_MAYBE_MOJIBAKE = re.compile(f"{_CODE_PAGE}{{2}}|[ÂÃ] ")
# An emoji, a sign or a curly quote, read as Mac Roman. ftfy passes over them where they stand alone.
_MAC_ROMAN = re.compile("\uf8ff[üù][^\0-\x7f]{2}|‚[ÄÇÑÜèñòôöõúùû¨≠][^\0-\x7f]|Ô∏è")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CUT_OFF = re.compile(r"…\s*https?://t\.co/\w+\s*$")
_RETWEET = re.compile(r"RT @\w+:")
_OLD_LENGTH_LIMIT = 140


def storable(text: str) -> str:
    """Removes NUL and replaces half emoji, which databases and UTF-8 refuse."""
    if "\0" not in text and (text.isascii() or not _SURROGATE.search(text)):
        return text
    return text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def checked_length(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise RecordError(
            f"the text has {len(text):,} characters, and the limit is {limits.TEXT_CHARACTERS:,}"
        )
    return text


def repaired(text: str, *, escaped: bool = True) -> tuple[str, str | None]:
    """The text to show, and the text as it came if it held mojibake."""
    text = raw = storable(checked_length(text))
    if not text.isascii() and _MAYBE_MOJIBAKE.search(text):
        # Where a few such signs are all that is wrong, ftfy would take ten times as long to do the same.
        if not _MAC_ROMAN.sub("", text).isascii():
            import ftfy

            text = ftfy.fix_encoding(text)
        text = _MAC_ROMAN.sub(_from_mac_roman, text)
    changed = text != raw
    if escaped and "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text, raw if changed else None


def _from_mac_roman(found: re.Match[str]) -> str:
    try:
        return found[0].encode("mac_roman").decode()
    except UnicodeError:
        return found[0]


def looks_cut_off(text: str) -> bool:
    """Twitter cuts at 140 characters, ending with an ellipsis and, but for retweets, a link."""
    if "…" not in text or not _OLD_LENGTH_LIMIT - 45 <= len(text) <= _OLD_LENGTH_LIMIT + 20:
        return False
    return bool(_CUT_OFF.search(text) or (_RETWEET.match(text) and text.rstrip().endswith("…")))
