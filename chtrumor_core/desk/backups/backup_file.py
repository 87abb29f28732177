"""The backup file: a zip of a SQLite database, the workspace's own files, and a manifest with checksums."""

import errno
import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import IO

from chtrumor_core.store.backups.restoring import damaged, foreign, newer

FORMAT = 1
MANIFEST, DATABASE = "chtrumor-backup.json", "chtrumor.db"
# Only these folders are backed up, so credentials and other files in the workspace stay out.
FOLDERS = ("models", "datasets", "uploads")

_BYTES_AT_ONCE = 1 << 20
_LONGEST_MANIFEST = 50 << 20
# A flipped bit can also claim encryption (RuntimeError) or another compression (NotImplementedError).
_SIGNS_OF_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)

Root = Path | zipfile.Path


def write_backup(path: Path, members: Iterable[tuple[str, IO[bytes]]]) -> None:
    checksums = {}
    path.touch(0o600)
    with path.open("wb") as out:
        with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, content in members:
                with archive.open(name, "w", force_zip64=True) as member:
                    checksums[name] = _copy(content, member)
            made = {"made_at": datetime.now(UTC).isoformat(), "made_by": f"chtrumor {version('chtrumor')}"}
            archive.writestr(MANIFEST, json.dumps({"format": FORMAT, **made, "sha256": checksums}, indent=1))
        _sync(out)


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except _SIGNS_OF_DAMAGE:
        return False


def unpack_backup(source: Path, folder: Path) -> datetime:
    """Unpacks the backup and verifies its checksums. Returns when it was made."""
    try:
        with _opened(source) as root:
            with (root / MANIFEST).open("rb") as file:
                manifest = json.loads(file.read(_LONGEST_MANIFEST))
            if manifest["format"] > FORMAT:
                raise newer(source)
            checksums = dict(manifest["sha256"])
            for name in {DATABASE, *checksums}:
                if not (_belongs(name) and (root / name).is_file()):
                    raise damaged(source, f"{name!r} is missing or out of place")
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (root / name).open("rb") as content, (folder / name).open("wb") as out:
                    if _copy(content, out) != checksums[name]:
                        raise damaged(source, f"{name!r} has changed")
                    _sync(out)
            return datetime.fromisoformat(manifest["made_at"])
    except _SIGNS_OF_DAMAGE as error:
        raise damaged(source, "it is incomplete, or has been changed") from error
    except OSError as error:
        if error.errno in (None, errno.EINVAL):  # bad compressed data, or an offset before the file's start
            raise damaged(source, "it has been changed") from error
        raise


@contextmanager
def _opened(source: Path) -> Iterator[Root]:
    """Opens a zip or a folder. Some browsers unzip downloads, and people then zip the folder again."""
    if source.is_dir():
        if not (source / MANIFEST).is_file():
            raise foreign(source)
        yield source
        return
    with source.open("rb") as file:
        starts_as_ours = DATABASE.encode() in file.read(64)
    if not (starts_as_ours or zipfile.is_zipfile(source)):
        raise foreign(source)
    with zipfile.ZipFile(source) as archive:
        manifests = [name for name in archive.namelist() if name.rpartition("/")[2] == MANIFEST]
        if len(manifests) != 1:
            raise damaged(source, "its manifest is missing") if starts_as_ours else foreign(source)
        yield zipfile.Path(archive, manifests[0].removesuffix(MANIFEST))


def _belongs(name: str) -> bool:
    parts = PurePath(name).parts
    return name == DATABASE or (len(parts) > 1 and parts[0] in FOLDERS and ".." not in parts)


def _copy(content: IO[bytes], out: IO[bytes]) -> str:
    checksum = hashlib.sha256()
    while block := content.read(_BYTES_AT_ONCE):
        checksum.update(block)
        out.write(block)
    return checksum.hexdigest()


def _sync(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())
