"""Posts as they are found in pasted text, before they have ids."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field

from chtrumor_core.errors import InputError
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.repair import repaired
from chtrumor_core.records.posts import Post, content_id


@dataclass
class Draft:
    lines: list[str] = field(default_factory=list)
    author: str | None = None
    parent: int = 0  # its place among the drafts; the source's own is not read
    quoted_text: str | None = None
    has_media: bool = False
    cut_off: bool = False


def as_posts(drafts: Sequence[Draft]) -> list[Post]:
    ids, posts = ids_for(repr(drafts), len(drafts)), []
    for place, draft in enumerate(drafts):
        try:
            text, raw_text = repaired("\n".join(draft.lines).strip())
            quoted_text = repaired(draft.quoted_text)[0] if draft.quoted_text else None
        except RecordError as error:
            raise InputError(
                f"In post {place + 1:,}, {error}. Shorten it, or split it into posts."
            ) from error
        posts.append(
            Post(
                id=ids[place],
                text=text,
                raw_text=raw_text,
                author=draft.author,
                parent_id=ids[draft.parent] if place else None,
                quoted_text=quoted_text,
                has_media=draft.has_media,
                cut_off=draft.cut_off,
            )
        )
    return posts


def ids_for(whole: str, count: int) -> list[str]:
    """Made from the whole thread, so that "Source?" in two kept threads is two posts."""
    digest = hashlib.sha256(whole.encode()).hexdigest()
    return [content_id(f"{digest} {place}") for place in range(count)]
