"""The database's side of a backup and a restore."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import Connection, delete, select
from sqlalchemy.exc import IntegrityError, OperationalError

from chtrumor_core.errors import InputError
from chtrumor_core.store.backups.snapshots import first_fault, load_snapshot
from chtrumor_core.store.engine.database import Store
from chtrumor_core.store.engine.engines import file_of, sqlite_engine
from chtrumor_core.store.engine.faults import DamagedDatabaseError
from chtrumor_core.store.engine.migration import (
    ForeignDatabaseError,
    NewerDatabaseError,
    is_current,
    schema_of,
    upgrade,
)
from chtrumor_core.store.tables import leases, metadata

_SQLITE_HEADER = b"SQLite format 3\0"
_COMPANIONS = ("-wal", "-shm", "-journal")


class UnusableBackupError(InputError):
    def __init__(self, source: Path, cause: str, step: str) -> None:
        super().__init__(f"{source} {cause}. Nothing was changed. {step}")


def damaged(source: Path, detail: object) -> UnusableBackupError:
    return UnusableBackupError(source, f"is damaged ({detail})", "Copy it again, or use an earlier backup.")


def foreign(source: Path) -> UnusableBackupError:
    return UnusableBackupError(source, "is not a chtrumor backup", "Give a file that `chtrumor backup` made.")


def newer(source: Path) -> UnusableBackupError:
    return UnusableBackupError(source, "was made by a newer chtrumor", "Upgrade chtrumor, then restore it.")


def is_database_file(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def copy_database_file(source: Path, copy: Path) -> None:
    """Copies a SQLite file, including the changes that are still in the log beside it."""
    if not any(Path(f"{source}{suffix}").exists() for suffix in _COMPANIONS):
        shutil.copyfile(source, copy)
        return
    try:
        with closing(sqlite3.connect(source)) as reader:
            reader.execute("VACUUM INTO ?", [str(copy)])
    except sqlite3.OperationalError as error:
        raise OSError(None, str(error)) from error
    except sqlite3.DatabaseError as error:
        raise damaged(source, error) from error


@contextmanager
def prepared_snapshot(copy: Path, source: Path) -> Iterator[Connection]:
    """Checks a copy of the database in the backup `source`, and migrates that copy to today's schema."""
    try:
        if fault := first_fault(copy):
            raise damaged(source, fault)
    except sqlite3.DatabaseError as error:
        raise damaged(source, error) from error
    with closing(Store(sqlite_engine(copy))) as snapshot:
        try:
            with snapshot.rebuilding() as connection:
                if schema_of(connection) is None:
                    raise foreign(source)
                if not is_current(connection):
                    upgrade(connection)
                _check_tables(connection, source)
                connection.execute(delete(leases))  # their holders are gone
        except NewerDatabaseError as error:
            raise newer(source) from error
        except ForeignDatabaseError as error:
            raise foreign(source) from error
        except DamagedDatabaseError as error:
            raise damaged(source, "its database can't be read") from error
        with snapshot.engine.connect() as connection:
            yield connection


def _check_tables(connection: Connection, source: Path) -> None:
    for table in metadata.sorted_tables:
        try:
            connection.execute(select(table).limit(0))
        except OperationalError as error:
            raise damaged(source, error.orig) from error


def exists(store: Store) -> bool:
    """Returns whether the database has a schema. It creates no file."""
    if (file := file_of(store.engine)) and not file.exists():
        return False
    with store.reading() as connection:
        return schema_of(connection) is not None


@contextmanager
def backing_up(store: Store) -> Iterator[Connection]:
    """Opens a read transaction that blocks restores. Otherwise PostgreSQL could show it empty tables."""
    with store.reading() as connection:
        _lock_schema(connection, "ACCESS SHARE")
        yield connection


def _lock_schema(connection: Connection, mode: str) -> None:
    if connection.engine.name != "sqlite":
        connection.exec_driver_sql(f"LOCK alembic_version IN {mode} MODE")


@contextmanager
def replacing(store: Store) -> Iterator[Connection]:
    """Opens the transaction for `replace_rows`, which blocks all other writers."""
    # SQLite's tables are recreated from the backup, so an older release can restore over a newer schema.
    if store.engine.name != "sqlite" or not exists(store):
        store.bring_up_to_date()
    with store.rebuilding() as connection:
        _lock_schema(connection, "ACCESS EXCLUSIVE")
        yield connection


def replace_rows(connection: Connection, snapshot: Connection, source: Path) -> None:
    try:
        load_snapshot(connection, snapshot)
    except IntegrityError as error:
        raise damaged(source, str(error.orig).partition("\n")[0]) from error


def move_aside(store: Store, folder: Path) -> None:
    """Keeps a damaged SQLite database, with its log, just as it is."""
    store.close()
    folder.mkdir(parents=True)
    for suffix in (*_COMPANIONS, ""):
        if (file := Path(f"{file_of(store.engine)}{suffix}")).exists():
            shutil.move(file, folder / file.name)
