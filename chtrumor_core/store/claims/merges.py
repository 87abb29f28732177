"""Merges that a person made, each with what it moved."""

from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update

from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.claims.claims import replace_lost_first_posts, resolve
from chtrumor_core.store.claims.triage_tables import merges
from chtrumor_core.store.engine.statements import in_chunks, upsert
from chtrumor_core.store.stories import membership


@dataclass(frozen=True, slots=True)
class Merge:
    claim_id: int
    into_id: int
    action: str
    post_ids: list[str]
    followers: list[int]


def remember(connection: Connection, claim_id: int, into_id: int, action: str) -> None:
    """Records what a merge will move, so that it can be undone. Call it before the posts move."""
    post_ids = connection.scalars(select(claim_posts.c.post_id).where(claim_posts.c.claim_id == claim_id))
    followers = connection.scalars(select(claims.c.id).where(claims.c.merged_into == claim_id))
    moved = {"post_ids": list(post_ids), "followers": list(followers)}
    upsert(connection, merges, [{"claim_id": claim_id, "into_id": into_id, "action": action, **moved}])


def made_into(connection: Connection, claim_id: int) -> list[Merge]:
    query = select(merges).where(merges.c.into_id == claim_id).order_by(merges.c.claim_id)
    return [Merge(*row) for row in connection.execute(query)]


def reverse(connection: Connection, merge: Merge) -> None:
    """Moves the posts back, except those that someone has split off since."""
    still_there = update(claim_posts).where(claim_posts.c.claim_id == merge.into_id)
    for ids in in_chunks(merge.post_ids):
        connection.execute(still_there.where(claim_posts.c.post_id.in_(ids)).values(claim_id=merge.claim_id))
    connection.execute(update(claims).where(claims.c.id == merge.claim_id).values(merged_into=None))
    connection.execute(
        update(claims).where(claims.c.id.in_(merge.followers)).values(merged_into=merge.claim_id)
    )
    connection.execute(delete(merges).where(merges.c.claim_id == merge.claim_id))
    replace_lost_first_posts(connection, [merge.claim_id, merge.into_id])
    # The story that it left may have another id by now.
    left = resolve(connection, membership.story_ids(connection, [merge.claim_id])[merge.claim_id])
    fellow = left or merge.claim_id
    membership.assign(connection, {merge.claim_id: membership.story_ids(connection, [fellow])[fellow]})
