"""Hands long work to the worker, and asks how it is getting on."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO

from chtrumor_core.datasets.catalog import named
from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.factchecks.archives import checked_name
from chtrumor_core.desk.posts.streams import tidy_name
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import InputError
from chtrumor_core.factchecks.snopes import SNOPES
from chtrumor_core.paths import home
from chtrumor_core.readers import ReadOptions
from chtrumor_core.records.phone_numbers import masked_title
from chtrumor_core.store import Store, work
from chtrumor_core.store.posts import streams
from chtrumor_core.store.work import Activity, Job, JobState

WORKER_LEASE = "worker"
_LONGEST_FILE_NAME = 60  # characters, which is at most 240 bytes


class Duty(StrEnum):
    SCORING = "scoring"
    READING = "reading"
    JOBS = "jobs"
    GROUPING = "grouping"
    MATCHING = "matching"
    FETCHING = "fetching"
    COMPARING = "comparing"
    TRAINING = "training"
    INDEXING = "indexing"
    TIPS = "tips"
    FEEDS = "feeds"
    ALERTS = "alerts"


class JobKind(StrEnum):
    UPLOAD = "upload"
    DATASET = "dataset"
    FACT_CHECKS = "fact-checks"
    CONVERSATION = "conversation"
    IDS = "ids"
    RECHECK = "recheck"
    COMPARISON = "comparison"
    LEARN_RANKER = "learn-ranker"
    LEARN_THREAD = "learn-thread"
    CT_BERT_CNN = "ct-bert-cnn"


# Each group waits in a line of its own.
IMPORTING_JOBS = (JobKind.UPLOAD, JobKind.DATASET, JobKind.FACT_CHECKS)
FETCHING_JOBS = (JobKind.CONVERSATION, JobKind.IDS, JobKind.RECHECK)
TRAINING_JOBS = (JobKind.LEARN_RANKER, JobKind.LEARN_THREAD, JobKind.CT_BERT_CNN)


find_job = reads(work.job_numbered)


def uploads_folder() -> Path:
    return home() / "uploads"


def save_files(files: Mapping[str, BinaryIO], folder: Path) -> list[Path]:
    """Keeps the names, which readers use to pair files, but none of the folders that a browser may claim."""
    paths: list[Path] = []
    for name, content in files.items():
        safe = "".join(c if c.isprintable() else "_" for c in masked_title(PureWindowsPath(name).name))
        safe = safe.lstrip(".")
        path = folder / (safe[-_LONGEST_FILE_NAME:] or "upload")
        if path in paths:
            path = path.with_name(f"{len(paths)}-{path.name}")
        content.seek(0)
        with path.open("wb") as out:
            shutil.copyfileobj(content, out)
        paths.append(path)
    return paths


@needs(Right.IMPORT)
def submit_upload(
    store: Store, files: Mapping[str, BinaryIO], stream: str, options: ReadOptions | None = None
) -> int:
    """Returns the job's id."""
    arguments = {"stream": tidy_name(stream, "stream"), "options": asdict(options or ReadOptions())}
    return _submit(store, JobKind.UPLOAD, ", ".join(files), arguments | _kept(files))


@needs(Right.IMPORT)
def submit_dataset(
    store: Store, name: str, split: str | None = None, copy: Mapping[str, BinaryIO] | None = None
) -> int:
    """Downloads the set, or takes the user's `copy` of it, and imports a split. Returns the job's id."""
    arguments = {"name": name, "split": split} | (_kept(copy) if copy else {})
    return _submit(store, JobKind.DATASET, named(name).title, arguments)


@needs(Right.IMPORT)
def submit_fact_checks(
    store: Store, files: Mapping[str, BinaryIO], archive: str, options: ReadOptions | None = None
) -> int:
    arguments = {"archive": checked_name(archive), "options": asdict(options or ReadOptions())}
    return _submit(store, JobKind.FACT_CHECKS, ", ".join(files), arguments | _kept(files))


@needs(Right.IMPORT)
def submit_snopes(store: Store) -> int:
    return _submit(store, JobKind.FACT_CHECKS, SNOPES.title, {})


def _kept(files: Mapping[str, BinaryIO]) -> dict[str, Any]:
    folder = None
    try:
        uploads_folder().mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=uploads_folder()))
        return {"folder": folder.name, "files": [path.name for path in save_files(files, folder)]}
    except OSError as error:
        if folder:
            shutil.rmtree(folder, ignore_errors=True)
        raise InputError(
            f"Can't keep the upload: {error.strerror}. Free some space and try again."
        ) from error


def _submit(store: Store, kind: JobKind, title: str, arguments: dict[str, Any]) -> int:
    with store.writing() as connection:
        return work.add_job(connection, kind, masked_title(title), arguments)


def stream_being_filled(store: Store, job: Job) -> str | None:
    """Returns the name of a running upload's stream, once its first posts are stored."""
    if job.kind != JobKind.UPLOAD or job.state != JobState.RUNNING:
        return None
    with store.reading() as connection:
        has_begun = work.activity_of(connection, Duty.JOBS).done
        stream = streams.stream_named(connection, job.arguments["stream"])
    return stream.name if stream and has_begun else None


def recent_jobs(store: Store, limit: int = 10) -> list[Job]:
    with store.reading() as connection:
        return work.recent_jobs(connection, (*IMPORTING_JOBS, *FETCHING_JOBS), limit)


def activity(store: Store, duty: Duty) -> Activity:
    with store.reading() as connection:
        if work.is_leased(connection, WORKER_LEASE):
            return work.activity_of(connection, duty)
    return Activity(duty, "Waiting for the background worker to start")


@needs(Right.LOOK)
def retry(store: Store, duty: Duty) -> None:
    """Makes the worker retry a failed task now, instead of after a minute."""
    with store.writing() as connection:
        work.save_activity(connection, Activity(duty))
