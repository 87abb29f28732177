"""Reads stories, with their decisions and their wordings."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from chtrumor_core.records.posts import Post
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import ClaimState
from chtrumor_core.store.claims import triage
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.engine.statements import in_bulk, in_chunks, rows_among
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from
from chtrumor_core.store.stories import coming_back, membership
from chtrumor_core.store.tables import posts, scores, threads


@dataclass(frozen=True, slots=True)
class Appearance:
    post: Post
    claim_id: int
    language: str | None  # as stated, or else as detected for its claim
    score: float | None
    replies: int


def stories_of(connection: Connection, claim_ids: Iterable[int]) -> dict[int, Story]:
    """Returns the story of each claim."""
    holders = membership.story_ids(connection, claim_ids)
    members = membership.claims_in(connection, set(holders.values()))
    names = membership.names(connection, set(holders.values()))
    grown = {members[claim_id] for claim_id in coming_back.grown(connection, members)}
    states: dict[int, dict[int, ClaimState]] = defaultdict(dict)
    for claim_id, state in triage.states(connection, members).items():
        states[members[claim_id]][claim_id] = state
    firsts = rows_among(connection, select(*claims.c["id", "post_id"]), claims.c.id, members)
    emptied = frozenset(row.id for row in firsts if row.post_id is None)
    found = {
        key: Story(key, names.get(key), some, key in grown, emptied.intersection(some))
        for key, some in states.items()
    }
    return {claim_id: found[story_id] for claim_id, story_id in holders.items() if story_id in found}


def appearances(connection: Connection, claim_ids: Collection[int], model_id: str) -> list[Appearance]:
    """Returns the claims' posts from every stream, oldest first. Undated ones come last."""
    scored = (scores.c.post_id == posts.c.id) & (scores.c.model_id == model_id)
    language = func.coalesce(posts.c.language, claims.c.language).label("told")
    query = select(
        *POST_COLUMNS, claim_posts.c.claim_id, language, scores.c.score, posts.c.number, threads.c.replies
    ).select_from(
        claim_posts.join(posts)
        .join(claims, claims.c.id == claim_posts.c.claim_id)
        .outerjoin(scores, scored)
        .outerjoin(threads, threads.c.id == posts.c.id)
    )
    rows = rows_among(connection, query, claim_posts.c.claim_id, claim_ids)
    rows.sort(key=lambda row: (row.created_at is None, row.created_at, row.number))
    return [Appearance(post_from(row), row.claim_id, row.told, row.score, row.replies or 0) for row in rows]


def best_post(connection: Connection, claim_ids: Collection[int], model_id: str) -> Post | None:
    """The claims' post with the highest score, or the first if none has a score."""
    scored = (scores.c.post_id == posts.c.id) & (scores.c.model_id == model_id)
    rank = -func.coalesce(scores.c.score, -1)
    query = select(*POST_COLUMNS, rank.label("rank"), posts.c.number).order_by(rank, posts.c.number).limit(1)
    query = query.select_from(claim_posts.join(posts).outerjoin(scores, scored))
    found = (query.where(claim_posts.c.claim_id.in_(ids)) for ids in in_chunks(claim_ids))
    rows = [row for chunk in found for row in connection.execute(chunk)]
    return post_from(min(rows, key=lambda row: (row.rank, row.number))) if rows else None


def sizes(connection: Connection, story_ids: Iterable[int]) -> dict[int, int]:
    """Counts each story's posts in all streams. A story that the worker has yet to place is left out."""
    counts = (
        select(claims.c.story_id, func.count()).join_from(claims, claim_posts).group_by(claims.c.story_id)
    )
    found = (counts.where(claims.c.story_id.in_(ids)) for ids in in_chunks(story_ids))
    return {story_id: size for query in found for story_id, size in in_bulk(connection, query)}
