"""Plain-text tables for the terminal."""

import json
import shutil
import sys
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

from chtrumor_core.models.catalog.card import result_rows
from chtrumor_core.phrasing import JOINER, one_line

_NARROWEST_LAST_COLUMN = 40


def printable(text: str) -> str:
    """One line, without the control characters that a terminal would obey."""
    return one_line(text, keep=JOINER)


def write_text_table(headers: Sequence[str], rows: Sequence[Sequence[str]], out: BinaryIO) -> None:
    """The last column wraps on a terminal. In a file or a pipe, each row is one line."""
    lines = [[printable(cell) for cell in row] for row in (headers, *rows)]
    widths = [max(len(line[column]) for line in lines) for column in range(len(headers) - 1)]
    indent = sum(widths) + 2 * len(widths)
    room = max(_NARROWEST_LAST_COLUMN, shutil.get_terminal_size().columns - indent)
    for *cells, last in lines:
        start = "".join(f"{cell:<{width}}  " for cell, width in zip(cells, widths, strict=True))
        parts = textwrap.wrap(last, room) if out.isatty() else [last]
        out.write((start + ("\n" + " " * indent).join(parts)).rstrip().encode() + b"\n")


def print_table(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    write_text_table(headers, rows, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def print_results(training: Mapping[str, Any]) -> None:
    if rows := result_rows(training["results"], training.get("beside")):
        print_table(list(rows[0]), [list(row.values()) for row in rows])


def write_json(record: dict[str, object], out: BinaryIO) -> None:
    out.write(json.dumps(record, indent=1).encode() + b"\n")
