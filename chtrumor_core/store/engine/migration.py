"""Finds a database's schema, and migrates it to this release's."""

from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, inspect

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.store.engine.engines import place_of
from chtrumor_core.store.posts import text_index

MIGRATIONS = APP_ROOT / "db"
# Other programs use Alembic too, and may number their revisions as we do.
_TABLES_OF_EVERY_SCHEMA = {"alembic_version", "posts", "streams", "annotations"}


class ForeignDatabaseError(WorkspaceError):
    """The database holds another program's tables."""


class NewerDatabaseError(WorkspaceError):
    """The database has a schema that this release doesn't know."""


def schema_of(connection: Connection) -> str | None:
    """Returns the schema's revision, which may be a newer release's, or None for an empty database."""
    tables = set(inspect(connection).get_table_names())
    if not tables:
        return None
    if tables >= _TABLES_OF_EVERY_SCHEMA and (
        revision := MigrationContext.configure(connection).get_current_revision()
    ):
        return revision
    raise ForeignDatabaseError(
        f"The database {place_of(connection.engine)} belongs to another program. Give chtrumor an empty one."
    )


def is_current(connection: Connection) -> bool:
    revision = schema_of(connection)
    if revision and revision not in _revisions(MIGRATIONS):
        raise NewerDatabaseError(
            f"The database {place_of(connection.engine)} was written by a newer chtrumor, and has been left "
            "as it is. Upgrade chtrumor, or use another workspace."
        )
    return revision == _revisions(MIGRATIONS)[0]


@cache
def _revisions(folder: Path) -> list[str]:
    """Returns the revisions that this release knows, newest first."""
    return [script.revision for script in ScriptDirectory(str(folder)).walk_revisions()]


def upgrade(connection: Connection, revision: str = "head") -> None:
    """Needs a rebuilding transaction, which also keeps two processes from upgrading at once."""
    text_index.remove(connection)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, revision)
