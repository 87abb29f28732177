"""What an editor should look at, the rulings that settle it, and each item's history."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.annotation.annotating import checked_answer, new_remark, require_post
from chtrumor_core.desk.annotation.items import Item, load_items, open_flags
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.records.labels import Annotation, Labels, Origin, PickedBy, Remark, RemarkKind
from chtrumor_core.records.posts import Post, Question
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations, remarks
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.posts.streams import Stream, latest_position


class Docket(StrEnum):
    DISPUTED = "disputed"  # annotators differ
    FLAGGED = "flagged"
    CORRECTED = "corrected"  # annotators agree with each other, but not with the file
    RULED = "ruled"


@dataclass(frozen=True, slots=True)
class History:
    post: Post
    events: Sequence[Annotation | Remark]  # on every question, oldest first


latest_answers = reads(annotations.latest_by_people)


def dockets(store: Store, stream: Stream, question: Question) -> dict[Docket, list[str]]:
    """Returns the post ids in each docket. Ties come first, because they have no label until a ruling."""
    with store.reading() as connection:
        said = annotations.on_question(connection, stream.id, question)
        flags = open_flags(remarks.history(connection, stream.id, question), said)
    labels = dict(Labels(said).on(question))
    disputed = (post_id for post_id, label in labels.items() if label.disputed)
    return {
        Docket.DISPUTED: sorted(disputed, key=lambda post_id: not labels[post_id].tied),
        Docket.FLAGGED: list(flags),
        Docket.CORRECTED: [
            post_id
            for post_id, label in labels.items()
            if label.from_file not in (None, label.answer) and not (label.ruling or label.disputed)
        ],
        Docket.RULED: [post_id for post_id, label in labels.items() if label.ruling],
    }


def latest_change(store: Store) -> tuple[int, int, int]:
    """Returns a value that changes whenever the dockets may have changed."""
    with store.reading() as connection:
        return (
            annotations.latest_number(connection),
            remarks.latest_number(connection),
            latest_position(connection),
        )


def open_item(store: Store, stream: Stream, post_id: str, question: Question) -> Item:
    with store.reading() as connection:
        require_post(connection, post_id)
        return load_items(connection, [post_id], question, stream.id)[0]


@needs(Right.RULE)
def rule(
    store: Store, post_id: str, question: Question, value: str | None, by: str, reason: str = ""
) -> None:
    """Overrides every label on the item, in every stream. A `value` of None takes the ruling back."""
    ruling = Annotation(
        post_id=post_id,
        question=question,
        value=checked_answer(question, value),
        annotator=tidy_name(by, "editor"),
        origin=Origin.RULING,
        created_at=datetime.now(UTC),
        picked_by=PickedBy.RULING,
    )
    comment = new_remark(post_id, question, RemarkKind.COMMENT, by, reason) if reason.strip() else None
    with store.writing() as connection:
        require_post(connection, post_id)
        annotations.append(connection, [ruling])
        if comment:
            remarks.append_once(connection, comment, None)


def history_of(store: Store, stream: Stream, post_id: str) -> History | None:
    with store.reading() as connection:
        post = posts_by_id(connection, [post_id]).get(post_id)
        events: list[Annotation | Remark] = [
            *annotations.on_posts(connection, [post_id], stream.id),
            *remarks.on_posts(connection, [post_id]),
        ]
    return History(post, sorted(events, key=lambda event: event.created_at)) if post else None
