"""Source posts' sentence embeddings."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, Select, Table, delete, select

from chtrumor_core.records.posts import Post
from chtrumor_core.store.claims.claim_tables import claim_posts, post_vectors
from chtrumor_core.store.engine.statements import in_chunks, insert_new, rows_among
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.tables import posts

STORED_AS = np.dtype("<f2")


@dataclass(frozen=True, slots=True)
class PostVector:
    post_id: str
    embedder: str
    leads: bool
    vector: np.ndarray


@dataclass(frozen=True, slots=True)
class Lead:
    """A post that stands for its claim, or that stood for one since merged into it."""

    post: Post
    claim_id: int


def vectors_of(connection: Connection, post_ids: Iterable[str]) -> dict[str, PostVector]:
    rows = rows_among(connection, select(post_vectors), post_vectors.c.post_id, post_ids)
    return {
        row.post_id: PostVector(row.post_id, row.embedder, row.leads, unpacked(row.vector)) for row in rows
    }


def save(connection: Connection, new: Sequence[PostVector]) -> None:
    """Stores the vectors. Each gets a new number, so that indexes in memory read it."""
    forget(connection, [one.post_id for one in new])
    rows = [
        {"post_id": one.post_id, "embedder": one.embedder, "leads": one.leads, "vector": packed(one.vector)}
        for one in new
    ]
    insert_new(connection, post_vectors, rows)


def forget(connection: Connection, post_ids: Iterable[str], table: Table = post_vectors) -> None:
    for ids in in_chunks(post_ids):
        connection.execute(delete(table).where(table.c.post_id.in_(ids)))


def promote(connection: Connection, post_id: str) -> None:
    """Makes the post a lead, so that new posts are compared with it."""
    if (old := vectors_of(connection, [post_id]).get(post_id)) and not old.leads:
        save(connection, [PostVector(post_id, old.embedder, True, old.vector)])


def leads_after(
    connection: Connection, embedder: str, number: int, limit: int
) -> tuple[np.ndarray, np.ndarray]:
    """Returns the numbers of the leads' vectors after `number`, and those vectors in one flat array."""
    query = select(post_vectors.c.number, post_vectors.c.vector).where(
        post_vectors.c.leads, post_vectors.c.number > number, post_vectors.c.embedder == embedder
    )
    return _end_to_end(connection, query.limit(limit))


def numbered(connection: Connection, numbers: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Returns those of the numbers that still have a vector, and those vectors in one flat array."""
    query = select(post_vectors.c.number, post_vectors.c.vector)
    return _end_to_end(connection, query.where(post_vectors.c.number.in_(numbers)))


def _end_to_end(connection: Connection, query: Select[int, bytes]) -> tuple[np.ndarray, np.ndarray]:
    rows = connection.execute(query.order_by(post_vectors.c.number)).all()
    numbers = np.array([number for number, _ in rows], dtype=np.int64)
    return numbers, unpacked(b"".join(vector for _, vector in rows))


def leads_numbered(connection: Connection, numbers: Iterable[int]) -> dict[int, Lead]:
    """Returns the leads with these vector numbers, except deleted ones."""
    query = (
        select(*POST_COLUMNS, post_vectors.c.number, claim_posts.c.claim_id)
        .join_from(post_vectors, posts)
        .join(claim_posts)
        .where(post_vectors.c.number.in_(list(numbers)))
    )
    return {row.number: Lead(post_from(row), row.claim_id) for row in connection.execute(query)}


def packed(vector: np.ndarray) -> bytes:
    return vector.astype(STORED_AS).tobytes()


def unpacked(stored: bytes) -> np.ndarray:
    return np.frombuffer(stored, STORED_AS).astype(np.float32)
