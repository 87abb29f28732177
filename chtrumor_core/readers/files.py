"""Tell a file's format from its content, and read it."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import partial

from chtrumor_core.errors import InputError
from chtrumor_core.readers.decoding import find_encoding, open_text
from chtrumor_core.readers.entries import ZIP_MAGIC, Entry
from chtrumor_core.readers.errors import ids_only
from chtrumor_core.readers.formats.chats import WHATSAPP_CHAT
from chtrumor_core.readers.json_records import POST_LISTS, JsonReader
from chtrumor_core.readers.json_values import is_json, json_values
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.parquet import parquet_records
from chtrumor_core.readers.pictures.shelf import Shelf
from chtrumor_core.readers.plain_text import listed_ids, read_lines
from chtrumor_core.readers.predictions import OnPrediction
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.delimited import bounded_lines
from chtrumor_core.readers.tables.layout import Table, text_table
from chtrumor_core.readers.tables.reading import read_table
from chtrumor_core.readers.tables.workbook import workbook_table
from chtrumor_core.readers.telegram_html import is_telegram_page, telegram_chat
from chtrumor_core.readers.whatsapp import stamp_pattern, whatsapp_records
from chtrumor_core.records.posts import Post

_HEAD_CHARACTERS = 2**18
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|table|\?xml|svg)\b", re.IGNORECASE)
_DISCORD_TEXT = re.compile(r"={20,}\s+Guild: ")
_JSON_NAME = re.compile(r"\.(nd)?jsonl?(\.\w+)?$", re.IGNORECASE)


class PostsFile:
    """A table, JSON, a WhatsApp chat or else plain text. Raises InputError for a file that is none."""

    def __init__(self, entry: Entry, options: ReadOptions, log: FileLog) -> None:
        self.entry, self.log, self._options = entry, log, options
        self.table: Table | None = None
        self.is_json = self._is_telegram_page = False
        self._stamp: re.Pattern[str] | None = None
        if entry.read(4).startswith(ZIP_MAGIC):
            self.table = workbook_table(entry, options, log)
            return
        self._encoding = find_encoding(entry, options.encoding, log)
        with open_text(entry, self._encoding) as text:
            head = text.read(_HEAD_CHARACTERS)
        if not head.strip() and len(head) < _HEAD_CHARACTERS:
            raise InputError(f"{entry.name} is empty. Check that the export or download finished.")
        self._is_telegram_page = is_telegram_page(head)
        if self._is_telegram_page:
            return
        if _MARKUP.match(head):
            raise InputError(
                f"{entry.name} is a web page or XML, not a file of posts. If you downloaded it, "
                "fetch the raw file; otherwise export the posts or the chat as JSON, CSV or xlsx."
            )
        if _DISCORD_TEXT.match(head):
            raise InputError(f"{entry.name} is a Discord chat as plain text. Export it again as JSON or CSV.")
        if stamp := stamp_pattern(head):
            self._stamp = stamp
            return
        self.is_json = is_json(head) or bool(_JSON_NAME.search(entry.name) and head.lstrip()[:1] in "[{")
        if not self.is_json:
            self.table = text_table(entry, self._encoding, head, options.columns.values())

    @property
    def is_plain_text(self) -> bool:
        return not (self.table or self.is_json or self._stamp or self._is_telegram_page)

    def posts(
        self, on_parent: Callable[[Post], None], on_prediction: OnPrediction | None, shelf: Shelf
    ) -> Iterator[Post]:
        """`on_parent` gets the posts that came only inside a reply's record."""
        if self.table:
            yield from read_table(self.table, self._options, self.log)
            return
        reader = JsonReader(
            self._options, self.log, on_parent, on_prediction, partial(shelf.attached, self.entry)
        )
        if self._stamp:
            self.log.recognise(WHATSAPP_CHAT.name)
            messages = whatsapp_records(self._lines, self._stamp, self._options.day_first, self.log)
            yield from reader.read_as(WHATSAPP_CHAT, messages)
        elif self._is_telegram_page:
            yield from reader.read([telegram_chat(self._lines())])
        elif self.is_json:
            yield from reader.read(self.json_values(POST_LISTS))
        elif ids := listed_ids(self._lines()):
            raise ids_only(self.entry.name, ids)
        else:
            if re.search(r"\.(?!txt$|text$|gz$)\w+$", self.entry.file_name, re.IGNORECASE):
                self.log.warn("no header or JSON was found, so each line was read as a post.")
            self.log.recognise("plain text with a post on each line")
            yield from read_lines(self._lines(), self.log)

    def json_values(self, lists: Collection[str]) -> Iterator[object]:
        with open_text(self.entry, self._encoding) as text:
            yield from json_values(text, self.entry.size, self.log, lists)

    def _lines(self) -> Iterator[str]:
        with open_text(self.entry, self._encoding) as text:
            yield from bounded_lines(text, self.entry.name)


class ParquetPostsFile(PostsFile):
    def __init__(self, entry: Entry, options: ReadOptions, log: FileLog) -> None:
        self.entry, self.log, self._options = entry, log, options
        self.table, self.is_json, self._stamp = None, True, None

    def posts(
        self, on_parent: Callable[[Post], None], on_prediction: OnPrediction | None, shelf: Shelf
    ) -> Iterator[Post]:
        reader = JsonReader(self._options, self.log, on_parent, on_prediction)
        return reader.read(parquet_records(self.entry, self.log))
