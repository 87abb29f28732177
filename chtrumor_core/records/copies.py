"""Decides whether two records are the same post, and combines them."""

import html
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import time
from typing import Any

from chtrumor_core.records.labels import Label, as_field
from chtrumor_core.records.posts import Post, Question, Vote, is_content_id

# Tools differ in how they write links, leading handles, retweets, quotes and spaces.
_NOT_THE_MESSAGE = re.compile(
    r"^(?:\s*(?:rt\s+)?\.?@\w+:?)+|https?://\S*|pic\.twitter\.com/\S*|\burl\b|[\W_]"
)
_NOT_DETAILS = {
    *Question,
    "id",
    "text",
    "raw_text",
    "cut_off",
    "context",
    "namespace",
    "votes",
    "picture",
    "picture_text",
}
_DETAILS = tuple(field.name for field in fields(Post) if field.name not in _NOT_DETAILS)
_CORRECTABLE = tuple(name for name in _DETAILS if name not in ("has_media", "invented"))
_LOST_BY_CUTTING = 8  # letters at the end of a cut-off text that may be half a link or a handle


def words_key(text: str) -> str:
    """The text without whatever two exports of one post may write differently."""
    return _NOT_THE_MESSAGE.sub("", unicodedata.normalize("NFKC", html.unescape(text)).casefold()) or text


def have_same_text(one: Post, other: Post) -> bool:
    """Returns whether the texts agree. A blanked post, or one known only from its reply, agrees with any."""
    if one.text == other.text or any(post.deleted or post.context for post in (one, other)):
        return True
    if one.picture or other.picture:  # its text may have been corrected, or a chat exported without it
        is_captioned = bool(one.caption) or one.picture == other.picture or is_content_id(one.id)
        return is_captioned and words_key(one.caption) == words_key(other.caption)
    short, long = sorted((one, other), key=lambda post: len(words_key(post.text)))
    if short.cut_off:
        return words_key(long.text).startswith(words_key(short.text)[:-_LOST_BY_CUTTING])
    return words_key(short.text) == words_key(long.text)


def completed(first: Post, later: Post, *, with_labels: bool = True) -> Post:
    """Fills the first copy's gaps from the later one, which also replaces a cut-off or embedded copy."""
    if first.deleted:
        return first
    if first.context and not later.context:
        first, later = replace(later, namespace=first.namespace), first
    names = (*_DETAILS, *Question) if with_labels else _DETAILS
    gaps: dict[str, Any] = {
        str(name): new
        for name in names
        if (new := getattr(later, name)) != (old := getattr(first, name))
        and (old is None or (not old and new and name in _DETAILS))
    }
    if first.cut_off and not later.cut_off:
        gaps |= {"text": later.text, "raw_text": later.raw_text, "cut_off": False}
    if later.picture and not first.picture:
        gaps |= {"text": later.text, "picture": later.picture, "picture_text": later.picture_text}
    first = replace(first, **gaps) if gaps else first
    return with_votes(first, later.votes) if with_labels and later.votes else first


def with_votes(post: Post, votes: Iterable[Vote]) -> Post:
    """Adds the votes, and sets each label that has any to their majority. A tie leaves it unknown."""
    latest = {vote[:2]: vote for vote in (*post.votes, *votes)}.values()
    labels: dict[str, Any] = {}
    for question in {vote.question for vote in latest}:
        answer = Label({one.annotator: one.value for one in latest if one.question is question}).answer
        labels[question] = as_field(question, answer)
    return replace(post, votes=tuple(latest), **labels)


def corrections(stored: Post, later: Post) -> dict[str, Any]:
    """The details that a later copy adds or changes. A bare day doesn't correct a time on that day."""
    if stored.deleted or later.context:
        return {}
    found = {
        name: new
        for name in _CORRECTABLE
        if (new := getattr(later, name)) not in (None, ()) and getattr(stored, name) != new
    }
    before, now = stored.created_at, later.created_at
    if before and now and now.time() == time() and now.date() == before.date():
        found.pop("created_at", None)
    return found
