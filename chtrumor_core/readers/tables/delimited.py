"""CSV and TSV text to rows of cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple, TextIO

import clevercsv

from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import LimitError

csv.field_size_limit(max(csv.field_size_limit(), limits.ROW_CHARACTERS))

DELIMITERS = "\t,;|"
_SNIFFED_CHARACTERS = 2**16
# The sniffer's time grows with the square of a word's length, and a Chinese or Thai text is one long word.
_LONG_WORD = re.compile(r"""([^\s,;|"'\\]{100})[^\s,;|"'\\]+""")
_BARE_QUOTE = re.compile(r'[^\t"\r\n\ufeff]"[^\t"\r\n]')  # a writer that quotes would have doubled it
_ROW_INSIDE_A_CELL = re.compile(r"[\n\t]\d{15,20}(\.0)?\t|\t\d{15,20}\r?\n")

Dialect = dict[str, Any]  # csv.reader's arguments


class Row(NamedTuple):
    line: int
    cells: list[str]
    fault: str | None = None
    last_line: int = 0  # of a faulty row


def bounded_lines(text: TextIO, name: str) -> Iterator[str]:
    for number, line in enumerate(iter(partial(text.readline, limits.ROW_CHARACTERS), ""), 1):
        if len(line) == limits.ROW_CHARACTERS:
            raise LimitError(
                f"Line {number:,} of {name} is past the limit of {limits.ROW_CHARACTERS:,} characters. "
                "Check that this is a file of posts."
            )
        yield line


def sniffed_dialect(head: str, delimiters: str) -> Dialect:
    """Quotes are assumed, because a spreadsheet's first quoted cell may come late."""
    sample = head if len(head) <= _SNIFFED_CHARACTERS else head[:_SNIFFED_CHARACTERS].rpartition("\n")[0]
    sample = _LONG_WORD.sub(r"\1", sample.replace("\0", ""))
    found = clevercsv.Sniffer().sniff(sample, delimiters=list(delimiters)) if sample.strip(" \r\n") else None
    dialect: Dialect = {"delimiter": (found and found.delimiter) or delimiters[0]}
    if found and found.escapechar == "\\" and '\\"' in sample and '""' not in sample.replace('\\"', ""):
        dialect["escapechar"] = "\\"
    is_unquoted = (found and '"' in sample and found.quotechar != '"') or _BARE_QUOTE.search(head)
    if dialect["delimiter"] == "\t" and (is_unquoted or _has_quoted_rows(head)):
        dialect["quoting"] = csv.QUOTE_NONE  # many programs write each text of a TSV as it is
    return dialect


def _has_quoted_rows(head: str) -> bool:
    """Whether a quoted cell would hold other rows, as their long ids show."""
    return any(
        map(
            _ROW_INSIDE_A_CELL.search,
            (cell for row in csv.reader(io.StringIO(head, newline=""), delimiter="\t") for cell in row),
        )
    )


def split_rows(lines: Iterable[str], dialect: Dialect) -> Iterator[Row]:
    reader, line = csv.reader(lines, strict=True, **dialect), 1
    while True:
        try:
            for cells in reader:
                yield Row(line, cells)
                line = reader.line_num + 1
            return
        except csv.Error as error:
            yield Row(
                line, [], _FAULTS.get(str(error)[:10], "a double quote is out of place"), reader.line_num
            )
            line = reader.line_num + 1


_FAULTS = {
    "unexpected": "a double quote opens a cell that never closes",
    "field larg": f"a cell is past the limit of {limits.ROW_CHARACTERS:,} characters",
}
