"""Keep a spreadsheet from running a text as a formula or rounding an id, and undo that when reading."""

import re

SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767

# A text's own leading apostrophes count as a formula's start, so that reading removes only the added one.
_FORMULA_START = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_NEGATIVE_NUMBER = re.compile(r"-\d+(\.\d+)?([eE][+-]?\d+)?")
_SAFE_ID = re.compile(
    r"0|[1-9][0-9]{0,10}|(?!jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|true|false)[a-z].*",
    re.IGNORECASE | re.DOTALL,
)
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_XML_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")


def spreadsheet_text(value: str) -> str:
    """Adds an apostrophe if a spreadsheet would take the text for a formula."""
    return f"'{value}" if _FORMULA_START.match(value) and not _NEGATIVE_NUMBER.fullmatch(value) else value


def spreadsheet_id(value: str) -> str:
    """Adds an apostrophe if a spreadsheet would round the id, or take it for a date or a formula."""
    return f"'{value}" if value and not _SAFE_ID.fullmatch(value) else value


def unguarded_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA_START.match(cell) else cell


def unguarded_id(cell: str) -> str:
    return cell.removeprefix("'")


def to_xml_text(value: str) -> str:
    """Control characters as xlsx spells them."""
    return _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)


def from_xml_text(value: str) -> str:
    return _XML_ESCAPE.sub(lambda found: chr(int(found[1], 16)), value) if "_x" in value else value
