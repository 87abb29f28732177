"""Finds threads among posts, from their parent and conversation ids."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Post, Thread, is_distinctive_id

_UNDATED = datetime.max.replace(tzinfo=UTC)


def find_threads(posts: Iterable[Post]) -> list[Thread]:
    """Every post in exactly one thread, in the order that threads first appear.

    Posts that name the same parent or conversation are one thread even when that post is missing.
    """
    unique = {post.id: post for post in posts}
    leader: dict[str, str] = {}

    def leader_of(post_id: str) -> str:
        while (above := leader.setdefault(post_id, post_id)) != post_id:
            leader[post_id] = leader[above]
            post_id = above
        return post_id

    for post in unique.values():
        for other in (post.parent_id, post.conversation_id):
            if other:
                leader[leader_of(post.id)] = leader_of(other)

    groups: dict[str, list[Post]] = defaultdict(list)
    for post in unique.values():
        groups[leader_of(post.id)].append(post)
    return [_as_thread(group) for group in groups.values()]


def _time_order(post: Post) -> tuple[datetime, int, str]:
    """Returns a sort key. Posts of the same second are ordered by a platform's ids, which rise with time."""
    serial = post.id if post.id.isdigit() and is_distinctive_id(post.id) else ""
    return post.created_at or _UNDATED, len(serial), serial


def _as_thread(posts: Sequence[Post]) -> Thread:
    in_time = sorted(posts, key=_time_order)
    present = {post.id for post in posts}
    named = {post.conversation_id for post in posts}

    def unlikeliness_as_source(post: Post) -> tuple[bool, bool, bool]:
        parent = None if post.parent_id == post.id else post.parent_id
        return parent in present, post.id not in named, parent is not None

    source = min(in_time, key=unlikeliness_as_source)
    return Thread((source, *(post for post in in_time if post is not source)))


def is_reply(post: Post) -> bool:
    """Returns whether the post answers another.

    That includes a thread's first post if the source is missing.
    """
    return any(other not in (None, post.id) for other in (post.parent_id, post.conversation_id))


@dataclass(frozen=True, slots=True)
class Branch:
    """A reply's place in the tree."""

    post: Post
    parent_id: str
    depth: int  # 1 for a reply to the source
    parent_missing: bool


def reply_tree(thread: Thread) -> Iterator[Branch]:
    """Replies in reading order. One with a missing parent, or in a cycle, hangs under the source."""
    children: dict[str, list[Post]] = defaultdict(list)
    for post in thread.replies:
        children[post.parent_id or thread.id].append(post)
    present = {post.id for post in thread.posts}
    orphans = [post for post in thread.replies if post.parent_id and post.parent_id not in present]

    placed = {thread.id}
    for top in (*children[thread.id], *orphans, *thread.replies):
        # A stack, because real chains are deeper than Python lets functions nest.
        stack = [Branch(top, thread.id, 1, top.parent_id not in (None, thread.id))]
        while stack:
            branch = stack.pop()
            if branch.post.id in placed:
                continue
            placed.add(branch.post.id)
            yield branch
            below = reversed(children[branch.post.id])
            stack.extend(Branch(child, branch.post.id, branch.depth + 1, False) for child in below)


def labelled_threads(posts: Iterable[Post]) -> list[Thread]:
    """Returns the threads with stance or veracity labels, and raises if there are none."""
    if labelled := [thread for thread in find_threads(posts) if thread.is_labelled]:
        return labelled
    raise InputError(
        "No post has a stance or veracity label, so there is nothing to evaluate against. "
        "Add the label files after the threads, or stance and veracity columns."
    )


def labelled_posts(posts: Iterable[Post]) -> list[Post]:
    """Returns the posts with a check-worthiness label, and raises if there are none."""
    if labelled := [post for post in posts if post.check_worthy is not None]:
        return labelled
    raise InputError(
        "No post has a check-worthiness label, so there is nothing to evaluate against. "
        "Add a check_worthy column of 1 and 0, or name yours with --column check_worthy=HEADER."
    )
