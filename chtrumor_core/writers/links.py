"""Which parts of users' text may be clicked: http(s) addresses, and nothing else."""

import re
from collections.abc import Iterator
from typing import TypeGuard

# A comma or a semicolon ends a link if another link follows it.
BETWEEN_LINKS = re.compile(r"[,;](?=https?://|www\.)", re.IGNORECASE)
_LINK = re.compile(r"(https?://(?:(?![,;]https?://)[^\s<>\"])*[^\s<>\".,;:!?)\]'”’…])", re.IGNORECASE)


def is_web_address(url: str | None) -> TypeGuard[str]:
    return url is not None and url.lower().startswith(("http://", "https://"))


def split_at_links(text: str) -> Iterator[tuple[str, bool]]:
    """The whole text in pieces, each with whether it is a link."""
    return ((part, bool(number % 2)) for number, part in enumerate(_LINK.split(text)) if part)


def without_links(text: str) -> str:
    """Returns the other words on one line."""
    return " ".join(_LINK.sub("", text).split())
