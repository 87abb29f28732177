"""Deleting a stream. People's work is never deleted, and neither are the posts that it needs."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, and_, delete, exists, func, select, update

from chtrumor_core.records.labels import Origin
from chtrumor_core.store.cases.tables import case_posts
from chtrumor_core.store.claims.claim_tables import claim_posts, claims
from chtrumor_core.store.claims.claims import replace_lost_first_posts
from chtrumor_core.store.claims.triage import IS_TRIAGED
from chtrumor_core.store.engine.statements import in_chunks, unindexed
from chtrumor_core.store.factchecks.archives import mirror_own_checks
from chtrumor_core.store.pictures import pictures
from chtrumor_core.store.posts.streams import IN_ANY_STREAM, has_joined, is_member, thread_ids
from chtrumor_core.store.posts.threads import rebuild
from chtrumor_core.store.queue import tallies
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.stories.tables import pins
from chtrumor_core.store.tables import annotations, memberships, posts, remarks, streams

_BY_A_PERSON = and_(annotations.c.post_id == posts.c.id, annotations.c.origin != Origin.FILE)
_SPLIT_OR_MERGED = exists().where(claim_posts.c.post_id == posts.c.id, claim_posts.c.pinned)
_REMARKED_ON = exists().where(remarks.c.post_id == posts.c.id)
_IN_A_CASE = exists().where(case_posts.c.id == posts.c.id)
_PINNED = exists().where(pins.c.post_id == posts.c.id)
_NO_STREAM = 0


@dataclass(frozen=True, slots=True)
class DeletionEffects:
    posts: int  # deleted: they are in no other stream, and nobody's work needs them
    annotations: int  # people's, on any of the stream's posts; all are kept
    gold_labels: int  # deleted
    triaged_claims: int = 0  # left in no stream; each keeps its first post
    cases: int = 0  # case studies that keep posts found in no other stream


def effects(connection: Connection, stream_id: int) -> DeletionEffects:
    def count(*conditions: ColumnElement[bool]) -> int:
        return connection.execute(select(func.count()).where(*conditions)).scalar_one()

    answered = select(annotations.c.post_id, annotations.c.question).distinct()
    gold = answered.where(annotations.c.stream_id == stream_id).subquery()
    cases = select(func.count(case_posts.c.case_id.distinct())).join_from(case_posts, posts)
    return DeletionEffects(
        posts=count(_only_in(stream_id)) - count(_only_in(stream_id), _is_kept(stream_id)),
        annotations=count(is_member(stream_id), _BY_A_PERSON),
        gold_labels=connection.execute(select(func.count()).select_from(gold)).scalar_one(),
        triaged_claims=count(_only_in(stream_id), _is_last_of_a_triaged_claim(stream_id)),
        cases=connection.execute(cases.where(_only_in(stream_id))).scalar_one(),
    )


def delete_some(connection: Connection, stream_id: int, most_threads: int) -> bool:
    """Takes whole threads out of the stream, and deletes the stream with its last. Returns whether it did."""
    some = thread_ids(stream_id).limit(most_threads)
    source_ids = connection.scalars(some).all()
    is_last = len(source_ids) < most_threads
    members = select(posts.c.id, posts.c.thread_id, _is_elsewhere(stream_id).label("stays"))
    members = members.where(has_joined(stream_id), posts.c.thread_id.in_(source_ids))
    leaving = connection.execute(members).all()
    for ids in in_chunks(row.id for row in leaving):
        for table in (annotations, memberships):
            connection.execute(delete(table).where(table.c.post_id.in_(ids), table.c.stream_id == stream_id))
    tallies.add(connection, {(stream_id, tallies.Kind.POSTS, ""): -len(leaving)})
    with tallies.kept_true(connection, source_ids):
        listed = sources.c.post_id.in_(source_ids), unindexed(sources.c.stream_id) == stream_id
        connection.execute(delete(sources).where(*listed))
    if is_last:
        connection.execute(delete(streams).where(streams.c.id == stream_id))
    orphans = [row for row in leaving if not row.stays]
    for ids in in_chunks(row.id for row in orphans):
        with tallies.kept_true(connection, ids):  # one may be the source of another stream's reply
            _delete_posts(connection, posts.c.id.in_(ids), ~_is_kept(stream_id))
        connection.execute(
            update(posts).where(posts.c.id.in_(ids)).values(thread_id=posts.c.id, unscored=False)
        )
    replace_lost_first_posts(connection)
    rebuild(connection, {row.thread_id for row in orphans})
    mirror_own_checks(connection)
    return is_last


def labelled_threads(connection: Connection, stream_id: int) -> list[str]:
    """Returns the ids of the stream's posts in the threads that people have labelled."""
    labelled = select(posts.c.thread_id).where(_BY_A_PERSON).correlate(None)
    members = select(posts.c.id).where(has_joined(stream_id), posts.c.thread_id.in_(labelled))
    return list(connection.scalars(members.order_by(posts.c.number)))


def drop_unneeded(connection: Connection, post_ids: Iterable[str]) -> None:
    """Deletes those of the posts that are in no stream and that nobody's work needs any more."""
    unneeded = ~IN_ANY_STREAM, ~_is_kept(_NO_STREAM)
    if sum(_delete_posts(connection, posts.c.id.in_(ids), *unneeded) for ids in in_chunks(post_ids)):
        replace_lost_first_posts(connection)
        mirror_own_checks(connection)


def _delete_posts(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    """Deletes posts, and their pictures unless other posts show them. Returns how many posts it deleted."""
    shown = connection.scalars(delete(posts).where(*conditions).returning(posts.c.picture)).all()
    pictures.drop_unused(connection, set(filter(None, shown)))
    return len(shown)


def _is_kept(stream_id: int) -> ColumnElement[bool]:
    is_annotated = exists().where(_BY_A_PERSON) | _REMARKED_ON
    return is_annotated | _IN_A_CASE | _PINNED | _SPLIT_OR_MERGED | _is_last_of_a_triaged_claim(stream_id)


def _is_last_of_a_triaged_claim(stream_id: int) -> ColumnElement[bool]:
    """Returns a condition for the one post that a triaged claim keeps, so that it still has a text."""
    goes_on = exists().where(
        claim_posts.c.claim_id == claims.c.id,
        memberships.c.post_id == claim_posts.c.post_id,
        memberships.c.stream_id != stream_id,
    )
    return exists().where(
        claims.c.post_id == posts.c.id, claims.c.merged_into.is_(None), IS_TRIAGED, ~goes_on
    )


def _is_elsewhere(stream_id: int) -> ColumnElement[bool]:
    return exists().where(memberships.c.post_id == posts.c.id, memberships.c.stream_id != stream_id)


def _only_in(stream_id: int) -> ColumnElement[bool]:
    return and_(is_member(stream_id), ~_is_elsewhere(stream_id))
