"""Posts, threads and their labels: the plain objects that every other package exchanges."""

import hashlib
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

CHECK_WORTHY_FROM = 0.5
# A text and not a flag, so that it lasts through every export format.
DELETED_TEXT = "[Deleted or no longer public]"
# Namespaces; see identity.py. A file's number follows FILE, and a server's address follows MASTODON.
X, BLUESKY, REDDIT, MASTODON, FILE = "x", "bluesky", "reddit", "mastodon:", "file:"
TELEGRAM, DISCORD, YOUTUBE, TIKTOK, META = "telegram", "discord", "youtube", "tiktok", "meta"
WHATSAPP = "whatsapp"  # its exports have no ids, so an id is a hash of the sender, the time and the text
PICTURE = "picture"  # for a picture that came alone, whose id is a hash of its file


class Stance(StrEnum):
    """A post's attitude to the rumour, not to the post that it answers."""

    SUPPORT = "support"
    DENY = "deny"
    QUERY = "query"
    COMMENT = "comment"


class Veracity(StrEnum):
    """Whether the rumour under discussion is true."""

    TRUE = "true"
    FALSE = "false"
    UNVERIFIED = "unverified"


class Question(StrEnum):
    """What a label answers. Each value is also the name of a field of `Post`."""

    CHECK_WORTHY = "check_worthy"
    STANCE = "stance"
    VERACITY = "veracity"
    # CheckThat! 2022's tasks 1B and 1C. Only files answer these.
    MAKES_CLAIM = "makes_claim"
    HARMFUL = "harmful"


ASKED = (Question.CHECK_WORTHY, Question.STANCE, Question.VERACITY)  # the questions that annotators answer


class Vote(NamedTuple):
    """An annotator's answer in a labelling tool's export, spelled as in an annotation."""

    annotator: str
    question: Question
    value: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Post:
    """One post, with the labels that its file gave it. `None` means unknown."""

    id: str
    text: str
    created_at: datetime | None = None  # always UTC
    author: str | None = None  # a handle, without "@"
    parent_id: str | None = None
    conversation_id: str | None = None
    check_worthy: bool | None = None
    stance: Stance | None = None
    veracity: Veracity | None = None
    topic: str | None = None  # a CheckThat! topic, or a SemEval or PHEME event
    url: str | None = None  # the original; http(s) only
    language: str | None = None
    raw_text: str | None = None  # the text as it came, where repair changed it
    quoted_text: str | None = None
    has_media: bool = False
    links: tuple[str, ...] = ()  # expanded; http(s) only
    reposts: int | None = None
    likes: int | None = None
    followers: int | None = None
    cut_off: bool = False  # the source shortened the text
    invented: bool = False  # from the bundled sample: marked wherever shown, never trained on
    context: bool = False  # known only from inside a reply's record
    namespace: str = field(default="", compare=False)  # in which its ids hold; empty until it is known
    forwarded_from: str | None = None  # in a chat; `author` is who forwarded it
    picture: str | None = None  # the id of the picture that it shows
    picture_text: str | None = None  # what was read from that picture; `text` ends with it
    makes_claim: bool | None = None
    harmful: bool | None = None
    votes: tuple[Vote, ...] = ()  # its labels are their majority; stored as annotations

    @property
    def platform(self) -> str | None:
        return None if self.namespace.startswith(FILE) else self.namespace or None

    @property
    def caption(self) -> str:
        """The text without what was read from its picture."""
        return self.text.removesuffix(self.picture_text).rstrip() if self.picture_text else self.text

    @property
    def deleted(self) -> bool:
        """Whether a recheck found it gone, and blanked it."""
        return self.text == DELETED_TEXT


@dataclass(frozen=True, slots=True)
class Thread:
    """A source post, then its replies in time order."""

    posts: tuple[Post, ...]

    @property
    def id(self) -> str:
        return self.source.id

    @property
    def source(self) -> Post:
        return self.posts[0]

    @property
    def replies(self) -> tuple[Post, ...]:
        return self.posts[1:]

    @property
    def is_labelled(self) -> bool:
        return bool(self.source.veracity) or any(post.stance for post in self.posts)

    def fingerprint(self) -> str:
        """Changes with anything that the thread model reads, so that an older analysis is known as stale."""
        digest = hashlib.sha256()
        for post in self.posts:
            digest.update(repr((post.id, post.parent_id, post.author, post.text)).encode())
        return digest.hexdigest()[:32]


def content_id(text: str, author: str | None = None, created_at: datetime | None = None) -> str:
    """A stable id for a post that came without one."""
    content = repr((text, author, created_at.isoformat() if created_at else None))
    return "p-" + hashlib.sha256(content.encode()).hexdigest()[:20]


def is_content_id(post_id: str) -> bool:
    return post_id.startswith("p-") and len(post_id) == 22


def is_distinctive_id(post_id: str) -> bool:
    """Whether an id is too long to be a row number. That says nothing about which platform it is from."""
    is_long_number = post_id.isascii() and post_id.isdigit() and len(post_id) >= 11
    return is_long_number or is_content_id(post_id) or "://" in post_id
