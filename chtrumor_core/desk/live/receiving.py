"""Stores what a live service sent."""

from dataclasses import replace

from chtrumor_core.desk.posts.saving import save_posts
from chtrumor_core.live.batches import Batch
from chtrumor_core.records.identity import Identities
from chtrumor_core.records.posts import MASTODON
from chtrumor_core.store import Connection
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts.known import StoredPosts


def save_batch(connection: Connection, batch: Batch, stream_id: int) -> tuple[list[str], int]:
    """Returns the ids under which the posts are stored, and how many are new to the stream."""
    identities, known = Identities(), StoredPosts.within(connection)
    posts = [
        replace(post, namespace=MASTODON + batch.server) if batch.server else post for post in batch.posts
    ]
    if not all(post.namespace for post in posts):  # a replay's posts have theirs
        posts = list(identities.in_namespaces(posts, known))
    posts = identities.with_unique_ids(posts, known)
    origins.restore(connection, posts)
    return [post.id for post in posts], save_posts(connection, posts, stream_id).added if posts else 0
