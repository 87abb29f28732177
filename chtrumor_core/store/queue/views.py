"""Named views of the Queue."""

from collections.abc import Mapping
from dataclasses import dataclass

from sqlalchemy import Connection, delete, exists, select

from chtrumor_core.store.claims.triage_tables import saved_views
from chtrumor_core.store.engine.statements import insert_new
from chtrumor_core.store.tables import streams


@dataclass(frozen=True, slots=True)
class SavedView:
    id: int
    name: str
    stream: str | None  # its name; None once it has been deleted
    parameters: Mapping[str, str]  # as in the Queue's address, less the stream
    by: str


def all_views(connection: Connection) -> list[SavedView]:
    columns = (*saved_views.c["id", "name"], streams.c.name, *saved_views.c["parameters", "by"])
    rows = connection.execute(select(*columns).outerjoin_from(saved_views, streams))
    return sorted((SavedView(*row) for row in rows), key=lambda view: view.name.casefold())


def add(connection: Connection, name: str, stream_id: int, parameters: Mapping[str, str], by: str) -> bool:
    """Stores the view. Returns False if the name is taken."""
    if connection.scalar(select(exists().where(saved_views.c.name == name))):
        return False
    still_there = connection.scalar(select(streams.c.id).where(streams.c.id == stream_id))
    row = {"name": name, "stream_id": still_there, "parameters": dict(parameters), "by": by}
    insert_new(connection, saved_views, [row])
    return True


def remove(connection: Connection, view_id: int) -> None:
    connection.execute(delete(saved_views).where(saved_views.c.id == view_id))
