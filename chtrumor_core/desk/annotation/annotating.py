"""People's labels, comments, flags and skips. Each is on disk when its function returns.

An `action` is the caller's id for one key press. The same action twice is recorded once.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.errors import InputError
from chtrumor_core.readers.repair import storable
from chtrumor_core.records.labels import (
    ANSWERS,
    OTHER_ANSWERS,
    Annotation,
    Labels,
    Origin,
    PickedBy,
    Remark,
    RemarkKind,
)
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations, remarks
from chtrumor_core.store.posts.posts import texts_by_id
from chtrumor_core.store.posts.streams import Stream

MAX_COMMENT_LENGTH = 2000


@needs(Right.LABEL)
def annotate(
    store: Store,
    post_id: str,
    question: Question,
    value: str | None,
    annotator: str,
    suggestion: str | None = None,
    model_id: str | None = None,
    *,
    picked_by: PickedBy | None = None,
    blind: bool = False,
    action: str | None = None,
) -> None:
    """Stores an answer. A `value` of None takes back the annotator's earlier answer."""
    annotation = Annotation(
        post_id=post_id,
        question=question,
        value=checked_answer(question, value),
        annotator=tidy_name(annotator, "annotator"),
        origin=Origin.PERSON,
        created_at=datetime.now(UTC),
        suggestion=suggestion,
        model_id=model_id,
        picked_by=picked_by,
        blind=blind,
    )
    with store.writing() as connection:
        require_post(connection, post_id)
        annotations.append_once(connection, annotation, action)


@needs(Right.LABEL)
def remark(
    store: Store,
    post_id: str,
    question: Question,
    kind: RemarkKind,
    by: str,
    text: str = "",
    *,
    action: str | None = None,
) -> None:
    new = new_remark(post_id, question, kind, by, text)
    with store.writing() as connection:
        require_post(connection, post_id)
        remarks.append_once(connection, new, action)


@needs(Right.LABEL)
def undo(store: Store, undone: str, by: str, *, action: str) -> None:
    """Takes back a skip or an answer. Undoing an answer restores the one that it replaced."""
    by, now = tidy_name(by, "annotator"), datetime.now(UTC)
    with store.writing() as connection:
        if annotations.made_by_action(connection, action):
            return
        skip = remarks.made_by_action(connection, undone)
        answer = annotations.made_by_action(connection, undone)
        if skip and skip.kind is RemarkKind.SKIP and skip.annotator == by:
            remarks.append_once(connection, replace(skip, kind=RemarkKind.UNSKIP, created_at=now), action)
        elif answer and answer.annotator == by:
            annotations.append_once(connection, replace(_before(connection, answer), created_at=now), action)
        else:
            raise InputError("There is no such answer of yours to undo. Answer the post again instead.")


def _before(connection: Connection, answer: Annotation) -> Annotation:
    *earlier, latest = (
        one
        for one in annotations.on_posts(connection, [answer.post_id], None)
        if (one.question, one.annotator, one.origin) == (answer.question, answer.annotator, answer.origin)
    )
    if latest != answer:
        raise InputError("You have changed that answer since, so it was not undone. Answer the post again.")
    return earlier[-1] if earlier else replace(answer, value=None)


def current_labels(store: Store, post_ids: Iterable[str], stream: Stream | None) -> Labels:
    with store.reading() as connection:
        return annotations.labels_of(connection, post_ids, stream.id if stream else None)


def checked_answer(question: Question, value: str | None) -> str | None:
    allowed = (*ANSWERS[question], *OTHER_ANSWERS)
    if value is not None and value not in allowed:
        raise InputError(f"{value!r} doesn't answer {question}. Choose one of {', '.join(allowed)}.")
    return value


def new_remark(post_id: str, question: Question, kind: RemarkKind, by: str, text: str) -> Remark:
    text = storable(text).strip()
    if kind is RemarkKind.COMMENT and not 0 < len(text) <= MAX_COMMENT_LENGTH:
        raise InputError(f"Write a comment of 1 to {MAX_COMMENT_LENGTH:,} characters.")
    return Remark(
        post_id=post_id,
        question=question,
        kind=kind,
        comment=text or None,
        annotator=tidy_name(by, "annotator"),
        created_at=datetime.now(UTC),
    )


def require_post(connection: Connection, post_id: str) -> None:
    if not texts_by_id(connection, [post_id]):
        raise InputError(f"The post {post_id} is not in the workspace. Import it, then label it.")
