"""Tells cheaply whether anyone has written to the database."""

from collections.abc import Hashable

from sqlalchemy import Connection, Engine

from chtrumor_core.store.engine.faults import explained


class Watcher:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._connection: Connection | None = None  # SQLite's versions are comparable on one connection only

    def version(self) -> Hashable:
        """A value that changes when a write is committed. On PostgreSQL, other databases change it too."""
        query = (
            "PRAGMA data_version" if self._engine.name == "sqlite" else "SELECT txid_current_snapshot()::text"
        )
        with explained(self._engine):
            self._connection = self._connection or self._engine.connect()
            with self._connection.begin():
                return self._connection.exec_driver_sql(query).scalar()
