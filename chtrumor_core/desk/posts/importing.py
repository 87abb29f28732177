"""Stores posts in a stream, in short transactions: an import can be killed and run again."""

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from chtrumor_core import datasets
from chtrumor_core.datasets.catalog import named
from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.factchecks.archives import import_sample_fact_checks
from chtrumor_core.desk.pictures.keeping import PictureKeeper
from chtrumor_core.desk.posts.saving import save_posts
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH, tidy_name
from chtrumor_core.desk.predictions.carried import CarriedPredictions
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.paths import SAMPLE
from chtrumor_core.phrasing import counted
from chtrumor_core.progress import Progress, silent
from chtrumor_core.readers import ReadOptions, ReadReport, read_posts
from chtrumor_core.records.identity import Identities
from chtrumor_core.records.labels import Annotation, Origin, answers_in
from chtrumor_core.records.phone_numbers import masked_title, with_masked_senders
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Connection, Store
from chtrumor_core.store.annotation import annotations
from chtrumor_core.store.posts import streams
from chtrumor_core.store.posts.known import StoredPosts
from chtrumor_core.store.posts.streams import Stream

SAMPLE_STREAM = "Sample (invented)"
_POSTS_PER_TRANSACTION = 2000
# The lock file lets one waiting writer in after each batch. This pause lets in any others.
_SECONDS_BETWEEN_TRANSACTIONS = 0.02
_WRAPPING_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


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
    votes: int = 0  # annotators' labels from a labelling tool, new or changed

    def summary(self) -> str:
        counts = f"{self.added:,} added, {self.already_there:,} already there"
        labels = f", {counted(self.labels, 'gold label')}" if self.labels else ""
        context = f", {self.context:,} more kept as context for replies" if self.context else ""
        carried = "".join(
            f", {counted(count, name)}"
            for count, name in (
                (self.votes, "annotator label"),
                (self.scores, "score"),
                (self.readings, "thread reading"),
            )
            if count
        )
        return f"{self.stream}: {counts}, {self.reading.rejected_count:,} rejected{labels}{carried}{context}."


def stream_name_for(path: Path) -> str:
    path = path.resolve()
    if path.suffix.lower() in _WRAPPING_SUFFIXES:
        path = path.with_suffix("")
    return masked_title(path.name if path.is_dir() else path.stem).strip()[:MAX_NAME_LENGTH] or "posts"


def import_files(
    store: Store,
    paths: Sequence[Path],
    stream: str | None = None,
    options: ReadOptions | None = None,
    progress: Progress = silent,
) -> ImportReport:
    report = ImportReport(stream_name_for(paths[0]) if stream is None else stream)
    progress(f"Reading {masked_title(paths[0].name)}", 0, None)
    carried = CarriedPredictions()
    keeper = PictureKeeper(store, progress)
    posts = read_posts(
        paths, options=options, report=report.reading, on_prediction=carried.add, on_picture=keeper.keep
    )
    if not (options and options.keep_phone_numbers):
        posts = with_masked_senders(posts)
    try:
        import_posts(store, posts, report, paths[0].resolve().name, progress, carried)
    finally:
        keeper.drop_unused()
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
    try:
        _import_in_batches(store, posts, report, labelled_by, progress, carried)
    except _StreamDeletedError:
        raise
    except ChtrumorError as error:
        if report.added:
            stored = f"{counted(report.added, 'post')} had been stored in {report.stream!r} by then"
            error.args = (f"{error} {stored}. Importing again adds only the rest.",)
        raise
    return report


class _StreamDeletedError(InputError):
    pass


def _import_in_batches(
    store: Store,
    posts: Iterable[Post],
    report: ImportReport,
    labelled_by: str,
    progress: Progress,
    carried: CarriedPredictions | None,
) -> None:
    with store.reading() as connection:
        identities = Identities(streams.latest_namespace(connection, report.stream))
    remaining = identities.in_namespaces(posts, StoredPosts(store.reading, store.writing))
    corrected: Counter[str] = Counter()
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
            batch = identities.with_unique_ids(batch, StoredPosts.within(connection))
            saved = save_posts(connection, batch, stream.id, correct=True)
            batch, added = saved.posts, saved.added
            corrected += saved.corrected
            report.labels += _save_gold_labels(connection, batch, stream.id, labelled_by)
            report.votes += _save_votes(connection, batch)
            if carried:
                carried.save_for(connection, batch)
        resume_at = time.monotonic() + _SECONDS_BETWEEN_TRANSACTIONS
        # A batch reads again the whole of each thread that it joins, so huge threads need fewer batches.
        size = max(_POSTS_PER_TRANSACTION, saved.relinked // 3)
        context = sum(post.context for post in batch)
        report.added += added
        report.context += context
        report.already_there += len(batch) - added - context
        progress("Importing posts", report.added + report.already_there, None)
    for warning in identities.warnings():
        report.reading.warn(warning)
    if corrected:
        details = ", ".join(f"{name} of {counted(count, 'post')}" for name, count in corrected.most_common())
        report.reading.warn(f"The file corrects posts that were imported before. Updated: {details}.")


def _as_it_is_now(connection: Connection, stream: Stream) -> Stream:
    """Reads the stream again, because someone may rename or delete it between two batches."""
    if found := next((one for one in streams.all_streams(connection) if one.id == stream.id), None):
        return found
    raise _StreamDeletedError(
        f"The stream {stream.name!r} was deleted during the import. Import again to have it back."
    )


def _save_votes(connection: Connection, batch: Sequence[Post]) -> int:
    """Stores a labelling tool's votes as people's labels, so that agreement and disputes cover them."""
    known = annotations.labels_of(connection, [post.id for post in batch if post.votes], None)
    now = datetime.now(UTC)
    new = [
        Annotation(post_id=post.id, origin=Origin.PERSON, created_at=now, **vote._asdict())
        for post in batch
        for vote in post.votes
        if known.of(post.id, vote.question).votes.get(vote.annotator) != vote.value
    ]
    annotations.append(connection, new)
    return len(new)


def _save_gold_labels(connection: Connection, batch: Sequence[Post], stream_id: int, labelled_by: str) -> int:
    answers = {post.id: found for post in batch if not post.votes and (found := answers_in(post))}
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
