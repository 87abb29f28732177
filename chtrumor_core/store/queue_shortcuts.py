"""A filter that few posts pass is answered from its own index, instead of by walking a large stream."""

from collections.abc import Iterator

from sqlalchemy import Connection, Select, and_, select

from chtrumor_core.store import text_index
from chtrumor_core.store.claim_tables import claim_posts
from chtrumor_core.store.queue_query import NOBODY, QueueQuery, claim_filter, folded, mentions, search_terms
from chtrumor_core.store.source_tables import sources
from chtrumor_core.store.sources import is_source_in
from chtrumor_core.store.statements import ids_in_bulk
from chtrumor_core.store.tables import posts, threads
from chtrumor_core.triage import Status

# With more than this many in a million, a walk from the top soon fills its pages.
FEW = 10_000


def few_candidates(connection: Connection, query: QueueQuery) -> list[str] | None:
    """Ids that include every source that passes. None if no one filter leaves few."""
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
