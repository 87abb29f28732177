"""What a person can pin to a check."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from urllib.parse import urlsplit

from chtrumor_core.records.posts import Post


class Kind(StrEnum):
    APPEARANCE = "appearance"
    SPREAD = "spread"
    ACCOUNT = "account"
    DENIAL = "denial"
    QUESTION = "question"
    LINK = "link"
    FACT_CHECK = "fact-check"
    NOTE = "note"  # its text ends with its sources, one on each line


@dataclass(frozen=True, slots=True)
class Exhibit:
    """A piece of evidence.

    An appearance, a denial and a question have a `post`. An account has one of its posts, and a `text`.
    """

    kind: Kind
    post: Post | None = None
    text: str | None = None
    url: str | None = None

    @property
    def key(self) -> str:
        """Identifies the exhibit. An account or a link keeps its key when the counts in its text change."""
        if self.post:
            subject = (self.post.author or "").casefold() if self.kind is Kind.ACCOUNT else self.post.id
        else:
            subject = self.url or self.text or ""
        return hashlib.sha256(repr((self.kind.value, subject)).encode()).hexdigest()[:20]


@dataclass(frozen=True, slots=True)
class Pin:
    exhibit: Exhibit
    key: str
    by: str
    at: datetime
    shows_link: bool = False  # a draft may link to its post
    shows_handle: bool = False  # a draft may name its post's author


def by_time(pins: Iterable[Pin]) -> list[Pin]:
    """Sorts pins by their posts' times. Those without one come last."""

    def time(pin: Pin) -> tuple[bool, datetime]:
        posted = pin.exhibit.post.created_at if pin.exhibit.post else None
        return posted is None, posted or pin.at

    return sorted(pins, key=time)


def site_of(url: str | None) -> str:
    try:
        return (urlsplit(url or "").hostname or "").removeprefix("www.")
    except ValueError:
        return ""


def platform_name(post: Post) -> str | None:
    name = (post.platform or "").partition(":")[0]
    return (
        {"whatsapp": "WhatsApp", "youtube": "YouTube", "tiktok": "TikTok"}.get(name, name.title())
        or site_of(post.url)
        or None
    )
