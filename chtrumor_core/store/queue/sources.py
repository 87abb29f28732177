"""Keeps `sources` in step with memberships and threads.

It also lists the replies that the desk has shortlisted, so a card stays when its post's parent arrives.
"""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, exists, func, insert, select, update

from chtrumor_core.records.triage import SHORTLIST, Status
from chtrumor_core.store.claims.claim_tables import claim_posts
from chtrumor_core.store.claims.triage_tables import triage_states
from chtrumor_core.store.engine.statements import in_chunks, unindexed
from chtrumor_core.store.queue import tallies
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import memberships, posts

IS_SHORTLISTED = exists().where(
    claim_posts.c.post_id == posts.c.id,
    triage_states.c.claim_id == claim_posts.c.claim_id,
    unindexed(triage_states.c.status).in_((*SHORTLIST, Status.DONE)),
)


def is_source_in(stream_id: int, post_id: ColumnElement[str]) -> ColumnElement[bool]:
    """Returns a condition that the stream lists the post. It suits a query that starts from a few posts."""
    listed = sources.alias()
    return exists().where(listed.c.post_id == post_id, listed.c.stream_id == stream_id)


def source_count(connection: Connection, stream_id: int) -> int:
    return tallies.by_name(connection, stream_id, tallies.Kind.SOURCES).total()


def add_since(connection: Connection, position: int) -> None:
    """Adds the rows for the posts that joined a stream after this position."""
    is_listed = exists().where(
        sources.c.post_id == posts.c.thread_id, sources.c.stream_id == memberships.c.stream_id
    )
    _insert(connection, memberships.c.position > position, ~is_listed)
    tallies.add(connection, tallies.count(connection, sources.c.position > position))


def refresh(connection: Connection, post_ids: Iterable[str]) -> None:
    """Rewrites the rows of posts that have changed, or whose threads have gained or lost posts."""
    chunks = list(in_chunks(post_ids))
    with tallies.kept_true(connection, (post_id for ids in chunks for post_id in ids)):
        for ids in chunks:  # Delete all first, because a position may pass from one source post to another.
            connection.execute(delete(sources).where(sources.c.post_id.in_(ids)))
        for ids in chunks:
            _insert(connection, posts.c.thread_id.in_(ids))
            connection.execute(insert(sources).from_select(list(sources.c), _shortlisted_replies(ids)))


def list_shortlisted_replies(connection: Connection, claim_id: int) -> None:
    """Lists a claim's replies after its status changes. Its post may have become a reply while on screen."""
    members = select(posts.c.id).join_from(claim_posts, posts).where(claim_posts.c.claim_id == claim_id)
    if replies := connection.scalars(members.where(posts.c.thread_id != posts.c.id)).all():
        refresh(connection, replies)
        connection.execute(update(posts).where(posts.c.id.in_(replies)).values(unscored=True))


def _shortlisted_replies(post_ids: Iterable[str]) -> Select[*tuple[Any, ...]]:
    """Selects the replies' rows. Positions are negated, because the thread's row may have the same one."""
    row = -memberships.c.position, memberships.c.stream_id, *posts.c["id", "created_at", "language"]
    members = select(*row).join_from(posts, memberships)
    return members.where(posts.c.id.in_(post_ids), posts.c.thread_id != posts.c.id, IS_SHORTLISTED)


def _insert(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    """Inserts the rows for the members that meet the conditions, which are on `memberships` and `posts`."""
    groups = unindexed(memberships.c.stream_id).label("stream_id"), unindexed(posts.c.thread_id).label("id")
    members = select(func.min(memberships.c.position).label("position"), *groups)
    found = members.join_from(memberships, posts).where(*conditions).group_by(*groups).subquery()
    source = posts.alias()
    rows = select(found, source.c.created_at, source.c.language).join(source, source.c.id == found.c.id)
    connection.execute(insert(sources).from_select(list(sources.c), rows))
