"""The table in an xlsx workbook."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from datetime import date, time
from functools import partial
from itertools import islice, repeat
from typing import Any

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.formats import format_of_table
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.report import FileLog, shortened
from chtrumor_core.readers.tables.columns import known_field
from chtrumor_core.readers.tables.delimited import Row
from chtrumor_core.readers.tables.layout import Table, build_table, find_header, first_rows
from chtrumor_core.writers.guards import SHEET_ROWS, from_xml_text

_FORMULA = re.compile(rb"<(\w+:)?f[ >]")


def workbook_table(entry: Entry, options: ReadOptions, log: FileLog) -> Table:
    """The chosen sheet, or else the first with a text column."""
    with _opened(entry, values=True) as book:
        names = [sheet.title for sheet in book.worksheets]
        has_formulas = _has_formulas(entry)
    tables = {}
    for name in [_chosen(options.sheet, names, entry)] if options.sheet else names:
        all_rows = partial(_rows, entry, name, has_formulas)
        if rows := first_rows(all_rows()):
            found = find_header(rows, options.columns.values())
            tables[name] = build_table(rows, found[1] if found else None, all_rows, None)
    if not tables:
        raise InputError(f"{entry.name} is empty. Choose a workbook, or a sheet, with posts in it.")
    name = max(
        tables,
        key=lambda name: (
            bool(format_of_table(tables[name].headers)),
            "text" in map(known_field, tables[name].headers),
            tables[name].has_header,
        ),
    )
    others = [shortened(other) for other in tables if other != name]
    if others and not format_of_table(tables[name].headers):
        log.warn(f"only the sheet {shortened(name)} was read. Choose {' or '.join(others)} with --sheet.")
    return tables[name]


def _chosen(sheet: str, names: list[str], entry: Entry) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)} | {
        name.casefold(): name for name in names
    }
    if sheet.casefold() not in choices:
        listed = ", ".join(map(shortened, names))
        raise InputError(f"{entry.name} has no sheet {shortened(sheet)}. Choose from: {listed}.")
    return choices[sheet.casefold()]


@contextmanager
def _opened(entry: Entry, *, values: bool) -> Iterator[Any]:
    import openpyxl

    try:
        with entry.open() as stream:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                book = openpyxl.load_workbook(stream, read_only=True, data_only=values, keep_links=False)
            yield book
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise
        raise InputError(
            f"{entry.name} is not an xlsx workbook, or is damaged. Save the posts as xlsx or CSV."
        ) from error


def _has_formulas(entry: Entry) -> bool:
    with entry.open() as stream, zipfile.ZipFile(stream) as archive:
        for name in (name for name in archive.namelist() if "worksheets/" in name):
            with archive.open(name) as sheet:
                if any(map(_FORMULA.search, iter(partial(sheet.read, limits.MEBIBYTE), b""))):
                    return True
    return False


def _values(entry: Entry, name: str, *, values: bool) -> Iterator[tuple[object, ...]]:
    with _opened(entry, values=values) as book:
        book[name].reset_dimensions()  # many writers state them wrongly
        yield from islice(book[name].iter_rows(values_only=True), SHEET_ROWS)


def _rows(entry: Entry, name: str, has_formulas: bool) -> Generator[Row, None, None]:
    # A text that starts with "=" is often stored as a formula, which then has no value.
    formulas = _values(entry, name, values=False) if has_formulas else repeat(())
    for line, (cells, typed) in enumerate(zip(_values(entry, name, values=True), formulas, strict=False), 1):
        if typed:
            cells = tuple(
                formula if cell in (None, "#NAME?") and isinstance(formula, str) else cell
                for cell, formula in zip(cells, typed, strict=False)
            )
        yield Row(line, list(map(_cell, cells[: limits.COLUMNS])))


def _cell(value: object) -> str:
    if isinstance(value, str):
        return from_xml_text(value)
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float) and 1e16 <= abs(value) < 1e99:
        # A number cell is a float, so an id in one has usually lost its last digits.
        return str(value) if isinstance(value, int) and float(value) != value else f"{value:.14E}"
    return "" if value is None else str(value)
