"""Mastodon's statuses. Ids are the server's own, since replies name their parents by them."""

from html.parser import HTMLParser

from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.values import Record, dig, string, web_links
from chtrumor_core.records.posts import Post


class _Content(HTMLParser):
    """A status's HTML as text, and its links other than mentions and hashtags."""

    def __init__(self, markup: object) -> None:
        super().__init__()
        self.links: list[object] = []
        self._parts: list[str] = []
        markup = string(markup) or ""
        if len(markup) > 4 * limits.TEXT_CHARACTERS:
            raise RecordError(f"the text is past the limit of {limits.TEXT_CHARACTERS:,} characters")
        try:
            self.feed(markup)
            self.close()
        except (AssertionError, ValueError) as error:  # how HTMLParser refuses
            raise RecordError("the content is not HTML") from error
        self.text = "".join(self._parts).strip()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        named = dict(attrs)
        if tag in ("br", "li"):
            self._parts.append("\n")
        elif tag == "a" and not {"mention", "hashtag"} & set((named.get("class") or "").split()):
            self.links.append(named.get("href"))

    def handle_endtag(self, tag: str) -> None:
        if tag in ("p", "blockquote", "pre", "ul", "ol"):
            self._parts.append("\n\n")

    def handle_data(self, data: str) -> None:
        self._parts.append(data)


def html_as_text(markup: object) -> str:
    return _Content(markup).text


def is_public(status: object) -> bool:
    """With a token, a server also sends followers-only and direct statuses."""
    return dig(status, "visibility") in (None, "public", "unlisted")


def post_from_mastodon(status: Record) -> Post:
    """A boost keeps its own id, time and author, and takes the rest from the original."""
    original = status["reblog"] if dig(status, "reblog.id") else status
    if not (is_public(status) and is_public(original)):
        raise RecordError("the status is not public")
    quoted = dig(original, "quote.quoted_status", "quote")
    content = _Content(original.get("content"))
    return build_post(
        id=status.get("id"),
        text="\n\n".join(filter(None, (string(original.get("spoiler_text")), content.text))),
        created_at=status.get("created_at"),
        author=dig(status, "account.acct", "account.username"),
        parent_id=status.get("in_reply_to_id"),
        url=dig(original, "url", "uri"),
        language=original.get("language"),
        quoted_text=_Content(dig(quoted, "content")).text if is_public(quoted) else None,
        has_media=original.get("media_attachments"),
        links=web_links([*content.links, dig(original, "card.url")]),
        reposts=original.get("reblogs_count"),
        likes=original.get("favourites_count"),
        followers=dig(status, "account.followers_count"),
    )
