"""The worker's queue of claims that have no story, and the vectors that it compares them with."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, bindparam, func, select, update

from chtrumor_core.records.posts import Post
from chtrumor_core.store.claims import vectors
from chtrumor_core.store.claims.claim_tables import claim_posts, claims, story_vectors
from chtrumor_core.store.claims.triage import IS_TRIAGED
from chtrumor_core.store.engine.statements import in_chunks, insert_new
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.stories.membership import STORY_ID
from chtrumor_core.store.tables import posts

_ANCHORS = story_vectors.join(posts).join(claim_posts).join(claims, claims.c.id == claim_posts.c.claim_id)


@dataclass(frozen=True, slots=True)
class Anchor:
    """A post that new claims are compared with."""

    post: Post
    language: str | None
    vector: np.ndarray
    crowding: float


def unplaced(connection: Connection, limit: int) -> dict[int, Post | None]:
    """Returns the claims without a story, each with its first post, or None if it is merged or empty."""
    query = (
        select(*POST_COLUMNS, claims.c.id.label("claim_id"), claims.c.merged_into)
        .outerjoin_from(claims, posts)
        .where(claims.c.story_id.is_(None), posts.c.ungrouped.is_not(True))
    )
    rows = connection.execute(query.order_by(claims.c.id).limit(limit))
    return {row.claim_id: post_from(row) if row.id and not row.merged_into else None for row in rows}


def waiting(connection: Connection) -> int:
    return connection.execute(select(func.count()).where(claims.c.story_id.is_(None))).scalar_one()


def vectors_after(
    connection: Connection, embedder: str, invented: bool, number: int, limit: int
) -> list[tuple[int, np.ndarray]]:
    query = select(*story_vectors.c["number", "vector"]).join_from(story_vectors, posts)
    query = query.where(
        story_vectors.c.number > number, story_vectors.c.embedder == embedder, posts.c.invented == invented
    )
    rows = connection.execute(query.order_by(story_vectors.c.number).limit(limit))
    return [(row.number, vectors.unpacked(row.vector)) for row in rows]


def stories_holding(connection: Connection, numbers: Iterable[int]) -> dict[int, int]:
    """Returns the story of each of these vectors, except deleted ones."""
    query = select(story_vectors.c.number, STORY_ID).select_from(_ANCHORS)
    rows = connection.execute(query.where(story_vectors.c.number.in_(list(numbers))))
    return {number: story_id for number, story_id in rows}  # noqa: C416


def anchors_of(connection: Connection, embedder: str, story_ids: Iterable[int]) -> dict[int, list[Anchor]]:
    """Returns each story's anchors, oldest first."""
    columns = claims.c.story_id, claims.c.language.label("told"), *story_vectors.c["vector", "crowding"]
    query = select(*POST_COLUMNS, *columns, story_vectors.c.embedder).select_from(_ANCHORS)
    found = defaultdict(list)
    for row in connection.execute(query.where(claims.c.story_id.in_(list(story_ids))).order_by(claims.c.id)):
        if row.embedder == embedder:
            found[row.story_id].append(
                Anchor(post_from(row), row.told, vectors.unpacked(row.vector), row.crowding)
            )
    return dict(found)


def decided(connection: Connection, story_ids: Iterable[int]) -> set[int]:
    """Returns those of the stories that a person has done anything to."""
    touched = select(STORY_ID).distinct().where(IS_TRIAGED)
    found = (touched.where(claims.c.story_id.in_(ids) | claims.c.id.in_(ids)) for ids in in_chunks(story_ids))
    return {story_id for query in found for story_id in connection.scalars(query)}


def save_anchors(connection: Connection, embedder: str, anchors: Sequence[Anchor]) -> None:
    vectors.forget(connection, [one.post.id for one in anchors], story_vectors)
    rows = [
        {
            "post_id": one.post.id,
            "embedder": embedder,
            "vector": vectors.packed(one.vector),
            "crowding": one.crowding,
        }
        for one in anchors
    ]
    insert_new(connection, story_vectors, rows)


def save_languages(connection: Connection, languages: Mapping[int, str | None]) -> None:
    if rows := [{"claim": claim_id, "code": code} for claim_id, code in languages.items()]:
        told = update(claims).where(claims.c.id == bindparam("claim")).values(language=bindparam("code"))
        connection.execute(told, rows)
