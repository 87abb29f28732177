"""The evidence that people have pinned. A story's pins are those of its claims."""

from collections.abc import Collection, Iterator
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, delete, select, update

from chtrumor_core.records.evidence import Exhibit, Kind, Pin
from chtrumor_core.store.claims.claim_tables import with_merged
from chtrumor_core.store.engine.statements import in_chunks, insert_new
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.stories.tables import pins


def pins_of(connection: Connection, claim_ids: Collection[int]) -> list[Pin]:
    """Returns the claims' pins, oldest first."""
    rows = [row for theirs in _of(claim_ids) for row in connection.execute(select(pins).where(theirs))]
    posts = posts_by_id(connection, (row.post_id for row in rows if row.post_id))
    found: dict[str, Pin] = {}
    for row in sorted(rows, key=lambda row: row.at):
        exhibit = Exhibit(Kind(row.kind), posts.get(row.post_id), row.text, row.url)
        found.setdefault(row.key, Pin(exhibit, row.key, row.by, row.at, row.shows_link, row.shows_handle))
    return list(found.values())


def add(connection: Connection, claim_id: int, exhibit: Exhibit, by: str) -> None:
    row = {
        "claim_id": claim_id,
        "key": exhibit.key,
        "kind": exhibit.kind,
        "text": exhibit.text,
        "url": exhibit.url,
    }
    row |= {"post_id": exhibit.post and exhibit.post.id, "by": by, "at": datetime.now(UTC)}
    insert_new(connection, pins, [row | {"shows_link": False, "shows_handle": False}])


def remove(connection: Connection, claim_ids: Collection[int], key: str) -> None:
    for theirs in _of(claim_ids):
        connection.execute(delete(pins).where(theirs, pins.c.key == key))


def disclose(connection: Connection, claim_ids: Collection[int], key: str, **shown: bool) -> None:
    for theirs in _of(claim_ids):
        connection.execute(update(pins).where(theirs, pins.c.key == key).values(shown))


def _of(claim_ids: Collection[int]) -> Iterator[ColumnElement[bool]]:
    return (pins.c.claim_id.in_(with_merged(ids)) for ids in in_chunks(claim_ids))
