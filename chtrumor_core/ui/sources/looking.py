"""A first look at an upload, before anything is stored."""

import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO

import streamlit as st

from chtrumor_core.desk.background import save_files
from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadOptions, ReadReport, TablePreview

PREVIEW_ROWS = 5
# The worker reads the rest, so that the page stays quick.
_MOST_COUNTED = 5000
TRIED_AT_ONCE_BYTES = 20_000_000


@dataclass(frozen=True, slots=True)
class Upload:
    files: Mapping[str, BinaryIO]
    identity: str


@dataclass(frozen=True, slots=True)
class Look:
    table: TablePreview | None
    rows: tuple[Any, ...] = ()  # the first posts or fact-checks
    fault: InputError | None = None
    report: ReadReport = field(default_factory=ReadReport)
    count: int = 0  # of those that were read
    is_whole: bool = False  # whether that is all of them


@dataclass(frozen=True, slots=True)
class Reader:
    """How to look at one kind of upload."""

    name: str
    preview: Callable[[Path, ReadOptions], TablePreview | None]
    read: Callable[..., Iterator[Any]]
    fields: Mapping[str, str]  # the labels of those that a user can choose columns for


def look_at(upload: Upload, reader: Reader, options: ReadOptions, *, try_reading: bool) -> Look:
    return _cached_look(upload, reader, options, try_reading, f"{reader.name} {upload.identity} {options!r}")


@st.cache_resource(max_entries=16, show_spinner="Looking at the file…")
def _cached_look(
    _upload: Upload, _reader: Reader, _options: ReadOptions, try_reading: bool, key: str
) -> Look:
    with tempfile.TemporaryDirectory(prefix="chtrumor-") as folder:
        paths, table, report = save_files(_upload.files, Path(folder)), None, ReadReport()
        try:
            table = _reader.preview(paths[0], _options) if len(paths) == 1 else None
            if not try_reading and (not table or table.columns.keys() & {"text", "claim"}):
                return Look(table)
            read = _reader.read(paths, options=_options, report=report)
            first = tuple(islice(read, PREVIEW_ROWS))
            count = len(first) + sum(1 for _ in islice(read, _MOST_COUNTED - len(first)))
            return Look(table, first, None, report, count, is_whole=count < _MOST_COUNTED)
        except InputError as error:
            error.args = (str(error).replace(f"{folder}/", ""),)  # the user knows it by its name
            return Look(table, fault=error.with_traceback(None))
