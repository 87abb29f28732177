"""Choosing, making and deleting models. Everything goes by name, so a browser can't point at a folder."""

import json
import shutil
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.background import TRAINING_JOBS, JobKind
from chtrumor_core.desk.predictions.lessons import gather_lessons
from chtrumor_core.errors import InputError, ModelError, WorkspaceError
from chtrumor_core.models.catalog.folder import MANIFEST, ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import find_model, model_names, name_in_use, use_model
from chtrumor_core.paths import home
from chtrumor_core.store import Store, work
from chtrumor_core.store.work import Job, JobState

LEARNING_JOBS = {ModelKind.RANKER: JobKind.LEARN_RANKER, ModelKind.THREAD: JobKind.LEARN_THREAD}
CANCELLED = {"cancelled": True}  # the result that marks a failed job as cancelled


@dataclass(frozen=True, slots=True)
class Switch:
    before: str
    after: str
    by: str
    day: str


def model_named(kind: ModelKind, name: str) -> ModelFolder:
    if name not in (names := model_names(kind)):
        raise ModelError(f"There is no {kind} model called {name!r}. Choose one of {', '.join(names)}.")
    return find_model(kind, name)


@needs(Right.TRAIN)
def switch_model(kind: ModelKind, name: str, by: str) -> ModelFolder:
    """Switches the model for the whole desk. The worker then scores or reads everything again."""
    switch = Switch(name_in_use(kind), name, by, f"{datetime.now(UTC):%d %b %Y}")
    try:
        model = use_model(kind, name)
        if switch.before != name:
            _switch_file(kind).write_text(json.dumps(asdict(switch)), encoding="utf-8")
    except OSError as error:
        raise WorkspaceError(f"Can't save the choice: {error.strerror}. Check {home()}.") from error
    return model


def last_switch(kind: ModelKind) -> Switch | None:
    """Returns the switch that put the current model in use."""
    try:
        switch = Switch(**json.loads(_switch_file(kind).read_text(encoding="utf-8")))
    except (OSError, ValueError, TypeError):
        return None
    return switch if switch.after == name_in_use(kind) else None


def _switch_file(kind: ModelKind) -> Path:
    return home() / "models" / f"{kind}-last-switch.json"


@needs(Right.DELETE)
def delete_model(kind: ModelKind, name: str, by: str) -> None:
    """Deletes one of the desk's own models. Models that learned from it keep working."""
    folder = home() / "models" / kind / name
    if name not in model_names(kind) or not folder.is_dir():
        raise ModelError(f"The desk has no {kind} model of its own called {name!r}, so nothing was deleted.")
    if name == name_in_use(kind):
        raise InputError(f"The model {name!r} is in use. Switch to another first.")
    try:
        if folder.is_symlink():
            folder.unlink()
        else:
            (folder / MANIFEST).unlink()  # first, so that half a model is never listed
            shutil.rmtree(folder)
    except OSError as error:
        raise WorkspaceError(f"Can't delete {folder}: {error.strerror}. Check its permissions.") from error


def free_name(kind: ModelKind, stem: str) -> str:
    """Returns an unused name, such as "learned-2021-03-14" or "learned-2021-03-14-2"."""
    dated, taken = f"{stem}-{datetime.now(UTC):%Y-%m-%d}", set(map(str.casefold, model_names(kind)))
    names = (f"{dated}-{number}" if number > 1 else dated for number in count(1))
    return next(name for name in names if name not in taken)


@needs(Right.TRAIN)
def submit_learning(store: Store, kind: ModelKind, by: str, *, people_only: bool = False) -> int:
    """Has the worker learn from the model in use and the desk's labels. Returns the job's id."""
    gather_lessons(store, kind, people_only=people_only).check()
    asked = {"model": find_model(kind).name, "people_only": people_only}
    return _submit(store, LEARNING_JOBS[kind], "Learning from corrections", kind, "learned", by, **asked)


@needs(Right.TRAIN)
def submit_ct_bert_cnn(store: Store, by: str) -> int:
    return _submit(store, JobKind.CT_BERT_CNN, "Building CT-BERT-CNN", ModelKind.RANKER, "ct-bert-cnn", by)


def _submit(
    store: Store, job_kind: JobKind, title: str, kind: ModelKind, stem: str, by: str, **more: object
) -> int:
    """Adds a training job. If one of this kind is unfinished, it returns that job's id instead."""
    asked = {"kind": kind, "name": free_name(kind, stem), "by": by, **more}
    with store.writing() as connection:
        standing = work.next_job(connection, [job_kind])
        return standing.id if standing else work.add_job(connection, job_kind, title, asked)


def latest_training(store: Store, job_kind: JobKind) -> Job | None:
    with store.reading() as connection:
        return next(iter(work.recent_jobs(connection, [job_kind], 1)), None)


def current_training(store: Store) -> Job | None:
    """Returns the training job that is running or next. They run one at a time."""
    with store.reading() as connection:
        return work.next_job(connection, TRAINING_JOBS)


@needs(Right.TRAIN)
def cancel_training(store: Store, job_id: int, by: str) -> None:
    with store.writing() as connection:
        job = work.job_numbered(connection, job_id)
        if job and job.kind in TRAINING_JOBS and not job.finished:
            work.update_job(connection, job_id, JobState.FAILED, CANCELLED, f"Cancelled by {by}.")
