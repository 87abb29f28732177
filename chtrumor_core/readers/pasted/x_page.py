"""A conversation as it is copied from X's web page, in English.

A post in a list has a name, a handle, a dot and a date, and then its text. The post that the page is about
has no dot, and its time follows its text. Handles and links inside a text come on lines of their own.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from chtrumor_core.readers.pasted.drafts import Draft

_DATE = r"(?:\d{1,2}[smh]|[Nn]ow|[A-Z][a-z]{2,3} \d{1,2}(?:, \d{4})?|\d{1,2} [A-Z][a-z]{2,3}(?: \d{4})?)"
_HANDLE = re.compile(r"@(\w{1,15})", re.ASCII)
_LISTED = re.compile(rf"^(?:(.{{1,60}}) )?@(\w{{1,15}})\s*(?:·\s*{_DATE}|\n(Ad|Promoted))$", re.MULTILINE)
_TIME = re.compile(r"(?:Last edited\s*)?\d{1,2}:\d\d(?:\s?[AaPp][Mm])? · .{4,12} \d{4}\b.*")
# X writes a count as 999, 9,999 or 12.3K, and never as 2020 or 10,000.
_COUNT = r"(?:[1-9]\d{0,2}(?:[.,]\d)?[KMB]|[1-9],\d{3}|[1-9]\d{0,2})(?![\d.,])"
_COUNTS = re.compile(rf"(?:{_COUNT}\s*)++|(?:[\d.,]+[KMB]?)?\s*Views")
_MOST_COUNTS = 4  # replies, reposts, likes and views
_MEDIA = re.compile(r"Image|GIF|ALT|Embedded video|\d?\d:\d\d(?: / \d?\d:\d\d)?")
_MEDIA_SOURCE = re.compile(r"From [\w.-]+\.\w+")
_INLINE = re.compile(r"(?:@\w{1,15}|https?://\S+)")
_REPLYING = re.compile(r"(?:\s*(?:@\w{1,15}|and|\d+ others?|,))++")
_TOPS = ("Conversation",)
_ENDS = ("Discover more", "More Tweets", "More posts", "Relevant people", "Trending now", "What’s happening")
_QUOTES = ("Quote", "Quote Tweet")
_FURNITURE = frozenset(
    {"", "·", "Follow", "Subscribe", "Automated", "Show more", "Show replies", "Show more replies"}
    | {"Show this thread", "Translate post", "Translate Tweet", "Show translation", "Show probable spam"}
    | {
        "Square profile picture",
        "Show additional replies, including those that may contain offensive content",
    }
)


@dataclass(frozen=True, slots=True)
class _Header:
    start: int  # lines
    end: int
    handle: str
    is_listed: bool = True
    is_advert: bool = False


def read_x_page(lines: Sequence[str]) -> list[Draft] | None:
    """None for text that has none of the page's marks."""
    lines = _conversation([line.strip() for line in lines])
    headers = _headers(lines)
    if not headers:
        return None
    drafts: list[Draft] = []
    about = 0  # the post that the page is about; those above it lead up to it
    is_above = not all(header.is_listed for header in headers)
    for header, end in zip(headers, [*(one.start for one in headers[1:]), len(lines)], strict=True):
        answered, draft = _draft(header.handle, lines[header.end : end])
        if header.is_advert:
            continue
        if drafts and header.start and lines[header.start - 1] in _QUOTES:
            drafts[-1].quoted_text = "\n".join(draft.lines)
            continue
        if is_above:
            draft.parent, about, is_above = about, len(drafts), header.is_listed
        else:
            theirs = (at for at in range(len(drafts) - 1, about, -1) if _is_by(drafts[at], answered))
            draft.parent = about if not drafts or _is_by(drafts[about], answered) else next(theirs, about)
        drafts.append(draft)
    return drafts or None


def _is_by(draft: Draft, handle: str | None) -> bool:
    return handle is not None and (draft.author or "").casefold() == handle.casefold()


def _conversation(lines: list[str]) -> list[str]:
    """Without the menus before it and the recommendations after it."""
    start = next((at + 1 for at, line in enumerate(lines[:60]) if line in _TOPS), 0)
    end = next((at for at in range(start, len(lines)) if lines[at] in _ENDS), len(lines))
    return lines[start:end]


def _headers(lines: Sequence[str]) -> list[_Header]:
    text, headers, line, position = "\n".join(lines), [], 0, 0
    for found in _LISTED.finditer(text):
        line, position = line + text.count("\n", position, found.start()), found.start()
        start = line if found[1] else _name_line(lines, line)
        headers.append(_Header(start, line + found[0].count("\n") + 1, found[2], is_advert=bool(found[3])))
    if main := _main_header(lines, headers):
        headers.append(main)
    return sorted(headers, key=lambda header: header.start)


def _main_header(lines: Sequence[str], listed: Sequence[_Header]) -> _Header | None:
    time = next((at for at, line in enumerate(lines) if _TIME.fullmatch(line)), None)
    if time is None and not listed:
        return None
    end = listed[0].start if time is None else time
    above = [one for one in listed if one.end <= end and lines[one.start - 1] not in _QUOTES]
    quoted = {at for one in listed for at in range(one.start, one.end)}
    for at in range(above[-1].end if above else 0, end):
        if at in quoted or not (handle := _HANDLE.fullmatch(lines[at])):
            continue
        start = _name_line(lines, at)
        # Under another post, a handle may be part of that one's text; a header follows its counts.
        if not above or _is_furniture(lines[start - 1]):
            return _Header(start, at + 1, handle[1], is_listed=False)
    # The selection began inside the post's text.
    return _Header(0, 0, "", is_listed=False) if not above and any(lines[:end]) else None


def _name_line(lines: Sequence[str], handle_line: int) -> int:
    return next((at for at in range(handle_line - 1, max(-1, handle_line - 4), -1) if lines[at]), handle_line)


def _is_furniture(line: str) -> bool:
    return line in _FURNITURE or any(one.fullmatch(line) for one in (_COUNTS, _MEDIA, _MEDIA_SOURCE))


def _draft(handle: str, body: Sequence[str]) -> tuple[str | None, Draft]:
    """The handle that it answers, if the page says, and the post."""
    end = next((at for at, line in enumerate(body) if _TIME.fullmatch(line) or line in _QUOTES), len(body))
    start = next((at for at in range(end) if body[at] not in _FURNITURE), end)
    answered = None
    if start < end and body[start].startswith("Replying to"):
        first, start = start, start + 1
        while start < end and _REPLYING.fullmatch(body[start]):
            start += 1
        answered = found[1] if (found := _HANDLE.search(" ".join(body[first:start]))) else None
    last = end
    # Counts come after a post's time and after the post that it quotes.
    counts_left = _MOST_COUNTS * (end == len(body))
    while last > start and _is_furniture(line := body[last - 1]):
        if _COUNTS.fullmatch(line):
            if not counts_left or (last - 1 > start and body[last - 2].endswith((":", "="))):
                break
            counts_left -= 1
        last -= 1
    below = body[last:end]
    has_media = any(map(_MEDIA.fullmatch, below))
    if last == start and not has_media:  # the whole reply is a number, such as "100"
        last = min(end, start + 1)
    lines = _rejoined(body[start:last])
    return answered, Draft(lines, handle or None, has_media=has_media, cut_off="Show more" in below)


def _rejoined(lines: Sequence[str]) -> list[str]:
    joined: list[str] = []
    after_inline = False
    for line in lines:
        is_inline = bool(_INLINE.fullmatch(line))
        if joined and joined[-1] and line and (is_inline or after_inline):
            joined[-1] += line if line[0] in ".,:;!?’'" else f" {line}"
        else:
            joined.append(line)
        after_inline = is_inline and line.startswith("@")
    return joined
