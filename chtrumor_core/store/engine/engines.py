"""Connects to SQLite or PostgreSQL, and gives their transactions the same guarantees."""

import os
import sqlite3
from collections.abc import Mapping
from enum import Enum, auto
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, ExceptionContext, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, IntegrityError

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.paths import home, make_private, private_home

URL_VARIABLE = "CHTRUMOR_DATABASE_URL"
BUSY_SECONDS = 60
_LOG_BYTES = 64 * 2**20
_CACHE_KILOBYTES = 24_000  # the pages that one batch of an import changes
_RAISED_BY_A_TRIGGER = "P0001"


class Purpose(Enum):
    READING = auto()
    WRITING = auto()
    REBUILDING = auto()


_SQLITE_BEGINNINGS = {
    Purpose.READING: ["BEGIN"],
    # Take the write lock at once, because SQLite fails a read transaction that later tries to write.
    Purpose.WRITING: ["BEGIN IMMEDIATE"],
    # SQLite alters a table by dropping it, which would delete every row that refers to it.
    Purpose.REBUILDING: ["PRAGMA foreign_keys = OFF", "BEGIN IMMEDIATE"],
}

# Writers hold one lock, as on SQLite. They read before they write, and rows must become visible in the order
# of their numbers.
_TAKE_TURN = (
    "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
    f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s';"
    "SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';"
    f"SELECT pg_advisory_xact_lock({int.from_bytes(b'chtrumor')});"
)
_POSTGRESQL_BEGINNINGS = {
    # JIT is off, because compiling the Queue's long statements takes longer than running them.
    Purpose.READING: ["SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; SET LOCAL jit = off"],
    # The timeout frees the lock if a client goes to sleep during a transaction.
    Purpose.WRITING: [f"{_TAKE_TURN} SET LOCAL idle_in_transaction_session_timeout = '5min'"],
    Purpose.REBUILDING: [_TAKE_TURN],
}


def workspace_engine() -> Engine:
    url = _workspace_url()
    path = Path(str(url.database)).expanduser()
    try:
        private_home()
        if url.get_backend_name() != "sqlite":
            return _postgresql_engine(url)
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WorkspaceError(
            f"Can't create {error.filename}: {error.strerror}. Set CHTRUMOR_HOME to a writable folder."
        ) from error
    return sqlite_engine(path)


def sqlite_engine(path: Path) -> Engine:
    if sqlite3.sqlite_version_info < (3, 35):  # the first with RETURNING
        raise WorkspaceError(
            f"chtrumor needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
            f"Install a newer Python, or set {URL_VARIABLE} to a PostgreSQL database."
        )
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": BUSY_SECONDS}, max_overflow=-1)
    event.listen(engine, "first_connect", lambda *_: make_private(path))  # its log files get the same mode
    event.listen(engine, "connect", _prepare_sqlite)
    return _beginning_with(engine, _SQLITE_BEGINNINGS)


def file_of(engine: Engine) -> Path | None:
    return Path(str(engine.url.database)) if engine.name == "sqlite" else None


def place_of(engine: Engine) -> str:
    """Describes the database for a message, without the password or the URL's options, which may hold one."""
    url = engine.url
    shown = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
    return str(file_of(engine) or shown)


def _workspace_url() -> URL:
    chosen = os.environ.get(URL_VARIABLE, "").strip()
    if not chosen:
        return URL.create("sqlite", database=str(home() / "chtrumor.db"))
    try:
        url = make_url(chosen)
    except (ArgumentError, ValueError):  # The parser's message may quote the password.
        raise _bad_url("it is not a URL") from None
    if url.get_backend_name() == "sqlite":
        if url.database in (None, "", ":memory:"):
            raise _bad_url("it names no file, so nothing would be kept")
    elif url.get_backend_name() not in ("postgresql", "postgres"):
        raise _bad_url("chtrumor works with PostgreSQL and SQLite only")
    elif chosen.count("@") > 1:  # The rest of the password would be taken for the host, and shown.
        raise _bad_url("an @ in a user name or a password must be written %40")
    return url


def _bad_url(cause: str) -> WorkspaceError:
    return WorkspaceError(
        f"{URL_VARIABLE} can't be used: {cause}. Unset it, or give a URL like "
        "postgresql://USER:PASSWORD@HOST/DATABASE or sqlite:///desk.db."
    )


def _postgresql_engine(url: URL) -> Engine:
    try:
        from chtrumor_core.store.engine.postgresql_values import ADAPTERS
    except ImportError as error:
        raise WorkspaceError(
            f"{URL_VARIABLE} names a PostgreSQL database, and its driver is not installed. "
            "In chtrumor's folder, run: pip install '.[postgres]'"
        ) from error
    defaults = {"connect_timeout": "10", "application_name": "chtrumor"}
    url = url.set(drivername="postgresql+psycopg", query={**defaults, **url.query, "client_encoding": "utf8"})
    # A plan that was prepared while a table was empty is slow by the end of an import.
    options = {"context": ADAPTERS, "prepare_threshold": None}
    try:
        engine = create_engine(url, connect_args=options, pool_pre_ping=True, max_overflow=-1)
    except ArgumentError:
        raise _bad_url("its hosts and ports don't match") from None
    event.listen(engine, "handle_error", _refuse_as_sqlite_does)
    return _beginning_with(engine, _POSTGRESQL_BEGINNINGS)


def _refuse_as_sqlite_does(context: ExceptionContext) -> None:
    if getattr(context.original_exception, "sqlstate", None) == _RAISED_BY_A_TRIGGER:
        raise IntegrityError(context.statement, None, context.original_exception)


def _prepare_sqlite(connection: sqlite3.Connection, _record: Any) -> None:
    connection.isolation_level = None  # the driver would otherwise begin transactions late, or not at all
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute(f"PRAGMA journal_size_limit = {_LOG_BYTES}")  # Without a limit, the log never shrinks.
    connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
    connection.execute("PRAGMA fullfsync = ON")  # on macOS, a plain sync stops at the drive's cache
    # SQLite's own lower() knows only ASCII.
    connection.create_function("lower", 1, lambda text: text and text.lower(), deterministic=True)


def _beginning_with(engine: Engine, beginnings: Mapping[Purpose, list[str]]) -> Engine:
    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        if purpose := connection.get_execution_options().get("purpose"):
            for statement in beginnings[purpose]:
                connection.exec_driver_sql(statement)

    return engine
