"""Backing up the workspace, while it is in use."""

import os
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

from chtrumor_core.desk.backups.backup_file import DATABASE, FOLDERS, is_backup, write_backup
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.paths import home
from chtrumor_core.progress import Progress, silent
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.backups import restoring
from chtrumor_core.store.backups.snapshots import save_snapshot
from chtrumor_core.store.engine.engines import place_of


def back_up(destination: Path, progress: Progress = silent) -> Path:
    """Writes a backup. In a folder it is named after the time, and it overwrites only an earlier backup."""
    path = unused_path(destination, "chtrumor", ".zip") if destination.is_dir() else destination
    if path.exists() and not (path.is_file() and (is_backup(path) or not path.stat().st_size)):
        raise InputError(f"{path} is already there, and is not a backup. Choose another name.")
    with closing(Store.as_found()) as store:
        if not restoring.exists(store):
            raise WorkspaceError(
                f"There is nothing to back up: no workspace is at {place_of(store.engine)}. Set "
                "CHTRUMOR_HOME and CHTRUMOR_DATABASE_URL as they are for the dashboard."
            )
        store.recover_from_killed_restores()
        with restoring.backing_up(store) as connection:
            save_backup(connection, path, progress)
    return path


def save_backup(connection: Connection, path: Path, progress: Progress) -> None:
    """Writes the backup atomically.

    Its draft lies beside `path`, because the workspace's disk may be full.
    """
    target = path.resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.TemporaryDirectory(dir=target.parent, prefix=".backing-up-") as name,
            ExitStack() as held,
        ):
            scratch = Path(name)
            # The worker deletes an upload once it is imported, which may be just after the snapshot.
            uploads = {}
            for upload in own_files("uploads"):
                with suppress(FileNotFoundError):
                    uploads[upload] = held.enter_context((home() / upload).open("rb"))
            progress("Copying the database", 0, None)
            save_snapshot(connection, scratch / DATABASE)
            progress(f"Writing {path.name}", 0, None)
            database = held.enter_context((scratch / DATABASE).open("rb"))
            write_backup(scratch / "draft", _members({DATABASE: database} | uploads))
            (scratch / "draft").replace(target)
        _sync_folder(target.parent)
    except UnicodeEncodeError as error:
        raise WorkspaceError(
            f"Can't back up {error.object!r}, whose name is not UTF-8. Rename it, and try again."
        ) from error
    except OSError as error:
        is_ours = error.filename and Path(error.filename).is_relative_to(home())
        raise WorkspaceError(
            f"Can't make the backup {path}: {error.strerror}{f' ({error.filename})' if is_ours else ''}. "
            "Check the free space and the permissions, or choose another place."
        ) from error


def own_files(folder: str) -> Iterator[str]:
    """Yields the files in one of the workspace's folders, as paths from the workspace. It follows links."""
    if (home() / folder).is_dir():
        yield from (file.relative_to(home()).as_posix() for file in _files_in(home() / folder, set()))


def is_left_out(name: str) -> bool:
    """Returns whether a backup skips this name.

    Hidden files are drafts or settings, and may hold credentials.
    """
    return name.startswith(".") or name == "secrets.toml"


def unused_path(folder: Path, stem: str, suffix: str = "") -> Path:
    timed = f"{stem}-{datetime.now(UTC):%Y-%m-%d-%H%M%S}"
    paths = (folder / f"{timed}{f'_{number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def _files_in(folder: Path, above: set[Path]) -> Iterator[Path]:
    if (real := folder.resolve()) in above:  # a link to a folder that holds it
        return
    with suppress(FileNotFoundError):
        for entry in sorted(entry for entry in folder.iterdir() if not is_left_out(entry.name)):
            if entry.is_dir():
                yield from _files_in(entry, above | {real})
            elif entry.is_file():
                yield entry


def _members(opened: Mapping[str, IO[bytes]]) -> Iterator[tuple[str, IO[bytes]]]:
    yield from opened.items()
    for name in (name for folder in FOLDERS for name in own_files(folder) if name not in opened):
        with suppress(FileNotFoundError), (home() / name).open("rb") as content:
            yield name, content


def _sync_folder(folder: Path) -> None:
    """Flushes the folder, so that the new file's name survives a power cut."""
    with suppress(OSError):  # Windows and some network drives can't flush a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
