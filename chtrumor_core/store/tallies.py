"""Running counts for each stream. Whatever changes its sources, or their scores, keeps them true."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, func, select

from chtrumor_core.store.source_tables import sources, tallies
from chtrumor_core.store.statements import add_to, in_chunks, unindexed
from chtrumor_core.store.tables import scores


class Kind(StrEnum):
    POSTS = "posts"
    SOURCES = "sources"  # by language, or "" for none
    SCORED = "scored"  # sources, by model


Key = tuple[int, Kind, str]


def by_name(connection: Connection, stream_id: int, kind: Kind) -> Counter[str]:
    query = select(tallies.c.name, tallies.c.total).order_by(tallies.c.name)
    query = query.where(tallies.c.stream_id == stream_id, tallies.c.kind == kind, tallies.c.total != 0)
    return Counter({row.name: row.total for row in connection.execute(query)})


def every(connection: Connection) -> Counter[Key]:
    rows = connection.execute(select(tallies))
    return Counter({(row.stream_id, Kind(row.kind), row.name): row.total for row in rows})


def add(connection: Connection, changes: Mapping[Key, int]) -> None:
    rows = [
        {"stream_id": stream_id, "kind": kind, "name": name, "total": change}
        for (stream_id, kind, name), change in changes.items()
        if change
    ]
    add_to(connection, tallies.c.total, rows)


def count(connection: Connection, condition: ColumnElement[bool]) -> Counter[Key]:
    """What the sources that meet the condition add to the tallies."""
    stream_id, found = unindexed(sources.c.stream_id), Counter[Key]()
    for kind, name, rows in (
        (Kind.SOURCES, sources.c.language, sources),
        (Kind.SCORED, scores.c.model_id, sources.join(scores, scores.c.post_id == sources.c.post_id)),
    ):
        query = select(stream_id, name, func.count()).select_from(rows).where(condition)
        for stream, named, total in connection.execute(query.group_by(stream_id, name)):
            found[stream, kind, named or ""] += total
    return found


@contextmanager
def kept_true(connection: Connection, post_ids: Iterable[str]) -> Iterator[None]:
    """Around a change to these posts' scores, or to their rows in `sources`. It can't be nested."""
    chunks = [sources.c.post_id.in_(ids) for ids in in_chunks(post_ids)]
    changes = Counter[Key]()
    for chunk in chunks:
        changes.subtract(count(connection, chunk))
    yield
    for chunk in chunks:
        changes.update(count(connection, chunk))
    add(connection, changes)
