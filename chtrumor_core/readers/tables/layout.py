"""Find the table in a file: its separator, its header, and the titles above that."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Generator, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.decoding import open_text
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.formats import format_of_table
from chtrumor_core.readers.own_records import OWN_MARKS
from chtrumor_core.readers.tables.columns import is_words, known_field
from chtrumor_core.readers.tables.delimited import (
    DELIMITERS,
    Row,
    bounded_lines,
    sniffed_dialect,
    split_rows,
)
from chtrumor_core.readers.values import header_key

SAMPLE_ROWS = 200
MARKDOWN_FENCE = re.compile(r"`{3,}\w*")  # around what was copied from a chat or a document
_TITLE_ROWS = 30
_HEADER_LINES = 500
_LONGEST_HEADER = 60


@dataclass(frozen=True)
class Table:
    headers: list[str]  # "column 1" and so on where the file has none
    has_header: bool
    first_line: int  # of the rows below the header
    all_rows: Callable[[], Generator[Row, None, None]]
    delimiter: str | None = None

    def rows(self) -> Iterator[Row]:
        """From the top on every call, without empty rows."""
        return (
            row
            for row in self.all_rows()
            if row.line >= self.first_line and (row.fault or any(map(str.strip, row.cells)))
        )

    def shortened(self, rows: int) -> "Table":
        return replace(self, all_rows=lambda: (row for row in islice(self.all_rows(), rows)))

    def check_quotes(self, name: str) -> None:
        """After a fault that spans lines, no reader can tell where the next row starts."""
        for row in self.rows() if self.delimiter else ():
            if row.last_line > row.line or self._swallows_rows(row.cells):
                fault = row.fault or "a stray quote joins rows"
                raise InputError(
                    f"{name} can't be read from line {row.line:,} on: {fault}. "
                    'Close the cell with ", write each quote inside it as "", or delete the row.'
                )

    def _swallows_rows(self, cells: list[str]) -> bool:
        """Whether a cell holds lines that start with a long id, as its own row does."""
        has_id = len(cells) > 1 and len(cells[0]) > 14 and cells[0].isdigit()
        return has_id and any(
            "\n" in cell and re.search(rf"\n\d{{{len(cells[0])}}}[{self.delimiter}]", cell) for cell in cells
        )

    def sample(self) -> list[list[str]]:
        return [row.cells for row in islice(self.rows(), SAMPLE_ROWS)]


def find_header(rows: list[Row], chosen: Collection[str]) -> tuple[int, Row] | None:
    """The row with the most known headers, and their number."""
    chosen_keys = {header_key(header) for header in chosen if header and not header.isdigit()}
    best, widest_title = None, 0
    for position, row in enumerate(rows[:_TITLE_ROWS]):
        cells = _filled(row)
        names = {header_key(cell) for cell in cells if len(cell) <= _LONGEST_HEADER or cell in chosen}
        known = sum(bool(known_field(name)) or name in chosen_keys for name in names)
        if len(cells) > 2 and format_of_table(cells):
            return limits.COLUMNS + len(cells), row
        is_data = known < 3 and not all(map(is_words, cells))
        # One known word further down is more likely a post, or a label, than a header.
        is_placed = known > 1 or len(cells) > widest_title or (position < 3 and _follows_gap(rows, position))
        # So is a sentence that happens to hold known words, since no rows line up under it.
        below = [len(other.cells) >= len(cells) for other in rows[position + 1 :][:20]]
        is_placed = is_placed and (
            known > 3 or (position == 0 and (known == len(cells) or not below)) or sum(below) > len(below) / 2
        )
        if known and is_placed and not is_data and (best is None or known > best[0]):
            best = known, row
        widest_title = max(widest_title, len(cells))
    return best


def build_table(
    rows: list[Row],
    header: Row | None,
    all_rows: Callable[[], Generator[Row, None, None]],
    delimiter: str | None,
) -> Table:
    """Without a known header, the first full row is one if it looks like one."""
    if (len(header.cells) if header else _usual_width(rows)[0]) > limits.COLUMNS:
        raise LimitError(
            f"The table has over {limits.COLUMNS:,} columns. Keep those that describe the posts."
        )
    if header is None:
        width = _usual_width(rows)[0]
        first = next(row for row in rows if len(row.cells) == width)
        if width > 1:
            first = next((row for row in rows if len(_filled(row)) > 1), first)
        cells = _filled(first)
        if width == 1 or not all(is_words(cell) and len(cell) <= _LONGEST_HEADER for cell in cells):
            width = max(width, min(len(first.cells), limits.COLUMNS))
            return Table([f"column {n + 1}" for n in range(width)], False, 1, all_rows, delimiter)
        header = first
    headers = [cell.strip().strip("\ufeff") for cell in header.cells]
    return Table(headers, True, header.line + 1, all_rows, delimiter)


def first_rows(rows: Iterator[Row]) -> list[Row]:
    return list(islice(filter(_filled, rows), SAMPLE_ROWS))


def text_table(entry: Entry, encoding: str, head: str, chosen: Collection[str]) -> Table | None:
    """None for plain text."""
    lines = list(io.StringIO(head, newline=""))
    # Titles above the header mislead a sniffer, so a known header decides the separator.
    samples = {one: first_rows(split_rows(lines[:_HEADER_LINES], {"delimiter": one})) for one in DELIMITERS}
    headed = [(found, one) for one, rows in samples.items() if (found := find_header(rows, chosen))]
    (_, header), delimiter = max(
        headed, key=lambda it: (it[0][0], len(it[0][1].cells)), default=((0, None), "")
    )
    is_named_table = bool(re.search(r"\.[ct]sv(\.\w+)?$", entry.name, re.IGNORECASE))
    if header and len(header.cells) > 1:
        dialect = sniffed_dialect("".join(lines[header.line - 1 :]), delimiter)
        dialect["skipinitialspace"] = all(cell.startswith(" ") for cell in header.cells[1:])
        if set(header.cells) >= OWN_MARKS:
            dialect = {"delimiter": delimiter}
        header = next((row for row in split_rows(lines, dialect) if row.line == header.line), header)
    else:
        dialect = sniffed_dialect(head, DELIMITERS)
        rows = first_rows(split_rows(lines, dialect))
        is_regular = bool(rows) and _is_regular(rows, dialect["delimiter"], is_named_table)
        if is_regular and (not header or (len(rows) > 2 and dialect["delimiter"] == "\t")):
            header = None  # at most a title
        elif header or (is_named_table and any(line.startswith('"') for line in lines)):
            dialect = {"delimiter": "\t"}  # one column, in which commas are text
            if any(row.fault for row in split_rows(lines[:-1] or lines, dialect)):
                dialect["quoting"] = csv.QUOTE_NONE
        else:
            return None

    def all_rows() -> Generator[Row, None, None]:
        with open_text(entry, encoding) as text:
            yield from split_rows(bounded_lines(text, entry.name), dialect)

    rows = first_rows(split_rows(lines, dialect))
    return build_table(rows, header, all_rows, dialect["delimiter"]) if rows else None


def _filled(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and not cell.isspace()]


def _follows_gap(rows: list[Row], position: int) -> bool:
    return rows[position].line > rows[position - 1].line + 1 and all(
        below.line == above.line + 1
        for above, below in zip(rows[position:][:2], rows[position + 1 :], strict=False)
    )


def _usual_width(rows: list[Row]) -> tuple[int, int]:
    return max(Counter(len(row.cells) for row in rows).items(), key=lambda item: (item[1], item[0]))


def _is_regular(rows: list[Row], delimiter: str, is_named_table: bool) -> bool:
    """Whether rows are of one width, and not just sentences with a comma each."""
    width, count = _usual_width(rows)
    if (
        width == 1
        or count < (len(rows) - 1) * 0.9
        or (count < 2 and delimiter != "\t" and not is_named_table)
    ):
        return False
    later_cells = [cell for row in rows for cell in row.cells[1:]]
    return delimiter == "\t" or sum(cell.startswith(" ") for cell in later_cells) < len(later_cells) / 2
