"""Answers a selective filter from that filter's own index, instead of scanning a large stream."""

from collections.abc import Iterator

from sqlalchemy import Connection, Select, and_, select

from chtrumor_core.records.triage import Status
from chtrumor_core.store.claims.claim_tables import claim_posts
from chtrumor_core.store.engine.statements import ids_in_bulk
from chtrumor_core.store.posts import text_index
from chtrumor_core.store.queue.query import NOBODY, QueueQuery, claim_filter, folded, mentions, search_terms
from chtrumor_core.store.queue.sources import is_source_in
from chtrumor_core.store.queue.tables import sources
from chtrumor_core.store.tables import posts, threads

# If more posts than this pass in a million, scanning from the top fills a page quickly.
FEW = 10_000


def few_candidates(connection: Connection, query: QueueQuery) -> list[str] | None:
    """Returns ids that include every source post that passes, or None if no single filter is selective."""
    for passing in _by_each_filter(query):
        if len(found := ids_in_bulk(connection, passing.limit(FEW))) < FEW:
            return found
    if terms := search_terms(query):
        says_them = and_(*(mentions(posts, term) for term in terms))
        found = text_index.threads_saying(connection, list(map(folded, terms)), says_them, FEW)
        if len(found) < FEW:
            return [*found, *connection.scalars(select(posts.c.thread_id).where(posts.c.id.in_(terms)))]
    return None


def _by_each_filter(query: QueueQuery) -> Iterator[Select[str]]:
    if Status.NEW not in query.statuses or query.owner not in (None, NOBODY) or query.already_checked:
        yield select(claim_posts.c.post_id).where(claim_filter(query, claim_posts.c.claim_id))
    if query.among is not None and len(query.among) < FEW:
        yield select(posts.c.id).where(posts.c.number.in_(query.among))
    in_stream = select(sources.c.post_id).where(sources.c.stream_id == query.stream_id)
    if query.language:
        yield in_stream.where(sources.c.language == query.language)
    if query.since or query.before:
        yield in_stream.where(*query.dates(sources.c.created_at))
    if query.has_replies:
        yield select(threads.c.id).where(is_source_in(query.stream_id, threads.c.id))
