"""A row's cells to a post."""

import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime

from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.id_map import IdMap
from chtrumor_core.readers.ids import (
    MISSING,
    is_scientific,
    looks_rounded,
    parse_id,
    tweet_link,
    tweet_time,
    tweet_url,
)
from chtrumor_core.readers.own_records import OWN_MARKS
from chtrumor_core.readers.platforms.building import checked_id
from chtrumor_core.readers.repair import checked_length, looks_cut_off, repaired, storable
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.times import AmbiguousDateError, has_numeric_date, parse_time
from chtrumor_core.readers.values import parse_count, platform_named, read_label, web_link, web_links
from chtrumor_core.records.posts import BLUESKY, Post, Question, X, content_id
from chtrumor_core.writers.guards import unguarded_id, unguarded_text
from chtrumor_core.writers.shared_tasks import CHECKTHAT_COLUMNS

ID_FIELDS = ("id", "parent_id", "conversation_id")
AMBIGUOUS_DATES = "dates that read both ways were left out; add --day-first or --month-first"
UNREADABLE_TIMES = "times that can't be read were left out"
_OWN_FIELDS = ("context", "picture", "picture_text")
_TEXT_FIELDS = ("text", "short_text", "quoted_text")
_NO = frozenset({"0", "0.0", "false", "no", "n", "[]", "{}", "()"})
# Only a header like these shows that long ids are tweets': Discord's and Mastodon's look the same.
_X_HEADER = re.compile(r"tweet|twitter|screen.?name|id.str|reply.?to.?status|public.?metrics", re.IGNORECASE)
_LINE_END = re.compile(r"\r+\n?")
_EXPANDED_LINK = re.compile(r"""expanded_url["']: ?["']([^"']+)""")
_ANY_LINK = re.compile(r"""https?://(?:(?![,;]https?:)[^\s|"'\]<>])+""")
_MEDIA_LINK = re.compile(r"/status/\d+/(?:photo|video)/\d")
_REFERENCE = re.compile(r"""\{[^{}]{0,80}?["']replied_to["'][^{}]{0,80}""")
_REFERENCE_ID = re.compile(r"""["']id["']: ?["']?(\d+)""")


class ContentIds:
    """Ids for a file's posts that have none. Identical rows stay apart, under the same ids on every read."""

    def __init__(self, log: FileLog | None) -> None:
        self._log = log
        self._uses = IdMap()

    def new(self, text: str, author: str | None, created_at: datetime | None) -> str:
        post_id = content_id(text, author, created_at)
        uses = self._uses[post_id] = (self._uses.get(post_id) or 0) + 1
        if uses == 1:
            return post_id
        if self._log:
            self._log.note("identical rows without ids were kept as separate posts", text)
        return content_id(f"{post_id} {uses}")


class RowReader:
    """`day_first` is asked once a date needs it. `rounded` names the id fields that a spreadsheet rounded.

    Without `content_ids`, identical rows without ids get the same id.
    """

    def __init__(
        self,
        headers: Sequence[str],
        indexes: Mapping[str, int],
        log: FileLog,
        content_ids: ContentIds | None,
        day_first: Callable[[], bool | None],
        *,
        rounded: Collection[str] = (),
        may_be_export: bool = False,
        unread: Collection[str] = (),
    ) -> None:
        self.has_text_column = "text" in indexes
        self._overruled = {*indexes, *unread}
        self._log, self._content_ids, self._day_first, self._rounded = log, content_ids, day_first, rounded
        self._is_own = may_be_export and set(headers) >= OWN_MARKS
        self._may_be_guarded = may_be_export and {"id", "text"} <= set(headers)
        self._is_checkthat = may_be_export and tuple(headers) == CHECKTHAT_COLUMNS
        self._own_headers = headers if self._is_own else ()
        self._names_tweets = any(map(_X_HEADER.search, headers))
        self._is_twarc = any(header.startswith("public_metrics.") for header in headers)
        # Elsewhere raw_text is some other stage of someone's cleaning.
        self._indexes = [item for item in indexes.items() if self._is_own or item[0] != "raw_text"]
        if self._is_own:  # elsewhere these headers mean other things
            self._indexes += [(name, headers.index(name)) for name in _OWN_FIELDS if name in headers]
        self._new_ids: dict[str, str | None] = {}  # by rounded id; None once two posts share it

    def post(
        self,
        row: Sequence[str],
        declared: Mapping[str, str] | None = None,
        namespace: str = "",
        *,
        escaped: bool = True,
        has_picture: bool = False,
    ) -> Post:
        """`declared` has the fields that the row's format supplies, where no column is chosen for them."""
        cells = self._cells(row, declared or {})
        get = cells.get
        text, raw_text = self._text(get("text") or get("short_text") or ""), get("raw_text")
        quoted_text = get("quoted_text")
        if not self._is_own:
            text, raw_text = repaired(text, escaped=escaped)
            if "\ufffd" in text:
                self._log.note("texts show \ufffd for letters that are damaged, or in another encoding", text)
            quoted_text = quoted_text and repaired(self._text(quoted_text[: limits.TEXT_CHARACTERS]))[0]
        if not text.strip() and not ((self._is_own and "id" in cells) or has_picture):
            raise RecordError("no text")

        url = web_link(get("url")) or (web_link(get("id", "").strip()) if not self._is_own else None)
        link = tweet_link(url or cells["url"]) if url or "url" in cells else None
        written_id = self._id(get("id"))
        post_id = self._sound_id(written_id, link[1] if link else None)
        author, created_at, invented = get("author"), self._time(cells), is_set(get("invented"))
        namespace = (namespace or platform_named(get("platform"), is_own=self._is_own)) if post_id else ""
        if not (self._is_own or invented):
            author = (author and author.removeprefix("@")) or (link and link[0]) or None
            url = None if url and not link and "E+" in url else url  # made from a damaged id
            is_tweet = namespace == X or (not namespace and (link or (self._names_tweets and not url)))
            posted = tweet_time(post_id) if post_id and is_tweet else None
            created_at = created_at or posted
            if post_id and posted and created_at and not url and abs((created_at - posted).days) <= 2:
                url = tweet_url(post_id, author)
        if post_id and not (namespace or invented) and "platform" not in self._own_headers:
            linked = tweet_link(url or "")
            namespace = X if linked and linked[1] == post_id else BLUESKY * post_id.startswith("at://")
        post_id = post_id or (self._content_ids.new if self._content_ids else content_id)(
            text, author, created_at
        )
        if written_id and "id" in self._rounded:
            self._new_ids[written_id] = None if written_id in self._new_ids else post_id

        links, has_media = self._links(get("links"))
        return Post(
            id=post_id,
            text=text,
            created_at=created_at,
            author=author,
            parent_id=self._reference(
                "parent_id", get("parent_id") or _replied_to(get("references")), post_id
            ),
            conversation_id=self._reference("conversation_id", get("conversation_id"), None),
            check_worthy=read_label(Question.CHECK_WORTHY, get("check_worthy"), self._log),
            stance=read_label(Question.STANCE, get("stance"), self._log),
            veracity=read_label(Question.VERACITY, get("veracity"), self._log),
            makes_claim=read_label(Question.MAKES_CLAIM, get("makes_claim"), self._log),
            harmful=read_label(Question.HARMFUL, get("harmful"), self._log),
            topic=get("topic"),
            url=url,
            language=get("language"),
            raw_text=raw_text,
            quoted_text=quoted_text,
            has_media=has_media or is_set(get("has_media")),
            links=links,
            reposts=parse_count(get("reposts")),
            likes=parse_count(get("likes")),
            followers=parse_count(get("followers")),
            cut_off=self._is_cut_off(text, get("cut_off")),
            invented=invented,
            context=self._is_own and is_set(get("context")),
            namespace=namespace,
            forwarded_from=get("forwarded_from"),
            picture=get("picture") if self._is_own else None,
            picture_text=get("picture_text") if self._is_own else None,
        )

    def _cells(self, row: Sequence[str], declared: Mapping[str, str]) -> dict[str, str]:
        """The cells that hold something, by field."""
        width = len(row)
        cells = {
            field: cell if cell.isascii() and "\0" not in cell else storable(cell)
            for field, index in self._indexes
            if index < width and (cell := row[index])
        }
        for field, cell in declared.items():
            if cell and field not in self._overruled:
                cells[field] = storable(cell)
        if self._is_own:
            return {
                field: (unguarded_id if field in ID_FIELDS else unguarded_text)(cell)
                for field, cell in cells.items()
            }
        if self._is_checkthat:  # perhaps our export
            cells = {field: unguarded_text(cell) for field, cell in cells.items()}
        if self._may_be_guarded:  # a shorter export of ours, unless the apostrophe opens a quotation
            text = cells.get("text", "")
            if text.startswith("'") and (cells.get("id", "").startswith("'") or not text.endswith("'")):
                cells["text"] = unguarded_text(text)
            for field in ID_FIELDS:
                if field in cells and not cells[field].isdigit():
                    cells[field] = unguarded_id(cells[field])
        if "short_text" in cells and cells.get("text", "").lower() in MISSING:
            cells.pop("text", None)
        return {
            field: cell if field in _TEXT_FIELDS else bare
            for field, cell in cells.items()
            if (bare := cell.strip()).lower() not in MISSING or field in ("text", "short_text")
        }

    def _text(self, cell: str) -> str:
        if self._is_twarc:
            cell = _twarc_text(cell)
        return checked_length(_LINE_END.sub("\n", cell) if "\r" in cell and not self._is_own else cell)

    def _is_cut_off(self, text: str, cell: str | None) -> bool:
        if self._is_own:
            return is_set(cell)
        return looks_cut_off(text) or (is_set(cell) and "…" in text[-30:])

    def _id(self, cell: str | None) -> str | None:
        post_id = cell if self._is_own or cell is None else parse_id(cell)
        return checked_id(post_id) if post_id else None

    def _is_damaged(self, field: str, post_id: str) -> bool:
        return is_scientific(post_id) or (
            field in self._rounded and looks_rounded(post_id) and not self._is_own
        )

    def _sound_id(self, written: str | None, linked: str | None) -> str | None:
        if written is None or written == linked:
            return linked and checked_id(linked)
        # Rounding, by a spreadsheet or through a float, changes only the last few digits.
        is_near = linked is not None and len(written) == len(linked) > 15 and written[:13] == linked[:13]
        if not (self._is_damaged("id", written) or (is_near and not self._is_own)):
            return written
        fate = "were recovered from their links" if linked else "were replaced with ids made from the posts"
        self._log.note(f"ids that a spreadsheet damaged {fate}; keep the id column as text", written)
        return linked and checked_id(linked)

    def _reference(self, field: str, cell: str | None, own_id: str | None) -> str | None:
        if cell is None or (cell.startswith("[") and not self._is_own):  # a list names people, not a post
            return None
        post_id = self._id(cell)
        if post_id and self._is_damaged(field, post_id):
            post_id = None if is_scientific(post_id) else self._new_ids.get(post_id)
            if post_id is None:
                self._log.note("ids that link replies were damaged by a spreadsheet, and left out", cell)
        return None if post_id == own_id and not self._is_own else post_id

    def _time(self, cells: Mapping[str, str]) -> datetime | None:
        if not (written := cells.get("created_at")):
            return None
        if "time_of_day" in cells:
            written = f"{written.removesuffix('T00:00:00')} {cells['time_of_day']}"
        try:
            return parse_time(written, self._day_first() if has_numeric_date(written) else None)
        except AmbiguousDateError:
            self._log.note(AMBIGUOUS_DATES, written)
        except ValueError:
            self._log.note(f"{UNREADABLE_TIMES}; write them like 2020-03-18 09:15", written)
        return None

    def _links(self, cell: str | None) -> tuple[tuple[str, ...], bool]:
        """The links, and whether one of them was to the post's own media."""
        if cell is None or self._is_own:
            return web_links(cell.split()) if cell else (), False
        cell = cell.replace("\\/", "/")
        found = _EXPANDED_LINK.findall(cell) or _ANY_LINK.findall(cell)
        links = [link for link in found if not _MEDIA_LINK.search(link)]
        return web_links(links), len(links) < len(found)


def is_set(cell: str | None) -> bool:
    return cell is not None and cell.lower() not in _NO


def _twarc_text(cell: str) -> str:
    """twarc-csv writes a JSON string, or in later versions only escapes the line breaks."""
    if cell.startswith('"') and cell.isascii():
        try:
            return storable(json.loads(cell))
        except ValueError:
            pass
    return cell.replace("\\n", "\n")


def _replied_to(references: str | None) -> str | None:
    reference = _REFERENCE.search(references) if references else None
    found = _REFERENCE_ID.search(reference[0]) if reference else None
    return found[1] if found else None
