"""Find a set's files in whatever a user has: archives, unpacked folders, or a folder above them."""

import lzma
import os
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from chtrumor_core.errors import InputError

MAX_FOLDER_DEPTH = 6
MAX_NESTED_ARCHIVES = 2
MAX_UNPACKED_BYTES = 500_000_000

_ARCHIVE_SUFFIXES = (".zip", ".tar", ".tgz", ".tbz2", ".tar.gz", ".tar.bz2", ".tar.xz")
# zipfile raises RuntimeError for an encrypted member.
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)


@dataclass(frozen=True, slots=True)
class Wanted:
    """What to look for, as lower-case glob patterns."""

    files: tuple[str, ...] = ()  # matched against the end of a path
    trees: tuple[str, ...] = ()  # folders of threads, which are read in place, packed or not
    archives: tuple[str, ...] = ()  # worth opening when met inside a folder or another archive
    sole_trees: tuple[str, ...] = ()  # an archive that starts with one of these holds nothing else

    def __or__(self, other: "Wanted") -> "Wanted":
        return Wanted(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))


class Copy:
    """The wanted things that some paths hold. Small files are taken out of archives, into `scratch`."""

    def __init__(self, wanted: Wanted, scratch: Path) -> None:
        self.scratch = scratch
        self._wanted = wanted
        self._files: list[Path] = []
        self._trees: list[tuple[str, Path]] = []
        self._unpacked_bytes = 0

    def files(self, *patterns: str) -> list[Path]:
        return [path for path in self._files if _path_matches(path.as_posix(), patterns)]

    def file(self, *patterns: str) -> Path | None:
        return next(iter(self.files(*patterns)), None)

    def tree(self, *patterns: str) -> Path | None:
        """The folder of that name, or the archive that holds it."""
        return next((path for name, path in self._trees if _name_matches(name, patterns)), None)

    def add(self, path: Path) -> None:
        if path.is_dir():
            self._add_folder(path)
        elif not path.is_file():
            raise InputError(f"There is no file or folder at {path}. Check the path.")
        elif _path_matches(path.as_posix(), self._wanted.files):
            self._files.append(path)
        else:  # Any name is tried, because figshare's files may be saved under a bare number.
            self._add_archive(path, nesting=0)

    def _add_folder(self, root: Path) -> None:
        for current, subfolders, names in os.walk(root):
            folder = Path(current)
            self._note_tree(folder.name, folder)
            too_deep = len(folder.relative_to(root).parts) >= MAX_FOLDER_DEPTH
            subfolders[:] = [] if too_deep else sorted(filter(_may_hold_a_set, subfolders))
            for name in sorted(names):
                if name.startswith("."):
                    continue
                if _path_matches((folder / name).as_posix(), self._wanted.files):
                    self._files.append(folder / name)
                elif self._is_wanted_archive(name):
                    self._add_archive(folder / name, nesting=0)

    def _add_archive(self, archive: Path, nesting: int) -> None:
        unpacked = Path(tempfile.mkdtemp(dir=self.scratch))
        folders: dict[tuple[str, ...], Path] = {}
        try:
            for member, size, open_member in _members(archive):
                *parents, name = member.replace("\\", "/").split("/")
                for parent in parents[:MAX_FOLDER_DEPTH]:
                    self._note_tree(parent, archive)
                if parents and _name_matches(parents[0], self._wanted.sole_trees):
                    break  # listing PHEME's 100,000 files takes many seconds
                if name.startswith(".") or not all(map(_may_hold_a_set, parents)):
                    continue
                is_nested = nesting < MAX_NESTED_ARCHIVES and self._is_wanted_archive(name)
                if not is_nested and not _path_matches("/".join([*parents, name]), self._wanted.files):
                    continue
                # Only the last folder's name is kept, so a member can't choose where it is written.
                last = parents[-1] if parents and parents[-1].isalnum() else "files"
                folder = folders.setdefault(tuple(parents), unpacked / str(len(folders)) / last)
                target = folder / name.replace(":", "_")
                self._unpack(archive, size, open_member, target)
                if is_nested:
                    self._add_archive(target, nesting + 1)
                else:
                    self._files.append(target)
        except _DAMAGE as error:
            if _is_archive_name(archive.name):
                raise InputError(
                    f"{archive.name} is damaged, incomplete or not an archive. Download it again."
                ) from error
        self._note_tree(archive.name, archive)

    def _unpack(self, archive: Path, size: int, open_member: Callable[[], IO[bytes]], target: Path) -> None:
        self._unpacked_bytes += size
        if self._unpacked_bytes > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{archive.name} unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB, "
                "which no known set does. Check that it is the right file."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        with open_member() as member:
            target.write_bytes(member.read(size))

    def _note_tree(self, name: str, path: Path) -> None:
        if _name_matches(name, self._wanted.trees) and (name, path) not in self._trees:
            self._trees.append((name, path))

    def _is_wanted_archive(self, name: str) -> bool:
        return _is_archive_name(name) and _name_matches(name, self._wanted.archives)


@contextmanager
def opened(paths: Sequence[Path], wanted: Wanted) -> Iterator[Copy]:
    with tempfile.TemporaryDirectory(prefix="chtrumor-") as scratch:
        copy = Copy(wanted, Path(scratch))
        for path in paths:
            copy.add(path.expanduser().resolve())
        yield copy


def _members(archive: Path) -> Iterator[tuple[str, int, Callable[[], IO[bytes]]]]:
    """Each plain file's name, size and opener. The contents decide the format: PHEME's .bz2 is gzip."""
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for entry in tar:
                if entry.isfile():
                    yield entry.name, entry.size, partial(_open_in_tar, tar, entry)
    else:
        with zipfile.ZipFile(archive) as zipped:
            for info in zipped.infolist():
                if not info.is_dir():
                    yield info.filename, info.file_size, partial(zipped.open, info)


def _open_in_tar(tar: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    member = tar.extractfile(entry)
    assert member is not None  # it is a plain file
    return member


def _may_hold_a_set(folder_name: str) -> bool:
    is_thread = folder_name.isdigit() and len(folder_name) >= 15
    is_hidden = folder_name.startswith(".") and folder_name != "."
    return not (is_thread or is_hidden or folder_name == "__MACOSX")


def _is_archive_name(name: str) -> bool:
    return name.lower().endswith(_ARCHIVE_SUFFIXES)


def _name_matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatchcase(name.lower(), pattern) for pattern in patterns)


def _path_matches(path: str, patterns: Iterable[str]) -> bool:
    lowered = PurePosixPath(path.lower())
    return any(lowered.match(pattern) for pattern in patterns)
