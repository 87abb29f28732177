"""A post with all that someone needs to answer one question about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from chtrumor_core.records.labels import Annotation, Label, Labels, Origin, Remark, RemarkKind
from chtrumor_core.records.posts import Post, Question, Thread
from chtrumor_core.store import Connection
from chtrumor_core.store.annotation import annotations, remarks
from chtrumor_core.store.posts import threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.posts.threads import source_ids


@dataclass(frozen=True, slots=True)
class Item:
    post: Post
    question: Question
    thread: Thread
    label: Label
    comments: Sequence[Remark]
    flagged_by: Sequence[str]

    @property
    def parent(self) -> Post | None:
        return next((post for post in self.thread.posts if post.id == self.post.parent_id), None)


def load_items(
    connection: Connection, post_ids: Sequence[str], question: Question, stream_id: int
) -> list[Item]:
    sources = source_ids(connection, post_ids)
    thread_of = {
        post.id: thread for thread in threads.threads_of(connection, sources) for post in thread.posts
    }
    said = [one for one in annotations.on_posts(connection, post_ids, stream_id) if one.question is question]
    remarked = [one for one in remarks.on_posts(connection, post_ids) if one.question is question]
    labels, flags = Labels(said), open_flags(remarked, said)
    comments = defaultdict(list)
    for one in remarked:
        if one.kind is RemarkKind.COMMENT:
            comments[one.post_id].append(one)
    posts = posts_by_id(connection, post_ids)
    return [
        Item(
            posts[post_id],
            question,
            thread_of[post_id],
            labels.of(post_id, question),
            comments[post_id],
            flags.get(post_id, ()),
        )
        for post_id in post_ids
    ]


def open_flags(remarked: Iterable[Remark], said: Iterable[Annotation]) -> dict[str, list[str]]:
    """Returns who has an open flag on each post. A flag is open until it is lifted or an editor rules."""
    rulings = {one.post_id: one for one in said if one.origin is Origin.RULING}
    latest = {
        (one.post_id, one.annotator): one
        for one in remarked
        if one.kind in (RemarkKind.FLAG, RemarkKind.UNFLAG)
    }
    flags: dict[str, list[str]] = {}
    for flag in latest.values():
        ruling = rulings.get(flag.post_id)
        is_settled = ruling and ruling.value and ruling.created_at >= flag.created_at
        if flag.kind is RemarkKind.FLAG and not is_settled:
            flags.setdefault(flag.post_id, []).append(flag.annotator)
    return flags
