"""Pages' questions to the thread model, and the worker's answers. Any row can be worked out again."""

import hashlib
from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import cached_property
from typing import Any

from sqlalchemy import JSON, Column, Connection, ForeignKey, Index, Table, Text, delete, null, select, update

from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import Outcome, ThreadStudy
from chtrumor_core.store.engine.statements import insert_new
from chtrumor_core.store.posts.threads import thread_of
from chtrumor_core.store.tables import UtcTime, metadata
from chtrumor_core.store.work import JobState

MOST_ROWS = 300
_KEPT_OF_OTHER_THREADS = timedelta(hours=1)
_KEPT_OF_FAILURES = timedelta(minutes=1)

probes = Table(
    "probes",
    metadata,
    Column("key", Text, primary_key=True),
    Column("model_id", Text, nullable=False),
    Column("fingerprint", Text, nullable=False),
    # None for a thread that the workspace doesn't hold. Its posts are then in `request`, until the answer.
    Column("thread_id", ForeignKey("posts.id", ondelete="CASCADE"), index=True),
    Column("kind", Text, nullable=False),
    Column("state", Text, nullable=False),
    Column("asked_at", UtcTime, nullable=False),
    Column("error", Text),
    Column("request", JSON),
    Column("answer", JSON),  # ids and numbers, never a post's text
    Index(None, "state", "asked_at"),
)

Answer = ThreadReading | ThreadStudy | Outcome


class ProbeKind(StrEnum):
    READING = "reading"
    STUDY = "study"
    WITHOUT = "without"


_ANSWER_TYPES: dict[ProbeKind, type[Answer]] = {
    ProbeKind.READING: ThreadReading,
    ProbeKind.STUDY: ThreadStudy,
    ProbeKind.WITHOUT: Outcome,
}


@dataclass(frozen=True)
class Probe:
    kind: ProbeKind
    thread: Thread
    model_id: str
    left_out: frozenset[str] = frozenset()

    @cached_property
    def key(self) -> str:
        """A hash of the question. It changes with the model, and with any new or edited reply."""
        identity = self.kind.value, self.model_id, self.thread.fingerprint(), sorted(self.left_out)
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:32]


@dataclass(frozen=True, slots=True)
class Standing:
    """A question's answer or error. Both are None while it waits."""

    answer: Answer | None = None
    error: str | None = None


def standing(connection: Connection, probe: Probe) -> Standing | None:
    """Returns the question's state, or None if it was never asked or has expired."""
    row = connection.execute(select(probes.c.answer, probes.c.error).where(probes.c.key == probe.key)).first()
    if row is None:
        return None
    return Standing(_ANSWER_TYPES[probe.kind].from_record(row.answer) if row.answer else None, row.error)


def add(connection: Connection, probe: Probe) -> None:
    fingerprint = probe.thread.fingerprint()
    is_stored = _stored_thread(connection, probe.thread.id, fingerprint) is not None
    posts = None if is_stored else [_record_of(post) for post in probe.thread.posts]
    row = {
        "key": probe.key,
        "model_id": probe.model_id,
        "fingerprint": fingerprint,
        "thread_id": probe.thread.id if is_stored else None,
        "kind": probe.kind,
        "state": JobState.WAITING,
        "asked_at": datetime.now(UTC),
        "request": {"left_out": sorted(probe.left_out), "posts": posts},
    }
    insert_new(connection, probes, [row])
    tidy(connection)


def has_waiting(connection: Connection) -> bool:
    return (
        connection.scalar(select(probes.c.key).where(probes.c.state == JobState.WAITING).limit(1)) is not None
    )


def latest_waiting(
    connection: Connection, kinds: Collection[ProbeKind] = tuple(ProbeKind)
) -> tuple[str, Probe | None] | None:
    """Returns the key and the question that were asked last, because that asker is probably still waiting.

    The question is None if its thread has changed since.
    """
    waiting = select(probes).where(probes.c.state == JobState.WAITING, probes.c.kind.in_(kinds))
    row = connection.execute(waiting.order_by(probes.c.asked_at.desc()).limit(1)).first()
    if row is None:
        return None
    if row.thread_id is None:
        thread: Thread | None = Thread(tuple(map(_post_from, row.request["posts"])))
    else:
        thread = _stored_thread(connection, row.thread_id, row.fingerprint)
    if thread is None:
        return row.key, None
    return row.key, Probe(ProbeKind(row.kind), thread, row.model_id, frozenset(row.request["left_out"]))


def save_answer(connection: Connection, key: str, answer: Answer) -> None:
    _finish(connection, key, state=JobState.DONE, answer=asdict(answer))


def save_failure(connection: Connection, key: str, error: str) -> None:
    _finish(connection, key, state=JobState.FAILED, error=error, asked_at=datetime.now(UTC))


def forget(connection: Connection, key: str) -> None:
    connection.execute(delete(probes).where(probes.c.key == key))


def forget_copies(connection: Connection) -> None:
    """Deletes the questions that still hold posts' texts. A page that is waiting for one asks again."""
    connection.execute(delete(probes).where(probes.c.thread_id.is_(None), probes.c.state == JobState.WAITING))


def tidy(connection: Connection) -> None:
    now = datetime.now(UTC)
    latest = select(probes.c.key).order_by(probes.c.asked_at.desc()).limit(MOST_ROWS)
    connection.execute(
        delete(probes).where(
            (probes.c.thread_id.is_(None) & (probes.c.asked_at < now - _KEPT_OF_OTHER_THREADS))
            | ((probes.c.state == JobState.FAILED) & (probes.c.asked_at < now - _KEPT_OF_FAILURES))
            | probes.c.key.not_in(latest)
        )
    )


def _finish(connection: Connection, key: str, **values: Any) -> None:
    connection.execute(update(probes).where(probes.c.key == key).values(request=null(), **values))


def _stored_thread(connection: Connection, source_id: str, fingerprint: str) -> Thread | None:
    thread = thread_of(connection, source_id)
    return thread if thread and thread.fingerprint() == fingerprint else None


def _record_of(post: Post) -> list[str | None]:
    """Returns the fields that the model reads, which are those of `Thread.fingerprint`."""
    return [post.id, post.parent_id, post.author, post.text]


def _post_from(record: list[Any]) -> Post:
    post_id, parent_id, author, text = record
    return Post(id=post_id, parent_id=parent_id, author=author, text=text)
