"""Swaps the workspace's folders for a backup's, so that they match the database even after a crash.

The moves are listed on disk before they are made, and the restore's transaction leaves a mark in the
database. If a restore died without leaving its mark, the next start moves the folders back.
"""

import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, select

from chtrumor_core.paths import home
from chtrumor_core.store import work
from chtrumor_core.store.tables import leases

_PREFIX, _MOVES, _LOCK, _MARK = ".restoring-", "moves.json", "lock", "restored"
REPLACED = "old"  # the subfolder of the scratch folder that takes the workspace's own folders


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a temporary folder, which is locked while the restore runs."""
    with tempfile.TemporaryDirectory(dir=home(), prefix=_PREFIX) as name, FileLock(Path(name) / _LOCK):
        yield Path(name)


def swap(connection: Connection, scratch: Path, folders: Iterable[str]) -> None:
    """Moves the backup's folders into place.

    Call it in the restore's transaction, and `move_back` if that fails.
    """
    (scratch / REPLACED).mkdir(exist_ok=True)
    moves = [
        (start, end)
        for name in folders
        for start, end in ((name, f"{scratch.name}/{REPLACED}/{name}"), (f"{scratch.name}/{name}", name))
        if os.path.lexists(home() / start)
    ]
    (scratch / "draft").write_text(json.dumps(moves), encoding="utf-8")
    (scratch / "draft").replace(scratch / _MOVES)
    for start, end in moves:
        (home() / start).rename(home() / end)
    work.hold_lease(connection, scratch.name, _MARK, 0)


def finish(connection: Connection, scratch: Path) -> None:
    (scratch / _MOVES).unlink(missing_ok=True)
    work.release_lease(connection, scratch.name, _MARK)


def move_back(scratch: Path) -> None:
    with suppress(FileNotFoundError):
        for start, end in reversed(json.loads((scratch / _MOVES).read_text(encoding="utf-8"))):
            if os.path.lexists(home() / end) and not os.path.lexists(home() / start):
                (home() / end).rename(home() / start)


def unfinished() -> list[Path]:
    return [moves.parent for moves in home().glob(f"{_PREFIX}*/{_MOVES}")]


def recover(connection: Connection, scratch: Path) -> None:
    """Clears up after a restore that was killed. One that is still running is left alone."""
    with suppress(Timeout):
        with FileLock(scratch / _LOCK, timeout=0):
            if not connection.scalar(select(leases.c.name).where(leases.c.name == scratch.name)):
                move_back(scratch)
            elif (scratch / REPLACED).is_dir():  # it may hold hidden files that no backup has
                (home() / "backups").mkdir(exist_ok=True)
                (scratch / REPLACED).rename(home() / "backups" / f"replaced-folders{scratch.name}")
        shutil.rmtree(scratch, ignore_errors=True)
