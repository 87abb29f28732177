"""Replies as the tree's script takes them."""

import heapq
from typing import Any

from chtrumor_core.metrics.wording import weight
from chtrumor_core.records.conversations import Branch, reply_tree
from chtrumor_core.records.labels import Label, Labels
from chtrumor_core.records.posts import Post, Question, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import label_chips
from chtrumor_core.ui.shared.markup import chip, quiet
from chtrumor_core.ui.shared.posts import post_body, post_facts
from chtrumor_core.ui.thread.context import stance_chip
from chtrumor_core.ui.thread.heatmap import TOP
from chtrumor_core.ui.thread.plots import full_tint

_DEEPEST_INDENT = 6


def tree_rows(thread: Thread, reading: ThreadReading | None, labels: Labels) -> list[dict[str, Any]]:
    """In reading order. `facts`, `body`, `chip` and a label's `chips` are HTML."""
    posts = {post.id: post for post in thread.posts}
    readings = {read.id: read for read in reading.posts} if reading else {}
    heaviest = heapq.nlargest(TOP, readings, key=lambda post_id: readings[post_id].attention)
    full = full_tint(reading) if reading else 1
    numbers = {post.id: number for number, post in enumerate(thread.posts)}  # as the charts have them
    rows = []
    for branch in reply_tree(thread):
        post = branch.post
        row: dict[str, Any] = {
            "id": post.id,
            "parent": branch.parent_id,
            "indent": min(branch.depth, _DEEPEST_INDENT) - 1,
            "number": numbers[post.id],
            "facts": "".join([*post_facts(post, with_reach=False), *_place(branch, posts)]),
            "body": post_body(post, dim_handles=True),
            "label": standing(post, labels.of(post.id, Question.STANCE)),
        }
        read = readings.get(post.id)
        if read and read.cant_judge:
            row["chip"] = chip("can't judge", hint="The model doesn't know this language, or the source's")
        elif read:
            row |= {
                "read": read.likeliest_stance,
                "chip": stance_chip(read),
                "weight": weight(read.attention),
                "tint": round(read.attention / full, 2),
                "heavy": post.id in heaviest,
            }
        elif reading:
            row["chip"] = chip("not read", hint="It came after the model's limit")
        rows.append(row)
    return rows


def standing(post: Post, label: Label) -> dict[str, Any]:
    """Where a reply's stance label stands."""
    if label == Label():
        return {}
    return {
        "value": label.value,
        "mine": label.given_by(annotator()),
        "byPeople": label.by_people,
        "chips": "".join(label_chips(post, label)),
    }


def _place(branch: Branch, posts: dict[str, Post]) -> list[str]:
    """What the indentation can't say."""
    if branch.parent_missing and branch.post.parent_id in posts:
        return [chip("parent unclear", hint="In the file, these replies answer each other in a circle")]
    if branch.parent_missing:
        return [chip("parent missing", hint="The post that it answers is not here")]
    if branch.depth <= _DEEPEST_INDENT:
        return []
    parent = posts[branch.parent_id]
    answers = f", answers @{parent.author}" if parent.author else ""
    return [quiet(f"↳ {branch.depth} deep{answers}", f"It answers: {parent.text[:280]}")]
