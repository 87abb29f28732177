"""Records fetches, blanks the posts that a service no longer shows, and restores those that come back."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection, delete, func, select, update

from chtrumor_core.records.posts import DELETED_TEXT, FILE, Post
from chtrumor_core.store.cases import cases
from chtrumor_core.store.claims.claims import forget_texts
from chtrumor_core.store.engine.statements import in_chunks, insert_new, rows_among, upsert
from chtrumor_core.store.factchecks.archives import mirror_own_checks
from chtrumor_core.store.factchecks.look_ups import forget_blanked
from chtrumor_core.store.live.tables import blanked_texts, fetched_threads
from chtrumor_core.store.posts.derived import update_derived
from chtrumor_core.store.posts.posts import POST_COLUMNS, post_from, posts_by_id, replace_post
from chtrumor_core.store.posts.streams import is_member, thread_ids
from chtrumor_core.store.predictions.probes import forget_copies
from chtrumor_core.store.tables import posts, scores

_BLANKED_FIELDS = (
    *("text", "raw_text", "quoted_text", "author", "url", "followers", "links", "has_media", "cut_off"),
)


@dataclass(frozen=True, slots=True)
class Fetch:
    note: str | None  # why the thread may be incomplete
    fetched_at: datetime


def record_fetch(connection: Connection, post_id: str, note: str | None) -> None:
    upsert(connection, fetched_threads, [{"post_id": post_id, "note": note, "fetched_at": datetime.now(UTC)}])


def latest_fetch(connection: Connection, source_id: str) -> Fetch | None:
    query = select(fetched_threads.c.note, fetched_threads.c.fetched_at).join_from(fetched_threads, posts)
    latest = query.where(posts.c.thread_id == source_id).order_by(fetched_threads.c.fetched_at.desc())
    row = connection.execute(latest.limit(1)).first()
    return Fetch(*row) if row else None


def platform_posts(connection: Connection, stream_id: int | None) -> Iterable[Post]:
    """Returns the posts from a known platform, in a stream's threads or in the whole workspace."""
    query = select(*POST_COLUMNS).where(~posts.c.namespace.startswith(FILE))
    if stream_id is not None:
        query = query.where(is_member(stream_id) | posts.c.thread_id.in_(thread_ids(stream_id)))
    return map(post_from, connection.execute(query.order_by(posts.c.number)))


def blank(connection: Connection, gone: Sequence[Post]) -> None:
    """Removes the posts' texts, authors and links.

    Each keeps its place in its thread, its score and its labels.
    """
    empty = Post(id="", text=DELETED_TEXT)
    blanked = update(posts).values({name: getattr(empty, name) for name in _BLANKED_FIELDS})
    for ids in in_chunks(post.id for post in gone):
        connection.execute(blanked.where(posts.c.id.in_(ids)))
        connection.execute(
            update(scores)
            .where(scores.c.post_id.in_(ids))
            .values(phrases=[], sentence_start=None, sentence_end=None)
        )
    for texts in in_chunks(post.text for post in gone):
        connection.execute(
            update(posts).where(posts.c.quoted_text.in_(texts)).values(quoted_text=DELETED_TEXT)
        )
    insert_new(connection, blanked_texts, [{"digest": _digest(post.text)} for post in gone])
    cases.blank(connection, gone)
    forget_texts(connection, [post.id for post in gone])
    forget_copies(connection)
    # This can't wait for the worker, which may not be running when a command rechecks.
    forget_blanked(connection)
    mirror_own_checks(connection)
    update_derived(connection, [post.id for post in gone])


def restore(connection: Connection, fetched: Sequence[Post]) -> int:
    """Fills in the blanked posts among those that a service has just sent, and returns how many."""
    stored = posts_by_id(connection, (post.id for post in fetched))
    restored = []
    for post in without_blanked_quotations(connection, fetched):
        if (old := stored.pop(post.id, None)) and old.deleted and not post.deleted:
            restored.append(replace(old, **{name: getattr(post, name) for name in _BLANKED_FIELDS}))
            replace_post(connection, old, restored[-1])
            connection.execute(delete(blanked_texts).where(blanked_texts.c.digest == _digest(post.text)))
    if restored:
        cases.restore(connection, restored)
        update_derived(connection, [post.id for post in restored])
    return len(restored)


def without_blanked_quotations(connection: Connection, arriving: Sequence[Post]) -> Sequence[Post]:
    texts = {_digest(post.quoted_text): post.quoted_text for post in arriving if post.quoted_text}
    known = rows_among(connection, select(blanked_texts), blanked_texts.c.digest, texts)
    gone = {texts[row.digest] for row in known}
    return [
        replace(post, quoted_text=DELETED_TEXT) if post.quoted_text in gone else post for post in arriving
    ]


def blanked_count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(blanked_texts)) or 0


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
