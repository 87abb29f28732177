"""A path to the plain files in it, through folders and archives.

Members are copied into one anonymous scratch file, so their names never decide where anything is written.
"""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

import pyzstd

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.report import ReadReport

_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, pyzstd.ZstdError)
ARCHIVE_DAMAGE = (*_DAMAGE, tarfile.TarError, zipfile.BadZipFile)
_DECOMPRESSORS: tuple[tuple[re.Pattern[bytes], Callable[..., Any]], ...] = (
    (re.compile(rb"\x1f\x8b"), gzip.open),
    (re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P)"), bz2.open),
    (re.compile(rb"\xfd7zXZ"), lzma.open),
    # Pushshift's dumps need a window of 2 GB, which is refused by default.
    (
        re.compile(rb"\x28\xb5\x2f\xfd"),
        partial(pyzstd.open, level_or_option={pyzstd.DParameter.windowLogMax: 31}),
    ),
)
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
_HEAD = 512


@dataclass(frozen=True, slots=True)
class Entry:
    """A plain file, on disk or unpacked."""

    name: str  # as shown to users, with "/" between folders
    size: int
    open: Callable[[], IO[bytes]]

    @classmethod
    def on_disk(cls, name: str, path: Path) -> "Entry":
        return cls(name, path.stat().st_size, lambda: path.open("rb"))

    @property
    def file_name(self) -> str:
        return self.name.rpartition("/")[2]

    def read(self, size: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(self.size if size < 0 else size)


class _Slice(io.RawIOBase):
    """A stretch of the scratch file, as a file."""

    def __init__(self, scratch: IO[bytes], start: int, size: int) -> None:
        self._scratch, self._start, self._size, self._position = scratch, start, size, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def readinto(self, buffer: Any) -> int:
        self._scratch.seek(self._start + min(self._position, self._size))
        data = self._scratch.read(max(0, min(len(buffer), self._size - self._position)))
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)


class Unpacker:
    """Lists the files of paths. They can be opened for as long as `scratch` is."""

    def __init__(self, scratch: IO[bytes], report: ReadReport) -> None:
        self._scratch = scratch
        self._report = report
        self._packed = self._unpacked = self._members = 0

    def entries(self, path: Path) -> list[Entry]:
        try:
            if path.is_dir():
                return list(self._folder(path))
            if path.is_file():
                return list(self._file(path.name, path))
            with path.open("rb") as pipe:
                self._packed = limits.UNPACKED_BYTES
                return list(self._expand(*self._copy(path.name, pipe), 0))
        except FileNotFoundError:
            raise InputError(f"{path} does not exist. Check the name and the folder.") from None
        except OSError as error:
            raise InputError(
                f"{path} can't be read: {error.strerror or error}. Check the path and its permissions."
            ) from error

    def _folder(self, root: Path) -> Iterator[Entry]:
        root = root.resolve()
        for folder, folders, files in os.walk(root):
            folders[:] = sorted(filter(_is_visible, folders))
            here = Path(folder)
            prefix = here.relative_to(root.parent).as_posix()
            for name in sorted(filter(_is_visible, files)):
                path = here / name
                try:
                    if path.is_file():
                        yield from self._file(f"{prefix}/{name}", path)
                except LimitError:
                    raise
                except (OSError, InputError) as error:
                    self._report.warn(f"Skipped {prefix}/{name}: {error}")

    def _file(self, name: str, path: Path) -> Iterator[Entry]:
        entry = Entry.on_disk(name, path)
        self._packed += entry.size
        return self._expand(entry, entry.read(_HEAD), 0)

    def _expand(self, entry: Entry, head: bytes, depth: int) -> Iterator[Entry]:
        members = self._members_of(entry, head)
        if members is None:
            yield entry
            return
        if depth >= 2 * limits.ARCHIVE_NESTING:  # a .tar.gz is two layers
            raise LimitError(
                f"{entry.name} is packed more than {limits.ARCHIVE_NESTING} archives deep. Unpack it first."
            )
        try:
            for name, stream in members:
                yield from self._expand(*self._copy(name, stream), depth + 1)
        except ARCHIVE_DAMAGE as error:
            raise InputError(
                f"{entry.name} is a damaged, incomplete or encrypted archive ({error}). "
                "Download it again, or unpack it yourself."
            ) from error

    def _members_of(self, entry: Entry, head: bytes) -> Iterator[tuple[str, IO[bytes]]] | None:
        for magic, decompress in _DECOMPRESSORS:
            if magic.match(head):
                return _decompressed(entry, decompress)
        if head[257:262] == b"ustar" and b"\0" in head:
            return self._tar_members(entry)
        if head.startswith(ZIP_MAGIC) and not self._is_document(entry):
            return self._zip_members(entry)
        return None

    def _is_document(self, entry: Entry) -> bool:
        """Office files are zip archives too."""
        self._check_members(entry, self._members + _stated_members(entry))
        try:
            with entry.open() as stream, zipfile.ZipFile(stream) as archive:
                members = archive.infolist()
        except ARCHIVE_DAMAGE:
            return False
        self._check_size(entry.name, self._unpacked + sum(member.file_size for member in members))
        return any(member.filename in ("[Content_Types].xml", "mimetype") for member in members)

    def _tar_members(self, entry: Entry) -> Iterator[tuple[str, IO[bytes]]]:
        with entry.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            for member in archive:
                if self._wanted(entry, member.name) and member.isfile():
                    if member.size <= limits.MEBIBYTE and not member.issparse():
                        stream.seek(member.offset_data)  # several times quicker than extractfile
                        yield f"{entry.name}/{member.name}", io.BytesIO(stream.read(max(member.size, 0)))
                    elif content := archive.extractfile(member):
                        yield f"{entry.name}/{member.name}", content

    def _zip_members(self, entry: Entry) -> Iterator[tuple[str, IO[bytes]]]:
        with entry.open() as stream, zipfile.ZipFile(stream) as archive:
            for member in archive.infolist():
                name = member.filename.replace("\\", "/")
                if self._wanted(entry, name) and not name.endswith("/"):
                    with archive.open(member) as content:
                        yield f"{entry.name}/{name}", content

    def _wanted(self, archive: Entry, name: str) -> bool:
        self._members += 1
        self._check_members(archive, self._members)
        return all(_is_visible(part) or part in (".", "..") for part in name.split("/"))

    def _check_members(self, archive: Entry, count: int) -> None:
        if count > limits.ARCHIVE_MEMBERS:
            raise LimitError(f"{archive.name} holds over {limits.ARCHIVE_MEMBERS:,} files. Read it in parts.")

    def _copy(self, name: str, stream: IO[bytes]) -> tuple[Entry, bytes]:
        start, head = self._unpacked, b""
        while chunk := stream.read(limits.MEBIBYTE):
            head = head or chunk[:_HEAD]
            self._check_size(name, self._unpacked + len(chunk))
            self._scratch.seek(self._unpacked)  # the stream may be reading from the scratch file
            self._unpacked += self._scratch.write(chunk)
        size = self._unpacked - start
        return Entry(name, size, partial(_open_slice, self._scratch, start, size)), head

    def _check_size(self, name: str, unpacked: int) -> None:
        allowed = max(limits.UNPACKED_BYTES_AT_ANY_RATIO, limits.UNPACKED_RATIO * self._packed)
        allowed = min(allowed, limits.UNPACKED_BYTES)
        if unpacked > allowed:
            raise LimitError(
                f"{name} unpacks to more than {allowed // limits.MEBIBYTE:,} MB, the limit for an archive "
                "of this size. If you trust it, unpack it yourself and read the files in it."
            )


@contextmanager
def unpacking(report: ReadReport) -> Iterator[Unpacker]:
    with tempfile.SpooledTemporaryFile(64 * limits.MEBIBYTE) as scratch:
        yield Unpacker(scratch, report)


def _stated_members(archive: Entry) -> int:
    """The count in a large zip's end record. zipfile gives it only after it has listed every member."""
    with archive.open() as stream:
        stream.seek(max(0, archive.size - 2**17))
        _, found, record = stream.read().rpartition(b"PK\x06\x06\x2c" + bytes(7))
    return int.from_bytes(record[20:28], "little") if found else 0


def _open_slice(scratch: IO[bytes], start: int, size: int) -> IO[bytes]:
    if size <= limits.MEBIBYTE:
        scratch.seek(start)
        return io.BytesIO(scratch.read(size))
    return io.BufferedReader(_Slice(scratch, start, size), limits.MEBIBYTE // 4)


def _decompressed(entry: Entry, decompress: Callable[..., Any]) -> Iterator[tuple[str, IO[bytes]]]:
    with entry.open() as stream, decompress(stream) as content:
        yield entry.name, content


def _is_visible(name: str) -> bool:
    return not name.startswith((".", "~$")) and name != "__MACOSX"
