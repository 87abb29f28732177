"""Running counts for each stream. Code that changes its source posts or their scores must update them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, func, select, true

from chtrumor_core.store.engine.statements import add_to, in_chunks, unindexed
from chtrumor_core.store.queue.tables import sources, tallies
from chtrumor_core.store.tables import scores


class Kind(StrEnum):
    POSTS = "posts"
    SOURCES = "sources"  # by language, or "" for none
    SCORED = "scored"  # sources, by model
    PROVISIONAL = "provisional"  # those of the scored sources whose score is provisional


Key = tuple[int, Kind, str]


def by_name(connection: Connection, stream_id: int, kind: Kind) -> Counter[str]:
    query = select(tallies.c.name, tallies.c.total).order_by(tallies.c.name)
    query = query.where(tallies.c.stream_id == stream_id, tallies.c.kind == kind, tallies.c.total != 0)
    return Counter({row.name: row.total for row in connection.execute(query)})


def add(connection: Connection, changes: Mapping[Key, int]) -> None:
    rows = [
        {"stream_id": stream_id, "kind": kind, "name": name, "total": change}
        for (stream_id, kind, name), change in changes.items()
        if change
    ]
    add_to(connection, tallies.c.total, rows)


def count(connection: Connection, condition: ColumnElement[bool]) -> Counter[Key]:
    """Returns what the source posts that meet the condition add to the tallies."""
    stream_id, found = unindexed(sources.c.stream_id), Counter[Key]()
    scored = sources.join(scores, scores.c.post_id == sources.c.post_id)
    for kind, name, rows, counted in (
        (Kind.SOURCES, sources.c.language, sources, true()),
        (Kind.SCORED, scores.c.model_id, scored, true()),
        (Kind.PROVISIONAL, scores.c.model_id, scored, unindexed(scores.c.provisional) == true()),
    ):
        query = select(stream_id, name, func.count()).select_from(rows).where(condition, counted)
        for stream, named, total in connection.execute(query.group_by(stream_id, name)):
            found[stream, kind, named or ""] += total
    return found


@contextmanager
def kept_true(connection: Connection, post_ids: Iterable[str]) -> Iterator[None]:
    """Updates the tallies for a block that changes these posts' scores or their rows in `sources`.

    It can't be nested.
    """
    chunks = [sources.c.post_id.in_(ids) for ids in in_chunks(post_ids)]
    changes = Counter[Key]()
    for chunk in chunks:
        changes.subtract(count(connection, chunk))
    yield
    for chunk in chunks:
        changes.update(count(connection, chunk))
    add(connection, changes)
