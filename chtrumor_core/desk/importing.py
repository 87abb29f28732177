"""Stores posts in a stream, in short transactions: an import can be killed and run again."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from chtrumor_core import datasets
from chtrumor_core.datasets.catalog import named
from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.archives import import_sample_fact_checks
from chtrumor_core.desk.carried_predictions import CarriedPredictions
from chtrumor_core.desk.local_ids import EditedRows, numbering_for
from chtrumor_core.desk.streams import MAX_NAME_LENGTH, tidy_name
from chtrumor_core.errors import InputError
from chtrumor_core.labels import Annotation, Origin, answers_in
from chtrumor_core.models.folder import ModelKind
from chtrumor_core.paths import SAMPLE
from chtrumor_core.phrasing import counted
from chtrumor_core.posts import Post, Question
from chtrumor_core.progress import Progress, silent
from chtrumor_core.readers import ReadOptions, ReadReport, read_posts
from chtrumor_core.store import Connection, Store, annotations, backlog, origins, streams, threads
from chtrumor_core.store.posts import add_posts, posts_by_id, replace_post
from chtrumor_core.store.streams import Stream

SAMPLE_STREAM = "Sample (invented)"
_POSTS_PER_TRANSACTION = 2000
# Whoever is next in line takes the turn anyway. This keeps a gap open for those behind, as a batch is read.
_SECONDS_BETWEEN_TRANSACTIONS = 0.02
_FILLABLE = tuple(
    field.name for field in fields(Post) if field.name not in {*Question, "raw_text", "cut_off", "context"}
)
_WRAPPING_SUFFIXES = (".gz", ".bz2", ".xz")


@dataclass
class ImportReport:
    stream: str
    added: int = 0
    already_there: int = 0
    labels: int = 0  # new or changed
    reading: ReadReport = field(default_factory=ReadReport)
    context: int = 0  # parents known only from inside their replies: neither added nor already there
    scores: int = 0  # that came in the files, from the ranker in use
    readings: int = 0  # likewise, of threads

    def summary(self) -> str:
        counts = f"{self.added:,} added, {self.already_there:,} already there"
        labels = f", {counted(self.labels, 'gold label')}" if self.labels else ""
        context = f", {self.context:,} more kept as context for replies" if self.context else ""
        carried = "".join(
            f", {counted(count, name)}"
            for count, name in ((self.scores, "score"), (self.readings, "thread reading"))
            if count
        )
        return f"{self.stream}: {counts}, {self.reading.rejected_count:,} rejected{labels}{carried}{context}."


def stream_name_for(path: Path) -> str:
    path = path.resolve()
    if path.suffix.lower() in _WRAPPING_SUFFIXES:
        path = path.with_suffix("")
    return (path.name if path.is_dir() else path.stem).strip()[:MAX_NAME_LENGTH] or "posts"


def import_files(
    store: Store,
    paths: Sequence[Path],
    stream: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> ImportReport:
    report = ImportReport(stream_name_for(paths[0]) if stream is None else stream)
    progress(f"Reading {paths[0].name}", 0, None)
    carried = CarriedPredictions()
    posts = read_posts(paths, options=options, report=report.reading, on_prediction=carried.add)
    import_posts(store, posts, report, paths[0].resolve().name, progress, carried)
    carried.save_rest(store)
    report.scores, report.readings = carried.kept[ModelKind.RANKER], carried.kept[ModelKind.THREAD]
    for warning in carried.warnings():
        report.reading.warn(warning)
    return report


@needs(Right.IMPORT)
def import_sample(store: Store, stream: str | None = None) -> ImportReport:
    report = ImportReport(stream or SAMPLE_STREAM)
    import_sample_fact_checks(store)
    return import_posts(store, read_posts(SAMPLE), report, "the sample (model-labelled)")


def import_dataset(
    store: Store, name: str, split: str | None = None, stream: str | None = None, progress: Progress = silent
) -> ImportReport:
    """Downloads the set first if the workspace lacks it."""
    dataset = named(name)
    if not datasets.is_present(name):
        datasets.download(name, progress)
    split = split or dataset.showcase_split
    report = ImportReport(stream or (dataset.title if split == "all" else f"{dataset.title} {split}"))
    return import_posts(store, datasets.load(name, split), report, dataset.credit, progress)


def import_posts(
    store: Store,
    posts: Iterable[Post],
    report: ImportReport,
    labelled_by: str,
    progress: Progress = silent,
    carried: CarriedPredictions | None = None,
) -> ImportReport:
    """Fills in `report`, which names the stream. `labelled_by` is credited with the posts' gold labels."""
    report.stream = tidy_name(report.stream, "stream")
    numbering, edited = numbering_for(store, report.stream), EditedRows()
    remaining = numbering.apply(posts)
    size, resume_at = _POSTS_PER_TRANSACTION, 0.0
    stream: Stream | None = None
    while batch := list(islice(remaining, size)):
        time.sleep(max(0.0, resume_at - time.monotonic()))
        with store.writing() as connection:
            stream = (
                _as_it_is_now(connection, stream)
                if stream
                else streams.ensure_stream(connection, report.stream)
            )
            report.stream = stream.name
            batch = each_once(edited.apply(connection, batch))
            added, relinked = save_posts(connection, batch, stream.id)
            report.labels += _save_gold_labels(connection, batch, stream.id, labelled_by)
            if carried:
                carried.save_for(connection, batch)
        resume_at = time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
        # A batch reads again the whole of each thread that it joins, so huge threads need fewer batches.
        size = max(_POSTS_PER_TRANSACTION, relinked // 3)
        context = sum(post.context for post in batch)
        report.added += added
        report.context += context
        report.already_there += len(batch) - added - context
        progress("Importing posts", report.added + report.already_there, None)
    if numbering.moved_count:
        report.reading.warn(
            "Another file in the workspace has the same row numbers, so the ids of "
            f"{numbering.moved_count:,} of these posts are stored with another suffix, such as 7~2."
        )
    if edited.new_ids:
        report.reading.warn(
            f"The texts of {len(edited.new_ids):,} rows have changed since they were imported. "
            "Both versions are kept, the new one with a suffix, such as 7~v2."
        )
    return report


def _as_it_is_now(connection: Connection, stream: Stream) -> Stream:
    """Someone may rename or delete it between two batches."""
    if found := next((one for one in streams.all_streams(connection) if one.id == stream.id), None):
        return found
    raise InputError(
        f"The stream {stream.name!r} was deleted during the import. Import again to have it back."
    )


def each_once(batch: Iterable[Post]) -> list[Post]:
    unique: dict[str, Post] = {}
    for post in batch:
        unique[post.id] = _completed(unique[post.id], post) if post.id in unique else post
    return list(unique.values())


def save_posts(connection: Connection, batch: Sequence[Post], stream_id: int) -> tuple[int, int]:
    """How many posts joined the stream in their own right, and how many were relinked."""
    batch = origins.without_blanked_quotations(connection, batch)
    stored = posts_by_id(connection, (post.id for post in batch))
    returning = streams.in_no_stream(connection, stored)
    arrived = [post for post in batch if post.id not in stored]
    add_posts(connection, arrived)
    for post in batch:
        if old := stored.get(post.id):
            completed = _completed(old, post)
            if completed != old:
                replace_post(connection, old, completed)
            if completed != old or post.id in returning:
                arrived.append(completed)
    joined = streams.add_members(connection, stream_id, [post.id for post in batch])
    backlog.recheck_posts(connection, (post.id for post in arrived if post.id in stored))
    added = sum(not post.context and (post.id in joined or stored[post.id].context) for post in batch)
    return added, threads.relink(connection, arrived)


def _completed(old: Post, new: Post) -> Post:
    """A second copy fills the gaps in the first, and overrules only a cut-off text or an embedded copy."""
    if old.deleted:
        return old
    if old.context and not new.context:
        old, new = new, old
    gaps = {name: getattr(new, name) for name in _FILLABLE if not getattr(old, name) and getattr(new, name)}
    if old.cut_off and not new.cut_off:
        gaps |= {"text": new.text, "raw_text": new.raw_text, "cut_off": False}
    return replace(old, **gaps) if gaps else old


def _save_gold_labels(connection: Connection, batch: Sequence[Post], stream_id: int, labelled_by: str) -> int:
    labelled = (post for post in batch if post.check_worthy is not None or post.stance or post.veracity)
    answers = {post.id: answers_in(post) for post in labelled}
    known = annotations.labels_of(connection, answers, stream_id)
    now = datetime.now(UTC)
    new = [
        Annotation(
            post_id=post_id,
            question=question,
            value=value,
            annotator=labelled_by,
            origin=Origin.FILE,
            created_at=now,
        )
        for post_id, found in answers.items()
        for question, value in found.items()
        if known.of(post_id, question).from_file != value
    ]
    annotations.append(connection, new, stream_id)
    return len(new)
