"""Saved case studies."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, and_, delete, func, insert, select, update

from chtrumor_core.records.cases import Case, Findings, Reader, Snapshot
from chtrumor_core.records.posts import DELETED_TEXT, Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.records.triage import Verdict
from chtrumor_core.store.cases.tables import case_posts, cases
from chtrumor_core.store.engine.statements import in_chunks

_POST_COLUMNS = [column for column in case_posts.c if not column.primary_key]
_BLANKED_FIELDS = ("text", "quoted_text", "author", "url", "has_media", "cut_off")


@dataclass(frozen=True, slots=True)
class ListedCase:
    id: int
    title: str
    note: str
    by: str
    taken_at: datetime
    has_study: bool
    source_text: str
    replies: int


def add(connection: Connection, title: str, note: str, by: str, snapshot: Snapshot) -> int:
    row = {"title": title, "note": note, "by": by, **_cells(snapshot)}
    case_id = connection.execute(insert(cases).values(row).returning(cases.c.id)).scalar_one()
    _add_posts(connection, case_id, snapshot.thread)
    return case_id


def reword(connection: Connection, case_id: int, title: str, note: str) -> bool:
    """Changes the title and note. Returns False if there is no such case."""
    changed = connection.execute(update(cases).where(cases.c.id == case_id).values(title=title, note=note))
    return bool(changed.rowcount)


def retake(connection: Connection, case_id: int, snapshot: Snapshot) -> None:
    connection.execute(update(cases).where(cases.c.id == case_id).values(_cells(snapshot)))
    connection.execute(delete(case_posts).where(case_posts.c.case_id == case_id))
    _add_posts(connection, case_id, snapshot.thread)


def remove(connection: Connection, case_id: int) -> list[str]:
    """Deletes the case, and returns the ids of its posts."""
    post_ids = list(connection.scalars(select(case_posts.c.id).where(case_posts.c.case_id == case_id)))
    connection.execute(delete(cases).where(cases.c.id == case_id))
    return post_ids


def add_study(connection: Connection, model_id: str, thread: Thread, study: ThreadStudy) -> None:
    """Adds the study to the cases that were saved with this version of the thread before it was ready."""
    waiting = update(cases).where(
        cases.c.thread_id == thread.id,
        cases.c.fingerprint == thread.fingerprint(),
        cases.c.model_id == model_id,
        cases.c.study.is_(None),
    )
    connection.execute(waiting.values(study=asdict(study)))


def blank(connection: Connection, gone: Sequence[Post]) -> None:
    empty = Post(id="", text=DELETED_TEXT)
    blanked = update(case_posts).values({name: getattr(empty, name) for name in _BLANKED_FIELDS})
    for ids in in_chunks(post.id for post in gone):
        connection.execute(blanked.where(case_posts.c.id.in_(ids)))
    for texts in in_chunks(post.text for post in gone):
        quoting = update(case_posts).where(case_posts.c.quoted_text.in_(texts))
        connection.execute(quoting.values(quoted_text=DELETED_TEXT))


def restore(connection: Connection, restored: Sequence[Post]) -> None:
    for post in restored:
        cells = {name: getattr(post, name) for name in _BLANKED_FIELDS}
        connection.execute(update(case_posts).where(case_posts.c.id == post.id).values(cells))


def numbered(connection: Connection, case_id: int) -> Case | None:
    row = connection.execute(select(cases).where(cases.c.id == case_id)).first()
    if row is None:
        return None
    kept = select(*_POST_COLUMNS).where(case_posts.c.case_id == case_id).order_by(case_posts.c.position)
    snapshot = Snapshot(
        thread=Thread(tuple(Post(**post) for post in connection.execute(kept).mappings())),
        fingerprint=row.fingerprint,
        reading=ThreadReading.from_record(row.reading),
        study=ThreadStudy.from_record(row.study) if row.study else None,
        reader=Reader(**row.reader),
        findings=_findings_from(row.findings),
        taken_at=row.taken_at,
    )
    return Case(id=row.id, title=row.title, note=row.note, by=row.by, snapshot=snapshot)


def listed(connection: Connection, thread_id: str | None = None) -> list[ListedCase]:
    """Returns the cases, newest first."""
    source = case_posts.alias()
    replies = select(func.count() - 1).where(case_posts.c.case_id == cases.c.id).scalar_subquery()
    query = (
        select(*cases.c["id", "title", "note", "by", "taken_at"], cases.c.study.is_not(None))
        .add_columns(source.c.text, replies)
        .join_from(cases, source, and_(source.c.case_id == cases.c.id, source.c.position == 0))
        .order_by(cases.c.taken_at.desc(), cases.c.id.desc())
    )
    if thread_id is not None:
        query = query.where(cases.c.thread_id == thread_id)
    return [ListedCase(*row) for row in connection.execute(query)]


def _cells(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "taken_at": snapshot.taken_at,
        "thread_id": snapshot.thread.id,
        "fingerprint": snapshot.fingerprint,
        "model_id": snapshot.reader.id,
        "reader": asdict(snapshot.reader),
        "findings": asdict(snapshot.findings),
        "reading": asdict(snapshot.reading),
        "study": asdict(snapshot.study) if snapshot.study else None,
    }


def _add_posts(connection: Connection, case_id: int, thread: Thread) -> None:
    rows = [
        {"case_id": case_id, "position": position}
        | {one.name: getattr(post, one.name) for one in _POST_COLUMNS}
        for position, post in enumerate(thread.posts)
    ]
    connection.execute(insert(case_posts), rows)


def _findings_from(record: dict[str, Any]) -> Findings:
    return Findings(
        claim=record["claim"],
        claim_verdict=record["claim_verdict"] and Verdict(record["claim_verdict"]),
        desk_verdict=record["desk_verdict"] and Veracity(record["desk_verdict"]),
        file_verdict=record["file_verdict"] and Veracity(record["file_verdict"]),
        stances={post_id: Stance(stance) for post_id, stance in record["stances"].items()},
    )
