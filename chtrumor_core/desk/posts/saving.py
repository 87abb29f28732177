"""Adds a batch of posts to a stream, and merges those that the workspace already has."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from chtrumor_core.records.copies import completed, corrections
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection
from chtrumor_core.store.live import origins
from chtrumor_core.store.posts import streams
from chtrumor_core.store.posts.derived import update_derived
from chtrumor_core.store.posts.posts import add_posts, posts_by_id, replace_post


@dataclass(frozen=True, slots=True)
class Saved:
    posts: list[Post]  # each once
    added: int  # those that joined the stream in their own right
    relinked: int  # the posts of all the threads that were rebuilt
    corrected: Counter[str]  # by field


def save_posts(
    connection: Connection, posts: Iterable[Post], stream_id: int, *, correct: bool = False
) -> Saved:
    """Stores posts that already have their unique ids.

    A further copy of a stored post fills in its missing fields. With `correct`, it also overwrites the fields
    that differ, if it comes from the post's own file or goes to a stream that already holds the post.
    """
    unique: dict[str, Post] = {}
    for post in posts:
        unique[post.id] = completed(unique[post.id], post) if post.id in unique else post
    batch = list(origins.without_blanked_quotations(connection, list(unique.values())))
    stored = posts_by_id(connection, unique)
    returning = streams.in_no_stream(connection, stored)
    arrived = [post for post in batch if post.id not in stored]
    add_posts(connection, arrived)
    joined = streams.add_members(connection, stream_id, list(unique))
    changed, corrected = set(returning), Counter[str]()
    for post in batch:
        if old := stored.get(post.id):
            is_own_file = post.namespace == old.namespace and not post.platform
            changes = corrections(old, post) if correct and (is_own_file or post.id not in joined) else {}
            corrected.update(changes.keys())
            if post.platform and not old.platform and "~" not in post.id:
                changes["namespace"] = post.namespace
            new = completed(old, post, with_labels=False)
            new = replace(new, **changes) if changes else new
            if changes or new != old:
                replace_post(connection, old, new)
                changed.add(post.id)
    added = sum(not post.context and (post.id in joined or stored[post.id].context) for post in batch)
    return Saved(batch, added, update_derived(connection, changed, arrived), corrected)
