"""The full-text index of a large workspace: FTS5 on SQLite, pg_trgm on PostgreSQL.

Both index trigrams, because a search matches any part of a word. The index is no part of the schema: the
worker builds it, backups leave it out, and a search finds the same without it.
"""

from collections.abc import Sequence

from sqlalchemy import (
    ColumnElement,
    Connection,
    Engine,
    Text,
    and_,
    column,
    func,
    literal_column,
    select,
    table,
)
from sqlalchemy.exc import DBAPIError

from chtrumor_core.errors import WorkspaceError
from chtrumor_core.store.engine.statements import ids_in_bulk
from chtrumor_core.store.posts.posts import latest_number
from chtrumor_core.store.tables import posts

NAME = "text_index"  # its tables' names start with this

_TRIGRAM = 3
_MOST_ALTERNATIVES = 2000
_index = table(NAME, column("rowid"), column(NAME))
_terms = table(f"{NAME}_terms", column("term"))
_progress = table(f"{NAME}_progress", column("up_to"))
_UP_TO = f"(SELECT up_to FROM {_progress.name})"


def _words(row: str) -> str:
    """Returns SQL for the searchable text.

    It ends in spaces, so that a trigram can start at the last letter.
    """
    parts = f"{row}text || ' ' || coalesce({row}quoted_text, '') || ' @' || coalesce({row}author, '') || '  '"
    return f"replace(lower({parts}), '’', '''')"


_FORGET = (
    f"INSERT INTO {NAME} ({NAME}, rowid, words) "
    f"SELECT 'delete', old.number, {_words('old.')} WHERE old.number <= {_UP_TO};"
)
_SQLITE_PARTS = (
    f"CREATE VIRTUAL TABLE {NAME} USING fts5"
    "(words, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')",
    f"CREATE VIRTUAL TABLE {_terms.name} USING fts5vocab({NAME}, row)",
    f"CREATE TABLE {_progress.name} AS SELECT 0 AS up_to",
    f"CREATE TRIGGER {NAME}_update AFTER UPDATE OF text, quoted_text, author ON posts "
    f"WHEN old.number <= {_UP_TO} BEGIN {_FORGET} "
    f"INSERT INTO {NAME} (rowid, words) VALUES (new.number, {_words('new.')}); END",
    # SQLite reuses the highest row number after its post is deleted.
    f"CREATE TRIGGER {NAME}_delete AFTER DELETE ON posts BEGIN {_FORGET} "
    f"UPDATE {_progress.name} SET up_to = min(up_to, (SELECT coalesce(max(number), 0) FROM posts)); END",
)
SQLITE_REMOVAL = (
    *(f"DROP TRIGGER IF EXISTS {NAME}_{event}" for event in ("update", "delete")),
    *(f"DROP TABLE IF EXISTS {one.name}" for one in (_terms, _progress, _index)),
)


class UnavailableError(WorkspaceError):
    def __init__(self, cause: DBAPIError, need: str) -> None:
        first_line = str(cause.orig).partition("\n")[0]
        super().__init__(f"Searches will be slow: no index can be built ({first_line}). It needs {need}.")


def progress(connection: Connection) -> tuple[int, int]:
    """Returns the number of the latest post, and the number of the latest post in the index."""
    latest = latest_number(connection)
    if connection.engine.name == "sqlite":
        return latest, _indexed_up_to(connection) or 0
    is_whole = f"SELECT indisvalid FROM pg_index WHERE indexrelid = to_regclass('{NAME}')"
    return latest, latest if connection.exec_driver_sql(is_whole).scalar() else 0


def extend_on_sqlite(connection: Connection, limit: int) -> None:
    up_to = _indexed_up_to(connection)
    if up_to is None:
        try:
            for statement in _SQLITE_PARTS:
                connection.exec_driver_sql(statement)
        except DBAPIError as error:
            raise UnavailableError(error, "SQLite with FTS5") from error
    waiting = select(posts.c.number).where(posts.c.number > (up_to or 0)).order_by(posts.c.number)
    if last := connection.scalar(select(func.max(waiting.limit(limit).subquery().c.number))):
        rows = f"SELECT number, {_words('')} FROM posts WHERE number > {_UP_TO} AND number <= ?"
        connection.exec_driver_sql(f"INSERT INTO {NAME} (rowid, words) {rows}", (last,))
        connection.execute(_progress.update().values(up_to=last))


def build_on_postgresql(engine: Engine) -> None:
    """Builds the index outside any transaction, so that it blocks nobody. PostgreSQL then maintains it."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            connection.exec_driver_sql("CREATE EXTENSION IF NOT EXISTS pg_trgm")
            connection.exec_driver_sql(f"DROP INDEX CONCURRENTLY IF EXISTS {NAME}")  # one left half built
            connection.exec_driver_sql(
                f"CREATE INDEX CONCURRENTLY {NAME} ON posts USING gin (({_words('')}) gin_trgm_ops)"
            )
        except DBAPIError as error:
            raise UnavailableError(error, "the extension pg_trgm, and a restart of chtrumor") from error


def remove(connection: Connection) -> None:
    """Drops the index. Call it before tables are recreated, because SQLite would lose the triggers."""
    for statement in SQLITE_REMOVAL if connection.engine.name == "sqlite" else ():
        connection.exec_driver_sql(statement)


def threads_saying(
    connection: Connection, words: Sequence[str], says_them: ColumnElement[bool], limit: int
) -> list[str]:
    """Returns the thread id of each post that meets `says_them`, a condition that implies all the `words`."""
    saying = select(posts.c.thread_id).where(says_them).limit(limit)
    if connection.engine.name != "sqlite":
        indexed = literal_column(_words("posts."), Text)
        holds_them = and_(*(indexed.contains(word, autoescape=True) for word in words))
        return list(connection.scalars(saying.where(holds_them)))
    up_to = _indexed_up_to(connection)
    if not up_to or (asked := _expression(connection, words)) is None:
        return ids_in_bulk(connection, saying)
    matching = saying.join_from(_index, posts, posts.c.number == _index.c.rowid)
    found = ids_in_bulk(connection, matching.where(_index.c[NAME].match(asked))) if asked else []
    if len(found) < limit:
        found += ids_in_bulk(connection, saying.where(posts.c.number > up_to))
    return found[:limit]


def _indexed_up_to(connection: Connection) -> int | None:
    is_there = connection.exec_driver_sql("SELECT 1 FROM sqlite_master WHERE name = ?", (NAME,)).first()
    return connection.scalar(select(_progress.c.up_to)) if is_there else None


def _expression(connection: Connection, words: Sequence[str]) -> str | None:
    """Returns an FTS5 query. It is empty if nothing can match, and None if too much would."""
    if trigrams := {word[at : at + _TRIGRAM] for word in words for at in range(len(word) - _TRIGRAM + 1)}:
        return " AND ".join(map(_quoted, sorted(trigrams)))
    start = max(words, key=len)  # such as "5g"
    if len(start) == 1 and start.isascii():
        return None
    starting = select(_terms.c.term).where(_terms.c.term.between(start, start + "\U0010ffff" * 2))
    found = connection.scalars(starting.limit(_MOST_ALTERNATIVES)).all()
    return " OR ".join(map(_quoted, found)) if len(found) < _MOST_ALTERNATIVES else None


def _quoted(trigram: str) -> str:
    return '"' + trigram.replace('"', '""') + '"'
