"""Copies a whole database to a SQLite file and back. Tables are found by reflection, so none is forgotten."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    MetaData,
    Select,
    Table,
    Text,
    cast,
    column,
    func,
    inspect,
    select,
    table,
)
from sqlalchemy.exc import DBAPIError

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.store.engine.engines import BUSY_SECONDS, Purpose, file_of, place_of, sqlite_engine
from chtrumor_core.store.engine.faults import DamagedDatabaseError
from chtrumor_core.store.engine.migration import is_current, schema_of, upgrade
from chtrumor_core.store.posts import text_index

_ROWS_AT_ONCE = 2000


def save_snapshot(connection: Connection, path: Path) -> None:
    """Copies the database to a file, atomically. The transaction must not have written anything."""
    draft = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        draft.touch(0o600)
        if source := file_of(connection.engine):
            # VACUUM INTO leaves out the remains of deleted posts, which a page-by-page copy would keep.
            with closing(sqlite3.connect(source, timeout=BUSY_SECONDS)) as reader:
                reader.execute("VACUUM INTO ?", [str(draft)])
            _leave_out_text_index(draft)
        else:
            _save_postgresql(connection, draft)
        if fault := first_fault(draft):
            raise sqlite3.DatabaseError(fault)
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except (sqlite3.OperationalError, OSError) as error:
        raise WorkspaceError(
            f"Can't copy the database {place_of(connection.engine)} into {path.parent}: "
            f"{getattr(error, 'strerror', None) or error}. Free some disk space and try again."
        ) from error
    except sqlite3.DatabaseError as error:
        raise DamagedDatabaseError(place_of(connection.engine), str(error)) from error
    finally:
        if draft.exists():
            draft.unlink()


def _leave_out_text_index(path: Path) -> None:
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA secure_delete = ON")  # it holds the remains of deleted posts
        copy.executescript(";".join(["BEGIN", *text_index.SQLITE_REMOVAL, "COMMIT"]))


def first_fault(path: Path) -> str | None:
    """Returns the first problem that SQLite's integrity check finds in the file, if any."""
    with closing(sqlite3.connect(path)) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
    return None if verdict == "ok" else verdict.splitlines()[-1]


def load_snapshot(connection: Connection, snapshot: Connection) -> None:
    """Replaces every row with those of a snapshot of today's schema. Needs a rebuilding transaction."""
    counted = snapshot.exec_driver_sql("SELECT name, seq FROM sqlite_sequence")
    counters = {row.name: row.seq for row in counted}
    if connection.engine.name == "sqlite":
        _load_sqlite(connection, snapshot, counters)
    else:
        _load_postgresql(connection, snapshot, counters)


def row_counts(connection: Connection) -> dict[str, int]:
    return {
        name: connection.execute(select(func.count()).select_from(table(name))).scalar_one()
        for name in _table_names(connection)
    }


def _table_names(connection: Connection) -> list[str]:
    names = inspect(connection).get_table_names()
    return [name for name in names if name != "alembic_version" and not name.startswith(text_index.NAME)]


def _tables(connection: Connection, names: list[str]) -> list[Table]:
    """Returns the tables, each after the tables that it refers to."""
    found = MetaData()
    found.reflect(connection, only=names)
    return found.sorted_tables


def _save_postgresql(source: Connection, path: Path) -> None:
    is_current(source)  # This raises for a newer schema, which this release can't create in the file.
    engine = sqlite_engine(path)
    try:
        with engine.connect() as target, target.execution_options(purpose=Purpose.REBUILDING).begin():
            upgrade(target, str(schema_of(source)))
            counters = {}
            for stored in _tables(source, _table_names(target)):
                _copy_to_sqlite(source, target, stored)
                if sequence := _sequence_of(source, stored):
                    last = f"SELECT last_value - (NOT is_called)::int FROM {sequence}"
                    counters[stored.name] = source.exec_driver_sql(last).scalar_one()
            _set_sqlite_counters(target, counters)
    except DBAPIError as error:
        if isinstance(error.orig, sqlite3.Error):  # the file's failure, not the server's
            raise error.orig from error
        raise
    finally:
        engine.dispose()


def _copy_to_sqlite(source: Connection, target: Connection, stored: Table) -> None:
    # JSON goes as its text, since Python can't tell its null from SQL's.
    values = [cast(one, Text).label(one.name) if isinstance(one.type, JSON) else one for one in stored.c]
    into = table(stored.name, *(column(one.name, one.type.as_generic()) for one in values))
    with source.execute(select(*values).execution_options(yield_per=_ROWS_AT_ONCE)) as found:
        for rows in found.mappings().partitions():
            target.execute(into.insert(), [dict(row) for row in rows])


def _load_sqlite(target: Connection, snapshot: Connection, counters: dict[str, int]) -> None:
    quoted = target.dialect.identifier_preparer.quote
    text_index.remove(target)
    for name in inspect(target).get_table_names():  # triggers forbid deleting their rows
        target.exec_driver_sql(f"DROP TABLE {quoted(name)}")
    upgrade(target)
    for stored in _tables(target, _table_names(target)):
        name, columns = quoted(stored.name), ", ".join(quoted(one.name) for one in stored.c)
        insert = f"INSERT INTO {name} ({columns}) VALUES ({', '.join('?' * len(stored.c))})"
        for rows in snapshot.execute(_raw_rows(stored)).partitions(_ROWS_AT_ONCE):
            target.exec_driver_sql(insert, [tuple(row) for row in rows])
    _set_sqlite_counters(target, counters)


def _load_postgresql(target: Connection, snapshot: Connection, counters: dict[str, int]) -> None:
    quoted = target.dialect.identifier_preparer.quote
    tables = _tables(target, _table_names(snapshot))
    every_name = ", ".join(quoted(stored.name) for stored in tables)
    target.exec_driver_sql(f"TRUNCATE {every_name}")
    for stored in tables:
        _copy_to_postgresql(snapshot, target, stored)
        if sequence := _sequence_of(target, stored):
            highest = target.scalar(select(func.max(stored.autoincrement_column))) or 0
            # Unlike setval(), this is undone if the transaction fails.
            following = max(highest, int(counters.get(stored.name, 0))) + 1
            target.exec_driver_sql(f"ALTER SEQUENCE {sequence} RESTART WITH {following}")
    target.exec_driver_sql(f"ANALYZE {every_name}")


def _copy_to_postgresql(snapshot: Connection, target: Connection, stored: Table) -> None:
    """Copies a table in one COPY statement, because a row may refer to a later row.

    COPY accepts the values as SQLite writes them.
    """
    quoted, driver_error = target.dialect.identifier_preparer.quote, target.dialect.loaded_dbapi.Error
    statement = f"COPY {quoted(stored.name)} ({', '.join(quoted(one.name) for one in stored.c)}) FROM STDIN"
    try:
        with closing(target.connection.cursor()) as cursor, cursor.copy(statement) as copy:
            for row in snapshot.execute(_raw_rows(stored)):
                copy.write_row(row)
    except driver_error as error:
        raise DBAPIError.instance(statement, None, error, driver_error, dialect=target.dialect) from error


def _raw_rows(stored: Table) -> Select[Any]:
    return select(table(stored.name, *(column(one.name) for one in stored.c)))


def _sequence_of(connection: Connection, stored: Table) -> str | None:
    numbered = stored.autoincrement_column
    if numbered is None:
        return None
    return connection.scalar(select(func.pg_get_serial_sequence(stored.name, numbered.name)))


def _set_sqlite_counters(connection: Connection, counters: dict[str, int]) -> None:
    """Restores the autoincrement counters, so that a deleted row's number is never reused.

    Links and cursors may still hold that number.
    """
    connection.exec_driver_sql("DELETE FROM sqlite_sequence")
    for counter in counters.items():
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", counter)
