"""Which claim each post is in."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, exists, func, insert, select, update

from chtrumor_core.records.posts import DELETED_TEXT, Post
from chtrumor_core.store.claims import vectors
from chtrumor_core.store.claims.claim_tables import claim_posts, claims, story_vectors
from chtrumor_core.store.engine.statements import in_chunks, rows_among, upsert
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.stories import coming_back, membership
from chtrumor_core.store.tables import posts

_IS_BLANKED = posts.c.text == DELETED_TEXT


@dataclass(frozen=True, slots=True)
class Placement:
    post_id: str
    claim_id: int
    pinned: bool
    wording: str


def placements(connection: Connection, post_ids: Iterable[str]) -> dict[str, Placement]:
    rows = rows_among(connection, select(claim_posts), claim_posts.c.post_id, post_ids)
    return {row.post_id: Placement(*row) for row in rows}


def place(connection: Connection, placed: Sequence[Placement]) -> None:
    upsert(connection, claim_posts, [asdict(one) for one in placed])


def add_claim(connection: Connection, post_id: str) -> int:
    added = insert(claims).returning(claims.c.id)
    return connection.execute(added, {"post_id": post_id, "created_at": datetime.now(UTC)}).scalar_one()


def resolve(connection: Connection, claim_id: int) -> int | None:
    """Returns the id of the claim that now holds this claim's posts, or None if there is no such claim."""
    if not 0 < claim_id < 2**31:
        return None
    current = select(func.coalesce(claims.c.merged_into, claims.c.id))
    return connection.scalar(current.where(claims.c.id == claim_id))


def first_post_id(connection: Connection, claim_id: int) -> str | None:
    return connection.scalar(select(claims.c.post_id).where(claims.c.id == claim_id))


def first_post(connection: Connection, claim_id: int) -> Post | None:
    """Returns the post that stands for the claim, or None if all its posts have been deleted."""
    return next(iter(posts_of(connection, claim_id, limit=1)), None)


def posts_of(connection: Connection, claim_id: int, limit: int | None = None, offset: int = 0) -> list[Post]:
    """Returns the post that stands for the claim, and then the others from the oldest."""
    query = (
        select(*POST_COLUMNS)
        .join_from(claim_posts, posts)
        .where(claim_posts.c.claim_id == claim_id)
        .order_by(posts.c.id != first_post_id(connection, claim_id), posts.c.created_at.nulls_last())
        .order_by(posts.c.number)
    )
    return [post_from(row) for row in connection.execute(query.limit(limit).offset(offset))]


def sizes(connection: Connection, claim_ids: Sequence[int]) -> dict[int, int]:
    counts = select(claim_posts.c.claim_id, func.count().label("size")).group_by(claim_posts.c.claim_id)
    return {
        row.claim_id: row.size for row in rows_among(connection, counts, claim_posts.c.claim_id, claim_ids)
    }


def pin(connection: Connection, post_id: str) -> None:
    connection.execute(update(claim_posts).where(claim_posts.c.post_id == post_id).values(pinned=True))


def post_worded(connection: Connection, wording: str) -> Placement | None:
    """Finds a post with this wording. It prefers one that no person has moved."""
    same = select(claim_posts).where(claim_posts.c.wording == wording).limit(1)
    row = connection.execute(same.where(~claim_posts.c.pinned)).first()
    row = row or connection.execute(same.order_by(claim_posts.c.claim_id)).first()
    return Placement(*row) if row else None


def copies(connection: Connection, wordings: Iterable[str]) -> dict[str, Placement]:
    """Returns a post for each of these wordings that some post has."""
    known = select(claim_posts.c.wording).where(claim_posts.c.wording.in_(list(wordings))).distinct()
    return {key: copy for key in connection.scalars(known).all() if (copy := post_worded(connection, key))}


def merge(connection: Connection, from_claim: int, to_claim: int, *, pinned: bool) -> None:
    """Moves one claim's posts to another. Later repeats of either claim then join the merged one."""
    if (left := membership.detach(connection, [from_claim])[1]) is not None:
        membership.assign(connection, {from_claim: left})  # Undoing the merge returns it to that story.
    coming_back.unsettle(connection, from_claim)
    moved = update(claim_posts).where(claim_posts.c.claim_id == from_claim)
    connection.execute(moved.values(claim_id=to_claim, pinned=pinned))
    gone = update(claims).where((claims.c.id == from_claim) | (claims.c.merged_into == from_claim))
    connection.execute(gone.values(merged_into=to_claim))
    replace_lost_first_posts(connection, [to_claim])


def replace_lost_first_posts(connection: Connection, claim_ids: Sequence[int] | None = None) -> None:
    """Gives each claim whose first post has left or been blanked a new one: its earliest stored post."""
    members = claim_posts.c.claim_id == claims.c.id
    lost = select(claims.c.id).where(exists().where(members))
    if claim_ids is None:
        lost = lost.where(claims.c.post_id.is_(None))
    else:
        first = (posts.c.id == claims.c.post_id) & (claim_posts.c.post_id == posts.c.id)
        stays = exists().where(members, first, ~_IS_BLANKED)
        lost = lost.where(claims.c.id.in_(claim_ids), ~stays)
    for claim_id in connection.scalars(lost).all():
        others = select(posts.c.id).join_from(claim_posts, posts).where(claim_posts.c.claim_id == claim_id)
        successor = connection.execute(others.order_by(_IS_BLANKED, posts.c.number).limit(1)).scalar_one()
        connection.execute(update(claims).where(claims.c.id == claim_id).values(post_id=successor))
        vectors.promote(connection, successor)


def forget_texts(connection: Connection, post_ids: Sequence[str]) -> None:
    """Deletes the vectors and wording keys of blanked posts. The posts stay in their claims."""
    vectors.forget(connection, post_ids)
    vectors.forget(connection, post_ids, story_vectors)
    for ids in in_chunks(post_ids):
        connection.execute(update(claim_posts).where(claim_posts.c.post_id.in_(ids)).values(wording=""))
        replace_lost_first_posts(connection, [one.claim_id for one in placements(connection, ids).values()])
