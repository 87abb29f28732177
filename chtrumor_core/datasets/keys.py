"""Keys that name a text without giving it away, for labels that are published apart from their posts."""

import hashlib
import html
import re
import unicodedata

_IGNORED = re.compile(r"https?://\S+|pic\.twitter\.com/\S+|@\w+|[\W_]")


def text_key(*texts: str) -> str:
    """Hashes the letters and digits, since copies of a set differ in links, escapes, quotes and spaces."""
    plain = (_IGNORED.sub("", unicodedata.normalize("NFKC", html.unescape(text))) for text in texts)
    return hashlib.sha256("\n".join(plain).casefold().encode()).hexdigest()[:12]
