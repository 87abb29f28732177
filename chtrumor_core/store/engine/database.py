"""Opens the database and runs transactions."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from datetime import UTC, datetime
from typing import Self

from filelock import FileLock
from sqlalchemy import Connection, Engine
from sqlalchemy.exc import OperationalError

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.paths import home
from chtrumor_core.store.backups import folder_swap
from chtrumor_core.store.backups.snapshots import save_snapshot
from chtrumor_core.store.engine.engines import BUSY_SECONDS, Purpose, file_of, place_of, workspace_engine
from chtrumor_core.store.engine.faults import explained
from chtrumor_core.store.engine.migration import is_current, schema_of, upgrade

_LONGEST_IN_LINE = 10  # seconds to wait for the lock file, whose holder may be suspended


class Store:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    @classmethod
    def open(cls) -> Self:
        """Opens the workspace's database, and creates or migrates it if necessary."""
        store = cls.as_found()
        try:
            store.bring_up_to_date()
            store.recover_from_killed_restores()
        finally:
            store.close()
        return store

    @classmethod
    def as_found(cls) -> Self:
        """Opens the database without checks. It may be missing, damaged or of another schema."""
        return cls(workspace_engine())

    def bring_up_to_date(self) -> None:
        with self.reading() as connection:
            current = is_current(connection)
        if not current:
            with self.rebuilding() as connection:
                if not is_current(connection):  # another process may have been quicker
                    _check_encoding(connection)
                    _copy_before_upgrade(connection)
                    upgrade(connection)
        if self.engine.name == "sqlite":
            # This comes last because it rewrites the file's header, which a refused database must keep.
            self._use_write_ahead_log()

    def recover_from_killed_restores(self) -> None:
        for scratch in folder_swap.unfinished():
            with self.reading() as connection:
                folder_swap.recover(connection, scratch)

    def reading(self) -> AbstractContextManager[Connection]:
        """Opens a read transaction, which sees the database as it was at its first query."""
        return self._transaction(Purpose.READING)

    def writing(self) -> AbstractContextManager[Connection]:
        """Opens a write transaction, which is on disk when the block ends.

        It blocks other writers, so keep it short and run no model inside it.
        """
        return self._transaction(Purpose.WRITING)

    @contextmanager
    def rebuilding(self) -> Iterator[Connection]:
        """Opens a write transaction that may change the schema."""
        try:
            with self._transaction(Purpose.REBUILDING) as connection:
                yield connection
        finally:
            self.close()  # later transactions get new connections, with foreign keys on

    def close(self) -> None:
        self.engine.dispose()

    def _use_write_ahead_log(self) -> None:
        """Switches to WAL mode. It retries, because SQLite's busy timeout doesn't apply to this statement."""
        deadline = time.monotonic() + BUSY_SECONDS
        with explained(self.engine):
            while True:
                try:
                    with self.engine.connect() as connection:
                        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                    return
                except OperationalError as error:
                    if "locked" not in str(error.orig) or time.monotonic() > deadline:
                        raise
                    time.sleep(0.05)

    @contextmanager
    def _transaction(self, purpose: Purpose) -> Iterator[Connection]:
        with explained(self.engine), self.engine.connect() as connection:
            with self._next_in_line() if purpose is Purpose.WRITING else nullcontext():
                transaction = connection.execution_options(purpose=purpose).begin()
            with transaction:
                yield connection

    @contextmanager
    def _next_in_line(self) -> Iterator[None]:
        """Locks a file while waiting to write, so that an import's batches can't keep overtaking a label."""
        with ExitStack() as held:
            if file := file_of(self.engine):
                with suppress(OSError, NotImplementedError):  # Without the lock, writes are still safe.
                    line = FileLock(f"{file}-next")
                    held.enter_context(line.acquire(_LONGEST_IN_LINE, poll_interval=0.01))
            yield


def _check_encoding(connection: Connection) -> None:
    if connection.engine.name == "sqlite":
        return
    if (encoding := connection.exec_driver_sql("SHOW server_encoding").scalar()) != "UTF8":
        raise WorkspaceError(
            f"The database {place_of(connection.engine)} is in {encoding}, which can't hold every post. "
            "Make one with: createdb --encoding UTF8 --locale C.UTF-8 --template template0"
        )


def _copy_before_upgrade(connection: Connection) -> None:
    if revision := schema_of(connection):
        beside = file_of(connection.engine) or home() / "chtrumor.db"
        name = f"{beside.stem}-schema-{revision}-{datetime.now(UTC):%Y%m%dT%H%M%S}.db"
        save_snapshot(connection, beside.with_name(name))
