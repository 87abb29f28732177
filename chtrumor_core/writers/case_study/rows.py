"""A case's posts, each with what is known about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from chtrumor_core.records.cases import Snapshot
from chtrumor_core.records.conversations import reply_tree
from chtrumor_core.records.posts import Post, Stance
from chtrumor_core.records.predictions import PostReading
from chtrumor_core.records.studies import Outcome

TOP_REPLIES = 5
_DEEPEST = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class Row:
    post: Post
    number: int  # in time order; the source is 0
    parent: int | None  # its number; None for the source, and where the parent is missing
    depth: int
    read: PostReading | None  # None past the model's limit, and where it can't judge
    weight: float  # its attention, as a share of the thread's highest
    label: Stance | None
    without: Outcome | None  # the verdict with it left out, where that was measured


def conversation(snapshot: Snapshot) -> list[Row]:
    """In reading order."""
    thread = snapshot.thread
    numbers = {post.id: number for number, post in enumerate(thread.posts)}
    readings = {post.id: post for post in snapshot.reading.posts if not post.cant_judge}
    highest = max(post.attention for post in snapshot.reading.posts) or 1

    def row(post: Post, parent: int | None, depth: int) -> Row:
        read = readings.get(post.id)
        return Row(
            post=post,
            number=numbers[post.id],
            parent=parent,
            depth=min(depth, _DEEPEST),
            read=read,
            weight=read.attention / highest if read else 0,
            label=snapshot.findings.stances.get(post.id),
            without=snapshot.study.without.get(post.id) if snapshot.study else None,
        )

    replies = (
        row(branch.post, None if branch.parent_missing else numbers[branch.parent_id], branch.depth)
        for branch in reply_tree(thread)
    )
    return [row(thread.source, None, 0), *replies]


def most_attended(rows: Sequence[Row]) -> list[Row]:
    """Returns the source of a `conversation`, and then the most attended replies in order."""
    source, *replies = rows
    read = sorted((row for row in replies if row.read), key=lambda row: (-row.weight, row.number))
    return [source, *read[:TOP_REPLIES]]
