"""Tell a file's format from its content, and read it."""

import re
from collections.abc import Callable, Iterator

from chtrumor_core.errors import InputError
from chtrumor_core.posts import Post
from chtrumor_core.readers.decoding import find_encoding, open_text
from chtrumor_core.readers.entries import ZIP_MAGIC, Entry
from chtrumor_core.readers.errors import ids_only
from chtrumor_core.readers.json_records import JsonReader
from chtrumor_core.readers.json_stream import JsonStream, is_json
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.parquet import parquet_records
from chtrumor_core.readers.plain_text import listed_ids, read_lines
from chtrumor_core.readers.predictions import OnPrediction
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.delimited import bounded_lines
from chtrumor_core.readers.tables.layout import Table, text_table
from chtrumor_core.readers.tables.reading import read_table
from chtrumor_core.readers.tables.workbook import workbook_table

_HEAD_CHARACTERS = 2**18
_MARKUP = re.compile(r"\s*<(!doctype|html|head|body|table|\?xml|svg)\b", re.IGNORECASE)
_JSON_NAME = re.compile(r"\.(nd)?jsonl?(\.\w+)?$", re.IGNORECASE)


class PostsFile:
    """A file whose format is known: a table, JSON or else plain text. Raises InputError if it is none."""

    def __init__(self, entry: Entry, options: ReadOptions, log: FileLog) -> None:
        self.entry, self.log, self._options = entry, log, options
        self.table: Table | None = None
        self.is_json = False
        if entry.read(4).startswith(ZIP_MAGIC):
            self.table = workbook_table(entry, options, log)
            return
        self._encoding = find_encoding(entry, options.encoding, log)
        with open_text(entry, self._encoding) as text:
            head = text.read(_HEAD_CHARACTERS)
        if not head.strip() and len(head) < _HEAD_CHARACTERS:
            raise InputError(f"{entry.name} is empty. Check that the export or download finished.")
        if _MARKUP.match(head):
            raise InputError(
                f"{entry.name} is a web page or XML, not a file of posts. If you downloaded it, "
                "fetch the raw file; otherwise save the posts as CSV, xlsx or JSON."
            )
        self.is_json = is_json(head) or bool(
            _JSON_NAME.search(entry.name) and head.lstrip()[:1] in ("[", "{")
        )
        if not self.is_json:
            self.table = text_table(entry, self._encoding, head, options.columns.values())

    @property
    def is_plain_text(self) -> bool:
        return not (self.table or self.is_json)

    def posts(self, on_parent: Callable[[Post], None], on_prediction: OnPrediction | None) -> Iterator[Post]:
        """`on_parent` gets the posts that came only inside a reply's record."""
        if self.table:
            yield from read_table(self.table, self._options, self.log)
            return
        with open_text(self.entry, self._encoding) as text:
            if self.is_json:
                reader = JsonReader(self._options, self.log, on_parent, on_prediction)
                yield from reader.read(JsonStream(text, self.log))
            elif ids := listed_ids(bounded_lines(text, self.entry.name)):
                raise ids_only(self.entry.name, ids)
            else:
                if re.search(r"\.(?!txt$|text$|gz$)\w+$", self.entry.file_name, re.IGNORECASE):
                    self.log.warn("no header or JSON was found, so each line was read as a post.")
                text.seek(0)
                yield from read_lines(bounded_lines(text, self.entry.name), self.log)


class ParquetPostsFile(PostsFile):
    def __init__(self, entry: Entry, options: ReadOptions, log: FileLog) -> None:
        self.entry, self.log, self._options = entry, log, options
        self.table, self.is_json = None, True

    def posts(self, on_parent: Callable[[Post], None], on_prediction: OnPrediction | None) -> Iterator[Post]:
        reader = JsonReader(self._options, self.log, on_parent, on_prediction)
        return reader.read(parquet_records(self.entry, self.log))
