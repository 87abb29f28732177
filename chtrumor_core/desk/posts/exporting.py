"""Writes posts and annotations out."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, fields
from enum import StrEnum
from typing import BinaryIO

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.records.labels import Annotation, Remark
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Store
from chtrumor_core.store.annotation import annotations, remarks
from chtrumor_core.store.posts.posts import posts_after, texts_by_id
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.predictions import predictions
from chtrumor_core.writers import POST_COLUMNS, post_to_record, post_to_row, write_json_lines, write_table
from chtrumor_core.writers.records import as_cell
from chtrumor_core.writers.shared_tasks import write_checkthat, write_rumoureval_key

_POSTS_PER_READ = 2000


class ExportFormat(StrEnum):
    CSV = "csv"
    JSONL = "jsonl"
    XLSX = "xlsx"


class GoldFormat(StrEnum):
    CHECKTHAT = "checkthat"
    RUMOUREVAL = "rumoureval"


@needs(Right.EXPORT)
def export_posts(store: Store, stream: Stream | None, format: ExportFormat, out: BinaryIO) -> None:
    """Writes each post with its current labels, and with its score from the ranker in use."""
    model_id = id_in_use(ModelKind.RANKER)
    scored = _scored_posts(store, stream.id if stream else None, model_id)
    if format is ExportFormat.JSONL:
        records = (
            post_to_record(post) | {"score": score, "model_id": None if score is None else model_id}
            for post, score in scored
        )
        write_json_lines(records, out)
        return
    rows = (
        post_to_row(post) | ({} if score is None else {"score": f"{score:.6f}", "model_id": model_id})
        for post, score in scored
    )
    write_table(rows, (*POST_COLUMNS, "score", "model_id"), format, out)


@needs(Right.EXPORT)
def export_annotations(store: Store, stream: Stream | None, format: ExportFormat, out: BinaryIO) -> None:
    """Writes every annotation, including files' labels, oldest first."""
    with store.reading() as connection:
        history = annotations.history(connection, stream.id if stream else None)
    _write_history(history, Annotation, format, out)


@needs(Right.EXPORT)
def export_remarks(store: Store, stream: Stream | None, format: ExportFormat, out: BinaryIO) -> None:
    """Writes every comment, flag and skip, oldest first."""
    with store.reading() as connection:
        history = remarks.history(connection, stream.id if stream else None)
        texts = texts_by_id(connection, {one.post_id for one in history})
    _write_history([(one, texts[one.post_id]) for one in history], Remark, format, out)


@needs(Right.EXPORT)
def export_gold(store: Store, stream: Stream | None, format: GoldFormat, out: BinaryIO) -> int:
    """Writes the current labels as a shared task's gold file. Returns how many posts had one."""
    posts = (post for post, _ in _scored_posts(store, stream.id if stream else None, ""))
    if format is GoldFormat.CHECKTHAT:
        return write_checkthat(posts, out, stream.name if stream else "all streams")
    return write_rumoureval_key(posts, out)


def _write_history(
    history: Sequence[tuple[Annotation | Remark, str]],
    kind: type[Annotation | Remark],
    format: ExportFormat,
    out: BinaryIO,
) -> None:
    records = (
        asdict(one) | {"created_at": one.created_at.isoformat(), "text": text} for one, text in history
    )
    if format is ExportFormat.JSONL:
        write_json_lines(records, out)
        return
    rows = ({name: as_cell(value) for name, value in record.items()} for record in records)
    write_table(rows, (*(field.name for field in fields(kind)), "text"), format, out)


def _scored_posts(store: Store, stream_id: int | None, model_id: str) -> Iterator[tuple[Post, float | None]]:
    cursor = 0
    while True:
        with store.reading() as connection:
            posts, cursor = posts_after(connection, stream_id, cursor, _POSTS_PER_READ)
            ids = [post.id for post in posts]
            labels = annotations.labels_of(connection, ids, stream_id)
            scores = {one.post.id: one.score for one in predictions.scores_of(connection, model_id, ids)}
        if not posts:
            return
        yield from ((labels.applied(post), scores.get(post.id)) for post in posts)
