"""Formats counts, dates and people's text in the same way on pages, in the terminal and in exports."""

import re
import textwrap
from datetime import date

# The handles at the start of a reply. Bluesky's contain dots.
LEADING_HANDLES = re.compile(r"^(?:\.?@[\w.]+\s+)+")
JOINER = "\u200d"  # not printable, but it holds an emoji such as a family together


def counted(count: int, singular: str, plural: str | None = None) -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def one_line(text: str, keep: str = "") -> str:
    """Replaces each run of spaces and unprintable characters with one space. Those in `keep` stay."""
    return " ".join("".join(c if c.isprintable() or c in keep else " " for c in text).split())


def cut_to(text: str, length: int) -> str:
    """Keeps this many characters, and adds an ellipsis if there were more."""
    return text[:length] + "…" * (len(text) > length)


def first_words(text: str, length: int) -> str:
    """Keeps the whole words that fit in this many characters, and adds an ellipsis if there were more."""
    lines = textwrap.wrap(" ".join(text.split()), length, break_on_hyphens=False) or [""]
    return f"{lines[0].rstrip('.,')}…" if len(lines) > 1 else lines[0]


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"
