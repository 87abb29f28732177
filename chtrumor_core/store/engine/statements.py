"""Small pieces of SQL that several queries share."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

from sqlalchemy import Column, ColumnElement, Connection, Row, Select, Table, func, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import ReturnTypeFromArgs

# Well under every engine's limit on a statement's parameters.
_IDS_PER_STATEMENT = 5000

Key = TypeVar("Key", str, int)


def in_chunks(ids: Iterable[Key]) -> Iterator[list[Key]]:
    listed = list(ids)
    return (listed[at : at + _IDS_PER_STATEMENT] for at in range(0, len(listed), _IDS_PER_STATEMENT))


def rows_among(
    connection: Connection, query: Select[*tuple[Any, ...]], column: ColumnElement[Any], values: Iterable[Key]
) -> list[Row[*tuple[Any, ...]]]:
    """Returns the query's rows whose `column` has one of the values, however many values there are."""
    return [row for some in in_chunks(values) for row in connection.execute(query.where(column.in_(some)))]


def in_bulk(connection: Connection, rows: Select[*tuple[Any, ...]]) -> Sequence[Sequence[Any]]:
    """Fetches many rows of numbers and texts as one value, and returns them in order.

    SQLite's driver releases the GIL after every row, so 10,000 rows would take many seconds beside a busy
    thread. Times come back as texts that sort in the same order, and floats have 15 digits.
    """
    if connection.engine.name != "sqlite":
        return connection.execute(rows).all()
    packed = select(func.json_group_array(func.json_array(*rows.subquery().c)))
    return list(json.loads(connection.execute(packed).scalar_one()))


def ids_in_bulk(connection: Connection, ids: Select[str]) -> list[str]:
    return [one for (one,) in in_bulk(connection, ids)]


def insert_new(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts the rows that are not there yet, and leaves the others as they are."""
    if rows:
        connection.execute(_insert(connection, table).on_conflict_do_nothing(), rows)


def insert_columns(connection: Connection, table: Table, columns: Mapping[str, Sequence[Any]]) -> None:
    """Inserts like `insert_new`, but skips SQLAlchemy's slow work on each row.

    The values must be hashable.
    """
    names = [name for name in table.columns.keys() if name in columns]  # noqa: SIM118
    if connection.engine.name != "sqlite":
        rows = zip(*(columns[name] for name in names), strict=True)
        insert_new(connection, table, [dict(zip(names, row, strict=True)) for row in rows])
    elif columns[names[0]]:
        statement = _insert(connection, table).on_conflict_do_nothing().compile(connection, column_keys=names)
        stored = (_as_stored(connection, table.c[name], columns[name]) for name in names)
        connection.exec_driver_sql(str(statement), list(zip(*stored, strict=True)))


def _as_stored(connection: Connection, column: Column[Any], values: Sequence[Any]) -> Iterable[Any]:
    convert = column.type.dialect_impl(connection.dialect).bind_processor(connection.dialect)
    return map(cache(convert), values) if convert else values


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts the rows, or updates those whose primary key exists."""
    if rows:
        insert = _insert(connection, table)
        changes = {name: insert.excluded[name] for name in rows[0] if name not in table.primary_key.columns}
        connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)


def add_to(connection: Connection, total: Column[int], rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts the rows. Where a primary key exists, the value is added to that row's `total`."""
    if rows:
        insert, key = _insert(connection, total.table), total.table.primary_key
        changes = {total.name: total + insert.excluded[total.name]}
        connection.execute(insert.on_conflict_do_update(index_elements=key, set_=changes), rows)


class _Unindexed(ReturnTypeFromArgs[Any]):
    inherit_cache = True


@compiles(_Unindexed)
def _write_unindexed(element: _Unindexed, compiler: SQLCompiler, **options: Any) -> str:
    return "+" * (compiler.dialect.name == "sqlite") + compiler.process(element.clauses, **options)


def unindexed(column: ColumnElement[Any]) -> ColumnElement[Any]:
    """Keeps SQLite from starting a query at this column's index.

    Its planner assumes that a stream has about ten posts, and would scan the whole stream.
    """
    return _Unindexed(column)


class _LowerAscii(ReturnTypeFromArgs[Any]):
    inherit_cache = True


@compiles(_LowerAscii)
def _write_lower_ascii(element: _LowerAscii, compiler: SQLCompiler, **options: Any) -> str:
    return "lower" * (compiler.dialect.name != "sqlite") + f"({compiler.process(element.clauses, **options)})"


def lowered_for_like(column: ColumnElement[str], word: str) -> ColumnElement[str]:
    """Lowers a column for LIKE.

    For an ASCII word SQLite needs no lowering, which saves a Python call a row.
    """
    return _LowerAscii(column) if word.isascii() else func.lower(column)


def _insert(connection: Connection, table: Table) -> Any:
    return sqlite.insert(table) if connection.engine.name == "sqlite" else postgresql.insert(table)
