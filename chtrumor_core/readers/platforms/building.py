"""The last step that every platform's records share."""

from typing import Any

from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.ids import is_scientific, parse_id, tweet_time, tweet_url
from chtrumor_core.readers.repair import looks_cut_off, repaired, storable
from chtrumor_core.readers.times import time_or_none
from chtrumor_core.readers.values import parse_count, string, web_link
from chtrumor_core.records.posts import Post, X, content_id, is_distinctive_id


def checked_id(post_id: str) -> str:
    if len(post_id) > limits.ID_CHARACTERS:
        raise RecordError(f"an id has {len(post_id):,} characters, and the limit is {limits.ID_CHARACTERS}")
    return post_id if post_id.isdigit() else storable(post_id)


def sound_id(value: object) -> str | None:
    post_id = parse_id(value)
    return checked_id(post_id) if post_id and not is_scientific(post_id) else None


def build_post(*, escaped: bool = False, tweet: bool = False, **fields: Any) -> Post:
    """A post from a record's unchecked values, given under the names of `Post`'s fields."""
    get = fields.get
    has_media = bool(get("has_media"))
    written = "" if get("text") is None else fields["text"]
    if not isinstance(written, str) or not (written.strip() or has_media):
        raise RecordError("no text")
    text, raw_text = repaired(written, escaped=escaped)
    post_id, author, url = sound_id(get("id")), string(get("author")), web_link(get("url"))
    created_at = time_or_none(get("created_at"))
    namespace = get("namespace", "") if post_id else ""
    if tweet and post_id and post_id.isdigit():
        posted = tweet_time(post_id)
        created_at = created_at or posted
        if posted or (created_at and created_at.year <= 2010):
            url = url or tweet_url(post_id, author)
        namespace = X if url or is_distinctive_id(post_id) else ""
    quoted = string(get("quoted_text"))
    return Post(
        id=post_id or content_id(text, author, created_at),
        text=text,
        created_at=created_at,
        author=author,
        parent_id=sound_id(get("parent_id")),
        conversation_id=sound_id(get("conversation_id")),
        url=url,
        language=string(get("language")),
        raw_text=raw_text,
        quoted_text=repaired(quoted[: limits.TEXT_CHARACTERS], escaped=escaped)[0] if quoted else None,
        has_media=has_media,
        links=get("links", ()),
        reposts=parse_count(get("reposts")),
        likes=parse_count(get("likes")),
        followers=parse_count(get("followers")),
        cut_off=bool(fields["cut_off"]) if get("cut_off") is not None else tweet and looks_cut_off(text),
        namespace=namespace,
    )
