"""What is known about where stored posts came from, and what follows when they are gone from there."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from sqlalchemy import Connection, func, select, update

from chtrumor_core.posts import DELETED_TEXT, Post
from chtrumor_core.store import cases
from chtrumor_core.store.archives import mirror_own_checks
from chtrumor_core.store.claims import forget_texts
from chtrumor_core.store.live_tables import blanked_texts, fetched_threads, post_servers
from chtrumor_core.store.look_ups import forget_blanked
from chtrumor_core.store.posts import POST_COLUMNS, post_from
from chtrumor_core.store.probes import forget_copies
from chtrumor_core.store.statements import in_chunks, insert_new, upsert
from chtrumor_core.store.streams import is_member, thread_ids
from chtrumor_core.store.tables import posts, scores
from chtrumor_core.store.threads import relink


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


def record_server(connection: Connection, post_ids: Iterable[str], server: str) -> None:
    insert_new(connection, post_servers, [{"post_id": post_id, "server": server} for post_id in post_ids])


def servers_of(connection: Connection, post_ids: Iterable[str]) -> dict[str, str]:
    chunks = (select(post_servers).where(post_servers.c.post_id.in_(ids)) for ids in in_chunks(post_ids))
    return {post_id: server for query in chunks for post_id, server in connection.execute(query)}


def posts_with_servers(connection: Connection, stream_id: int | None) -> Iterable[tuple[Post, str | None]]:
    """Those of a stream's threads, or of the workspace, that have not been blanked."""
    query = select(*POST_COLUMNS, post_servers.c.server).outerjoin_from(posts, post_servers)
    if stream_id is not None:
        query = query.where(is_member(stream_id) | posts.c.thread_id.in_(thread_ids(stream_id)))
    rows = connection.execute(query.where(posts.c.text != DELETED_TEXT).order_by(posts.c.number))
    return ((post_from(row), row.server) for row in rows)


def blank(connection: Connection, gone: Sequence[Post]) -> None:
    """Keeps each post's place in its thread, its score and its labels. Its link names the author."""
    personal = dict.fromkeys(("raw_text", "quoted_text", "author", "url", "followers"))
    blanked = update(posts).values(text=DELETED_TEXT, links=[], has_media=False, cut_off=False, **personal)
    for ids in in_chunks(post.id for post in gone):
        connection.execute(blanked.where(posts.c.id.in_(ids)))
        connection.execute(update(scores).where(scores.c.post_id.in_(ids)).values(phrases=[]))
    for texts in in_chunks(post.text for post in gone):
        connection.execute(
            update(posts).where(posts.c.quoted_text.in_(texts)).values(quoted_text=DELETED_TEXT)
        )
    insert_new(connection, blanked_texts, [{"digest": _digest(post.text)} for post in gone])
    cases.blank(connection, gone)
    forget_texts(connection, [post.id for post in gone])
    forget_copies(connection)
    # Not left to the worker, which isn't running when a command rechecks.
    forget_blanked(connection)
    mirror_own_checks(connection)
    relink(connection, gone)


def without_blanked_quotations(connection: Connection, arriving: Sequence[Post]) -> Sequence[Post]:
    texts = {_digest(post.quoted_text): post.quoted_text for post in arriving if post.quoted_text}
    known = (select(blanked_texts).where(blanked_texts.c.digest.in_(some)) for some in in_chunks(texts))
    gone = {texts[digest] for query in known for digest in connection.scalars(query)}
    return [
        replace(post, quoted_text=DELETED_TEXT) if post.quoted_text in gone else post for post in arriving
    ]


def blanked_count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(blanked_texts)) or 0


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
