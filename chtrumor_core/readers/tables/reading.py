"""A table's rows to posts."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain

from chtrumor_core.readers.declared import LabelledPosts, declared_posts, without_labels
from chtrumor_core.readers.errors import RecordError, ids_only
from chtrumor_core.readers.formats import Cells, format_of_table
from chtrumor_core.readers.formats.declaration import Format, getter
from chtrumor_core.readers.ids import looks_rounded, parse_id, tweet_time
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.own_records import OWN_MARKS
from chtrumor_core.readers.report import FileLog, shortened
from chtrumor_core.readers.tables.columns import (
    Columns,
    Rows,
    chosen_columns,
    column_values,
    guess_columns,
    no_text_column,
)
from chtrumor_core.readers.tables.delimited import Row
from chtrumor_core.readers.tables.layout import MARKDOWN_FENCE, Table
from chtrumor_core.readers.tables.rows import ID_FIELDS, ContentIds, RowReader
from chtrumor_core.readers.times import shows_day_first
from chtrumor_core.records.posts import Post, Question

_USUAL_TITLE_LINES = 5
_TOTAL = re.compile(
    r"\s*((grand |sub-?)?(total[es]?|totaal)|sum(me)?|gesamt(ergebnis)?|итого|合计|合計)[:\s]*", re.IGNORECASE
)
_NUMBER = re.compile(r"[-+]?\d[\d.,%\s]*")
_KEPT_WITHOUT_TEXT = {"id", "url", "created_at", "topic", "language", *Question}


def declared_format(table: Table) -> Format | None:
    is_own = set(table.headers) >= OWN_MARKS
    declared = format_of_table(table.headers) if table.has_header and not is_own else None
    # Many plain tables have a text, a label and a count of comments.
    is_lookalike = declared and declared.name == "doccano" and not {"Comments", "data"} & set(table.headers)
    return None if is_lookalike else declared


def table_columns(table: Table, sample: Rows, options: ReadOptions, log: FileLog) -> Columns:
    """The columns that are read as they stand. A declared format supplies the other fields."""
    declared = declared_format(table)
    if declared and declared.own_fields:
        own = declared.own_fields(dict.fromkeys(table.headers, ""))
        headers = [
            header if header in own else "text" if header == "data" else "-" for header in table.headers
        ]
        return guess_columns(headers, sample, without_labels(options.columns), log)
    if declared:  # people add labels and topics to a tool's table
        unread = dict.fromkeys((*declared.fields, "text", *options.columns), "")
        added = guess_columns(table.headers, sample, unread, log).indexes
        labels = {field: at for field, at in added.items() if field in (*Question, "topic")}
        return Columns(labels | chosen_columns(options.columns, table.headers, log.name), [])
    if table.has_header:
        return guess_columns(table.headers, sample, options.columns, log)
    # Without a header only the values tell: the one column of sentences, and the first of tweet ids.
    values = {header: column_values(sample, index) for index, header in enumerate(table.headers)}
    ids = [header for header, cells in values.items() if _mostly([_tweet_id(cell) for cell in cells])]
    texts = [header for header, cells in values.items() if _mostly([cell.count(" ") > 1 for cell in cells])]
    guessed = {"id": ids[0]} if ids else {}
    if len(table.headers) == 1 and not ids:
        guessed["text"] = table.headers[0]
    elif len(texts) == 1 and (ids or len(table.headers) == 2):
        guessed["text"] = texts[0]
    return guess_columns(table.headers, sample, {**guessed, **options.columns}, log)


def read_table(table: Table, options: ReadOptions, log: FileLog) -> Iterator[Post]:
    table.check_quotes(log.name)
    sample, declared, record = table.sample(), declared_format(table), Cells(table.headers)
    indexes, text_candidates = table_columns(table, sample, options, log)
    if "text" not in indexes and not (declared and declared.fields):
        ids = _listed_ids(table, indexes)
        raise ids_only(log.name, ids) if ids else no_text_column(log.name, table.headers, text_candidates)
    _describe(table, declared, indexes, log)

    def value(field: str, row: Sequence[str]) -> str:
        if field in indexes or not declared:
            return row[indexes[field]] if indexes.get(field, len(row)) < len(row) else ""
        return str(getter(declared.fields.get(field, ""))(record.of(row)) or "")

    @cache
    def day_first() -> bool | None:
        """A column keeps to one order, so the first date that shows it settles the rest."""
        orders = (shows_day_first(value("created_at", row.cells)) for row in table.rows())
        return next((order for order in chain([options.day_first], orders) if order is not None), None)

    reader = RowReader(
        table.headers,
        indexes,
        log,
        None if declared and declared.choices else ContentIds(log),
        day_first,
        rounded=[field for field in ID_FIELDS if _is_rounded([value(field, row) for row in sample])],
        may_be_export=not declared,
        unread=[field for field, header in options.columns.items() if not header],
    )
    labelled, width = LabelledPosts(options, log), len(table.headers)
    for row in table.rows():
        log.line = row.line
        try:
            is_whole = len(row.cells) == width and not row.fault
            cells = row.cells if is_whole else _fitted(row, table, indexes.get("text", 0), log)
            if _is_header(cells, table) or _is_fence(cells):
                continue
            if _is_total(cells):
                log.leave_out("rows of totals")
                continue
            if not declared:
                yield reader.post(cells)
                continue
            row_record = record.of(cells)
            if declared.choices:
                labelled.add(declared, row_record, reader.post(cells))
            else:
                yield from declared_posts(declared, row_record, reader, cells, log)
        except RecordError as error:
            log.reject(str(error))
    yield from labelled


def _describe(table: Table, declared: Format | None, indexes: dict[str, int], log: FileLog) -> None:
    if declared:
        log.recognise(declared.name)
        return
    log.recognise(f"a table with the text in {shortened(table.headers[indexes['text']])}")
    if table.first_line > _USUAL_TITLE_LINES + 2:
        log.warn(f"the header is on line {table.first_line - 1}, and the lines above it were not read.")
    if not table.has_header and len(table.headers) > len(indexes):
        log.warn("it has no header, so only the text and ids were read. Name others like --column stance=3.")


def _fitted(row: Row, table: Table, text_index: int, log: FileLog) -> list[str]:
    """The cells of a row that is not as wide as the header."""
    if row.fault:
        raise RecordError(row.fault)
    width = len(table.headers)
    if not any(cell.strip() for cell in row.cells[width:]):
        return (row.cells + [""] * width)[:width]
    if table.delimiter is None:  # a sheet's cells can't shift
        return row.cells[:width]
    if text_index < width - 1:
        raise RecordError(f"{len(row.cells)} cells under {width} headers; put the text in double quotes")
    text = table.delimiter.join(row.cells[text_index:])
    if width > 1:
        log.note("cells past the last header were read as part of the text", text)
    return [*row.cells[:text_index], text]


def _is_header(cells: list[str], table: Table) -> bool:
    """Files that were joined end to end repeat it."""
    return (
        len(cells) > 1
        and cells[1].strip() == table.headers[1]
        and [cell.strip().strip('\ufeff"') for cell in cells] == table.headers
    )


def _is_fence(cells: list[str]) -> bool:
    return bool(MARKDOWN_FENCE.fullmatch(cells[0])) and not any(cells[1:])


def _is_total(cells: list[str]) -> bool:
    """A spreadsheet's row of totals has that word in its first cell, and nothing else but numbers."""
    figures = [cell.strip() for cell in cells[1:] if cell.strip()] if _TOTAL.fullmatch(cells[0]) else []
    return bool(figures) and all(map(_NUMBER.fullmatch, figures))


def _mostly(checks: list[object] | list[bool]) -> bool:
    return sum(map(bool, checks)) > len(checks) / 2


def _tweet_id(cell: str) -> object:
    post_id = parse_id(cell)
    return post_id if post_id and tweet_time(post_id) else None


def _is_rounded(cells: list[str]) -> bool:
    # An apostrophe kept the spreadsheet off the id.
    ids = filter(None, (parse_id(cell) for cell in cells if not cell.lstrip().startswith("'")))
    return _mostly([looks_rounded(post_id) for post_id in ids if len(post_id) > 16 and post_id.isdigit()])


def _listed_ids(table: Table, indexes: dict[str, int]) -> list[str]:
    """The ids of a table that holds only ids, dates and labels, which is how data sets are shared."""
    index = indexes.get("id", indexes.get("url"))
    known = {index for field, index in indexes.items() if field in _KEPT_WITHOUT_TEXT}
    if index is None or len(known) < sum(bool(header) for header in table.headers):
        return []
    return [
        str(found)
        for row in table.rows()
        if index < len(row.cells) and (found := _tweet_id(row.cells[index]))
    ]
