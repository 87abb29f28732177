"""Restores a backup: checks it, saves the current workspace, and replaces that in one transaction."""

from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from chtrumor_core.desk.background import WORKER_LEASE
from chtrumor_core.desk.backups.backup_file import DATABASE, FOLDERS, unpack_backup
from chtrumor_core.desk.backups.backups import is_left_out, own_files, save_backup, unused_path
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.models.catalog.folder import MANIFEST
from chtrumor_core.paths import home
from chtrumor_core.progress import Progress, silent
from chtrumor_core.store import Connection, Store, work
from chtrumor_core.store.backups import folder_swap, restoring
from chtrumor_core.store.backups.snapshots import row_counts
from chtrumor_core.store.engine.engines import file_of
from chtrumor_core.store.engine.faults import DamagedDatabaseError
from chtrumor_core.store.live import collectors


@dataclass
class Restored:
    made_at: datetime | None = None  # None for a bare database, which leaves the folders as they are
    rows: dict[str, int] = field(default_factory=dict)  # by table
    models: int = 0
    started_collectors: int = 0
    earlier: Path | None = None  # a backup of what was there
    damaged: Path | None = None  # a folder with the database that was there, if that could not be read
    left_out: Path | None = None  # a folder with what was there, and is in no backup


def restore(source: Path, progress: Progress = silent) -> Restored:
    if not (source.is_file() or source.is_dir()):
        raise InputError(f"There is no file {source}. Give one that `chtrumor backup` made.")
    restored = Restored()
    try:
        home().mkdir(parents=True, exist_ok=True)
        if folder_swap.unfinished():
            Store.open().close()  # which clears up after the restore that was killed
        with folder_swap.scratch_folder() as scratch:
            progress(f"Checking {source.name}", 0, None)
            if restoring.is_database_file(source):
                restoring.copy_database_file(source, scratch / DATABASE)
            else:
                restored.made_at = unpack_backup(source, scratch)
                restored.models = len(list(scratch.glob(f"models/*/*/{MANIFEST}")))
            with (
                restoring.prepared_snapshot(scratch / DATABASE, source) as snapshot,
                closing(Store.as_found()) as store,
            ):
                restored.rows = row_counts(snapshot)
                restored.started_collectors = len(collectors.started(snapshot))
                _Replacement(store, snapshot, source, scratch, restored, progress).run()
    except OSError as error:
        place = f" ({error.filename})" if error.filename else ""
        raise WorkspaceError(
            f"Can't restore {source}: {error.strerror}{place}. Nothing is lost. "
            f"Check the permissions and the free space in {home()}, and try again."
        ) from error
    return restored


@dataclass
class _Replacement:
    store: Store
    snapshot: Connection
    source: Path
    scratch: Path  # holds the backup's folders, and then under "old" those that they replace
    restored: Restored
    progress: Progress

    def run(self) -> None:
        try:
            self._replace()
        except DamagedDatabaseError:
            if not file_of(self.store.engine):
                raise
            self.restored.damaged = unused_path(_kept_folder(), "damaged")
            restoring.move_aside(self.store, self.restored.damaged)
            self._replace()
        self._keep_what_no_backup_holds()
        self.store.bring_up_to_date()
        with self.store.rebuilding() as connection:
            folder_swap.finish(connection, self.scratch)

    def _replace(self) -> None:
        with ExitStack() as undo:
            undo.callback(folder_swap.move_back, self.scratch)
            with restoring.replacing(self.store) as connection:
                if work.is_leased(connection, WORKER_LEASE):
                    raise WorkspaceError(
                        "The dashboard is running on this workspace, so nothing was changed. "
                        "Stop it, wait 15 seconds, and restore again."
                    )
                self._keep_a_copy(connection)
                self.progress("Restoring", 0, None)
                restoring.replace_rows(connection, self.snapshot, self.source)
                if self.restored.made_at:
                    folder_swap.swap(connection, self.scratch, FOLDERS)
            undo.pop_all()

    def _keep_a_copy(self, connection: Connection) -> None:
        if any(row_counts(connection).values()) or any(any(own_files(folder)) for folder in FOLDERS):
            copy = unused_path(_kept_folder(), "before-restore", ".zip")
            save_backup(connection, copy, self.progress)
            self.restored.earlier = copy

    def _keep_what_no_backup_holds(self) -> None:
        old = self.scratch / folder_swap.REPLACED
        if any(is_left_out(path.name) or path.is_symlink() for path in old.rglob("*")):
            _kept_folder().mkdir(exist_ok=True)
            self.restored.left_out = old.rename(unused_path(_kept_folder(), "replaced-folders"))


def _kept_folder() -> Path:
    return home() / "backups"
