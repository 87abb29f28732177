"""A first look at an upload, before anything is stored."""

import io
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
_LARGE_BYTES = 20_000_000  # of a larger upload, only the rows that are shown are read


@dataclass(frozen=True, slots=True)
class Upload:
    files: Mapping[str, BinaryIO]
    identity: str

    @property
    def is_large(self) -> bool:
        return sum(file.seek(0, io.SEEK_END) for file in self.files.values()) > _LARGE_BYTES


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
    read_start: Callable[..., Iterator[Any]]  # for a large upload
    fields: Mapping[str, str]  # the labels of those that a user can choose columns for


def look_at(upload: Upload, reader: Reader, options: ReadOptions, *, try_reading: bool = True) -> Look:
    return _cached_look(upload, reader, options, try_reading, f"{reader.name} {upload.identity} {options!r}")


@st.cache_resource(max_entries=16, show_spinner="Looking at the file…")
def _cached_look(
    _upload: Upload, _reader: Reader, _options: ReadOptions, try_reading: bool, key: str
) -> Look:
    with tempfile.TemporaryDirectory(prefix="chtrumor-") as folder:
        paths, table, report = save_files(_upload.files, Path(folder)), None, ReadReport()
        try:
            table = _reader.preview(paths[0], _options) if len(paths) == 1 else None
            if not try_reading:
                return Look(table)
            read, most = (
                (_reader.read_start, PREVIEW_ROWS) if _upload.is_large else (_reader.read, _MOST_COUNTED)
            )
            found = list(islice(read(paths, options=_options, report=report), most))
            return Look(
                table, tuple(found[:PREVIEW_ROWS]), None, report, len(found), is_whole=len(found) < most
            )
        except InputError as error:
            error.args = (str(error).replace(f"{folder}/", ""),)  # the user knows it by its name
            return Look(table, fault=error.with_traceback(None))
