"""CSV and xlsx files that hold no formulas and keep ids exact."""

import codecs
import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, BinaryIO

from chtrumor_core.errors import InputError
from chtrumor_core.writers.guards import (
    CELL_CHARACTERS,
    SHEET_ROWS,
    spreadsheet_id,
    spreadsheet_text,
    to_xml_text,
)

Rows = Iterable[Mapping[str, str]]

_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,10}|-?(0|[1-9][0-9]{0,5})\.[0-9]+")
_WIDTHS = {
    "text": 80,
    **dict.fromkeys(("statement", "notes", "story_name", "already_checked", "comment"), 50),
}
_NUMERIC_COLUMNS = re.compile(
    r"rank|reposts|likes|followers|replies|attention|(.*_)?(score|probability|count)"
)


def write_table(rows: Rows, columns: Sequence[str], format: str, out: BinaryIO) -> None:
    """Writes "csv" or "xlsx", and leaves `out` open. Columns named `id` or ending in `_id` hold ids."""
    {"csv": _write_csv, "xlsx": _write_xlsx}[format](rows, columns, out)


def _is_id(column: str) -> bool:
    return column == "id" or column.endswith("_id")


def _write_csv(rows: Rows, columns: Sequence[str], out: BinaryIO) -> None:
    guards = [(column, spreadsheet_id if _is_id(column) else spreadsheet_text) for column in columns]
    # Excel recognises UTF-8 only by its byte order mark.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(out))
    writer.writerow(map(spreadsheet_text, columns))
    writer.writerows([guard(row.get(column, "")) for column, guard in guards] for row in rows)


def _write_xlsx(rows: Rows, columns: Sequence[str], out: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("chtrumor")
    sheet.freeze_panes = "A2"
    for number, column in enumerate(columns, 1):
        width = _WIDTHS.get(column, 26 if _is_id(column) or column.endswith("_at") else 14)
        sheet.column_dimensions[get_column_letter(number)].width = width

    def cell(column: str, value: str) -> Any:
        if not value:
            return None
        if _NUMERIC_COLUMNS.fullmatch(column) and _NUMBER.fullmatch(value):
            return float(value) if "." in value else int(value)
        # A text cell needs no apostrophe. One is added only so that reading doesn't strip the text's own.
        if value.startswith("'"):
            value = spreadsheet_id(value) if _is_id(column) else spreadsheet_text(value)
        value = to_xml_text(value)
        if len(value) > CELL_CHARACTERS:
            raise InputError(
                f"A value of {column} is too long for a spreadsheet's cell. Export JSON lines instead."
            )
        text = WriteOnlyCell(sheet, value)
        text.data_type, text.number_format = "s", "@"
        return text

    try:
        sheet.append([cell("", column) for column in columns])
        for number, row in enumerate(rows, 2):
            if number > SHEET_ROWS:
                raise InputError(
                    f"A sheet holds {SHEET_ROWS:,} rows, and there are more. Export CSV instead."
                )
            sheet.append([cell(column, row.get(column, "")) for column in columns])
    finally:
        sheet.close()
    book.save(out)
