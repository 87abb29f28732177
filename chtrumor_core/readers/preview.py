"""A table's first rows and guessed columns, for a user to confirm or change."""

from dataclasses import dataclass
from pathlib import Path

from chtrumor_core.errors import InputError
from chtrumor_core.readers.entries import unpacking
from chtrumor_core.readers.files import PostsFile
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.report import FileLog, ReadReport
from chtrumor_core.readers.tables.columns import FIELDS, column_values
from chtrumor_core.readers.tables.layout import Table
from chtrumor_core.readers.tables.reading import declared_format, table_columns
from chtrumor_core.readers.values import header_key

_ROWS = 10


@dataclass(frozen=True)
class TablePreview:
    headers: tuple[str, ...]  # all different; an empty or repeated header is given as its column's number
    rows: tuple[tuple[str, ...], ...]  # each as wide as `headers`
    columns: dict[str, str]  # as `ReadOptions.columns` takes it; no "text" if that is missing or ambiguous


def preview_table(path: Path, options: ReadOptions | None = None) -> TablePreview | None:
    """None unless the path is one table, packed or not. `read_posts` says what is wrong with a bad file."""
    options = options or ReadOptions()
    if not (found := first_table(path, options)):
        return None
    table, sample = found
    indexes = table_columns(table, sample, options, FileLog(path.name, ReadReport())).indexes
    if declared := declared_format(table):
        keys = [header_key(header) for header in table.headers]
        for field in declared.fields.keys() - options.columns.keys():
            places = [keys.index(key) for key in map(header_key, declared.paths_of(field)) if key in keys]
            filled = [at for at in places if column_values(sample, at)] or places
            if filled:  # of several columns that make a field, the first that is filled stands for them
                indexes[field] = filled[0]
    return previewed(table, sample, {field: indexes[field] for field in FIELDS if field in indexes})


def first_table(path: Path, options: ReadOptions) -> tuple[Table, list[list[str]]] | None:
    """The table that is all of the path, with its first rows."""
    report = ReadReport()
    with unpacking(report) as unpacker:
        try:
            entries = unpacker.entries(path)
            table = (
                PostsFile(entries[0], options, FileLog(path.name, report)).table
                if len(entries) == 1
                else None
            )
            return (table, table.sample()) if table else None
        except InputError:
            return None


def previewed(table: Table, sample: list[list[str]], indexes: dict[str, int]) -> TablePreview:
    headers = tuple(
        header if header and header not in table.headers[:index] else str(index + 1)
        for index, header in enumerate(table.headers)
    )
    return TablePreview(
        headers,
        tuple(tuple((row + [""] * len(headers))[: len(headers)]) for row in sample[:_ROWS]),
        {field: headers[index] for field, index in indexes.items()},
    )
