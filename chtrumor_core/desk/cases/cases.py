"""Saving a thread as a case study, which stays as it was until someone refreshes it."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import BinaryIO

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.predictions.studies import ask_for_study, stored_study
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.phrasing import counted
from chtrumor_core.readers.repair import storable
from chtrumor_core.records.cases import Case, Findings, Snapshot
from chtrumor_core.records.posts import Question, Stance, Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.triage import ClaimState
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.cases import cases
from chtrumor_core.store.claims import claims, triage
from chtrumor_core.store.posts import deletion, streams, threads
from chtrumor_core.store.posts.posts import posts_by_id
from chtrumor_core.store.predictions import predictions
from chtrumor_core.writers import case_study

MAX_TITLE_LENGTH = 150
MAX_NOTE_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class Changes:
    """How the workspace has moved on since a case was saved."""

    reasons: tuple[str, ...]  # none while the case is up to date
    thread: Thread | None  # as it stands; None if no stream holds it any more
    is_read: bool  # whether the model in use has read that thread
    same_reading: bool  # whether the posts and the model are still those of the case


all_cases = reads(cases.listed)


def find_case(store: Store, case_id: int) -> Case:
    with store.reading() as connection:
        return _found(connection, case_id)


@needs(Right.PRESENT)
def save_case(
    store: Store, thread: Thread, reading: ThreadReading, model: ModelFolder, title: str, note: str, by: str
) -> int:
    """Keeps the thread and the reading that were on screen, even if a reply has come in since."""
    (title, note), by = _checked(title, note), tidy_name(by, "person")
    with store.writing() as connection:
        stored = posts_by_id(connection, (post.id for post in thread.posts))
        if len(stored) < len(thread.posts):
            raise InputError("This thread has just been deleted, so it was not saved. Import it again.")
        case_id = cases.add(connection, title, note, by, _snapshot(connection, thread, reading, model))
        cases.blank(connection, [post for post in thread.posts if stored[post.id].deleted])
    complete_study(store, thread, model.id)
    return case_id


@needs(Right.LOOK)
def complete_study(store: Store, thread: Thread, model_id: str) -> str | None:
    """Adds the study to the thread's cases, or asks the worker for it. Returns the error if it failed."""
    error = ask_for_study(store, thread, model_id).error
    if study := stored_study(store, thread, model_id):
        with store.writing() as connection:
            cases.add_study(connection, model_id, thread, study)
    return error


@needs(Right.PRESENT)
def reword_case(store: Store, case_id: int, title: str, note: str) -> None:
    title, note = _checked(title, note)
    with store.writing() as connection:
        if not cases.reword(connection, case_id, title, note):
            raise _missing(case_id)


def changes(store: Store, case: Case, model: ModelFolder) -> Changes:
    then = case.snapshot
    with store.reading() as connection:
        thread = _thread_now(connection, case)
        if thread is None:
            return Changes(("Its stream has been deleted.",), None, False, False)
        is_read = bool(predictions.read_count(connection, model.id, [thread.id]))
        findings = _findings(connection, then.thread)
    reasons = _changed_posts(then, thread)
    if model.id != then.reader.id:
        reasons.append(f"Another thread model is in use: “{model.name}”.")
    same_reading = not reasons
    if findings != then.findings:
        reasons.append("The claim, a verdict or a label has changed.")
    return Changes(tuple(reasons), thread, is_read, same_reading)


@needs(Right.PRESENT)
def refresh_case(store: Store, case_id: int, model: ModelFolder) -> None:
    """Updates all but its title, note and link. The earlier version becomes a case of its own."""
    with store.writing() as connection:
        before = _found(connection, case_id)
        thread = _thread_now(connection, before)
        if thread is None:
            raise InputError("No stream holds this conversation now. Import it again, then refresh the case.")
        reading = predictions.readings_of(connection, model.id, [thread.id]).get(thread.id)
        if reading is None:
            raise InputError("The model has not yet read the thread as it stands. Try again in a moment.")
        snapshot = _snapshot(connection, thread, reading, model)
        if (snapshot.fingerprint, model.id) == (before.snapshot.fingerprint, before.snapshot.reader.id):
            snapshot = replace(snapshot, study=before.snapshot.study)
        cases.retake(connection, case_id, snapshot)
        title = before.title[: MAX_TITLE_LENGTH - len(before.dated_ending)] + before.dated_ending
        cases.add(connection, title, before.note, before.by, before.snapshot)
    complete_study(store, thread, model.id)


@needs(Right.PRESENT)
def delete_case(store: Store, case_id: int) -> None:
    """Deletes the case, and the posts of deleted streams that were kept only for it."""
    with store.writing() as connection:
        deletion.drop_unneeded(connection, cases.remove(connection, case_id))


@needs(Right.EXPORT)
def export_case(store: Store, case_id: int, out: BinaryIO, *, mask_handles: bool = False) -> Case:
    """Returns the case that was written."""
    case = find_case(store, case_id)
    case_study.write_html(case, out, mask_handles=mask_handles)
    return case


def _found(connection: Connection, case_id: int) -> Case:
    case = cases.numbered(connection, case_id) if 0 < case_id < 2**31 else None
    if case is None:
        raise _missing(case_id)
    return case


def _missing(case_id: int) -> InputError:
    return InputError(f"There is no case study {case_id} in this workspace. `chtrumor cases` lists them.")


def _checked(title: str, note: str) -> tuple[str, str]:
    title, note = " ".join(storable(title).split()), storable(note).strip()
    if not 0 < len(title) <= MAX_TITLE_LENGTH:
        raise InputError(f"Give the case study a title of 1 to {MAX_TITLE_LENGTH} characters.")
    if len(note) > MAX_NOTE_LENGTH:
        raise InputError(f"The note has {len(note):,} characters. Shorten it to {MAX_NOTE_LENGTH:,}.")
    return title, note


def _snapshot(connection: Connection, thread: Thread, reading: ThreadReading, model: ModelFolder) -> Snapshot:
    return Snapshot(
        thread=thread,
        fingerprint=thread.fingerprint(),
        reading=reading,
        study=None,
        reader=model.as_reader(reading.verdict),
        findings=_findings(connection, thread),
        taken_at=datetime.now(UTC),
    )


def _findings(connection: Connection, thread: Thread) -> Findings:
    placed = claims.placements(connection, [thread.id]).get(thread.id)
    claim = triage.states(connection, [placed.claim_id])[placed.claim_id] if placed else ClaimState()
    labels = annotations.labels_of(connection, (post.id for post in thread.posts), None)
    veracity = labels.of(thread.id, Question.VERACITY)
    by_desk = replace(veracity, from_file=None).value
    return Findings(
        claim=claim.statement,
        claim_verdict=claim.verdict,
        desk_verdict=Veracity(by_desk) if by_desk else None,
        file_verdict=Veracity(veracity.from_file) if veracity.from_file else None,
        stances={
            post_id: Stance(label.value) for post_id, label in labels.on(Question.STANCE) if label.value
        },
    )


def _thread_now(connection: Connection, case: Case) -> Thread | None:
    source_id = case.snapshot.thread.id
    thread = (
        None if streams.in_no_stream(connection, [source_id]) else threads.thread_of(connection, source_id)
    )
    return thread if thread and thread.replies else None


def _changed_posts(then: Snapshot, now: Thread) -> list[str]:
    before, after = ({post.id for post in thread.posts} for thread in (then.thread, now))
    counts = {"joined": len(after - before), "left": len(before - after)}
    reasons = [
        f"{counted(count, 'post has', 'posts have')} {moved} the conversation."
        for moved, count in counts.items()
        if count
    ]
    if not reasons and now.fingerprint() != then.fingerprint:
        reasons.append("A post has been changed or deleted since the model read it.")
    return reasons
