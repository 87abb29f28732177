"""Paths to posts: which files hold posts, which hold labels, and what to say when there are none."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from chtrumor_core.errors import InputError
from chtrumor_core.posts import Post
from chtrumor_core.readers import limits
from chtrumor_core.readers.account_archive import AccountArchive
from chtrumor_core.readers.entries import Entry, unpacking
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.formats import ParquetPostsFile, PostsFile
from chtrumor_core.readers.label_files import Labels
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.parquet import is_parquet
from chtrumor_core.readers.predictions import OnPrediction
from chtrumor_core.readers.repeats import Repeats
from chtrumor_core.readers.report import FileLog, ReadReport
from chtrumor_core.readers.thread_folders import read_threads, split_off_threads

# What lies around in folders and archives.
_NOT_POSTS = re.compile(
    r"(^|/)(readme|licen[cs]e|copying|changelog|notice)(\.txt)?$"
    r"|/(thumbs\.db|desktop\.ini|manifest\.js|citation\.\w+)$"
    r"|\.(md|rst|pdf|docx?|html?|css|py|ipynb|sh|r|png|jpe?g|gif|svg|ico|webp|mp[34]|mov|[ot]tf|woff2?|eot|qrels)$"
    r"|/assets/.*\.js$",
    re.IGNORECASE,
)
_TABLE_NAME = re.compile(r"\.(csv|tsv|xlsx)(\.\w+)?$", re.IGNORECASE)
_WAITING_PARENTS = 50_000


def read_posts(
    paths: Path | Sequence[Path],
    *,
    options: ReadOptions | None = None,
    report: ReadReport | None = None,
    on_prediction: OnPrediction | None = None,
) -> Iterator[Post]:
    """The posts in files, folders and archives, in file order and each id once.

    A bad row costs only itself, and is listed in `report`. A path without posts raises InputError, as the
    posts are iterated. `on_prediction` gets the scores and readings in the files, each before its posts.
    """
    listed = [Path(path) for path in ([paths] if isinstance(paths, Path | str) else paths)]
    report = ReadReport() if report is None else report
    return _Read(options or ReadOptions(), report, on_prediction).posts(listed)


class _Read:
    def __init__(self, options: ReadOptions, report: ReadReport, on_prediction: OnPrediction | None) -> None:
        self._options, self._report, self._on_prediction = options, report, on_prediction
        self._labels, self._account = Labels(), AccountArchive()
        self._parents: dict[str, Post] = {}
        self._skipped: list[InputError] = []

    def posts(self, paths: list[Path]) -> Iterator[Post]:
        with unpacking(self._report) as unpacker:
            found = [unpacker.entries(path) for path in paths]
            threads, outside = split_off_threads([entry for entries in found for entry in entries])
            # A named file must be readable. One of several in a folder or an archive may be anything.
            named = {entries[0] for entries in found if len(entries) == 1}
            outside = [entry for entry in outside if entry in named or not _NOT_POSTS.search(entry.name)]
            entries = [
                entry for entry in outside if not (self._labels.take(entry) or self._account.take(entry))
            ]
            has_label_files = bool(self._labels)
            for path in paths if threads else ():
                self._labels.take_beside(path)

            repeats = Repeats(self._report, join=self._can_join(entries))
            yield from map(self._labels.apply, repeats.sift(read_threads(threads, self._report)))
            for file in self._files(entries, named, has_threads=bool(threads)):
                yield from map(
                    self._labels.apply, self._file_posts(file, repeats, is_named=file.entry in named)
                )
            yield from map(self._labels.apply, repeats.sift(self._take_parents(repeats)))
            yield from map(self._labels.apply, repeats.held())
            if not repeats:
                raise self._nothing_found(paths, has_labels_only=has_label_files and not entries)
            if has_label_files and not self._labels.were_used:
                self._report.warn(
                    "The label files name none of these posts. Check that they belong together."
                )

    def _can_join(self, entries: list[Entry]) -> bool:
        if len(entries) < 2:
            return False
        fits = sum(entry.size for entry in entries) <= limits.JOINED_BYTES
        if not fits:
            self._report.warn(
                f"The files hold over {limits.JOINED_BYTES // limits.MEBIBYTE} MB, so they were not joined "
                "by id: a post that is in several has only the fields of the first."
            )
        return fits

    def _files(self, entries: list[Entry], named: set[Entry], *, has_threads: bool) -> Iterator[PostsFile]:
        """In order, but a table comes before the JSON of the same name, so that its texts are kept."""
        first_places = {_stem(entry): place for place, entry in reversed(list(enumerate(entries)))}
        plain, parquet, has_others = [], [], has_threads
        for entry in sorted(
            entries, key=lambda entry: (first_places[_stem(entry)], not _TABLE_NAME.search(entry.name))
        ):
            try:
                kind = ParquetPostsFile if is_parquet(entry) else PostsFile
                file = kind(entry, self._options, FileLog(entry.name, self._report))
            except InputError as error:
                self._skip(error, is_named=entry in named)
                continue
            if file.is_plain_text and entry not in named:
                plain.append(file)
            elif isinstance(file, ParquetPostsFile) and entry not in named:
                parquet.append(file)
            else:
                has_others = has_others or entry not in named
                yield file
        for file in plain:
            if has_others:
                file.log.warn(
                    "skipped, as plain text beside tables or JSON is usually notes. Name it to read it."
                )
            else:
                yield file
        for file in parquet:
            if has_others or plain:
                file.log.warn("skipped, as Parquet beside other files is often a copy. Name it to read it.")
            else:
                yield file

    def _file_posts(self, file: PostsFile, repeats: Repeats, *, is_named: bool) -> Iterator[Post]:
        try:
            yield from repeats.sift(self._checked_posts(file, repeats), file.log)
        except InputError as error:
            self._skip(error, is_named=is_named)
        finally:
            file.log.close()

    def _checked_posts(self, file: PostsFile, repeats: Repeats) -> Iterator[Post]:
        has_posts, rejected = False, len(self._report.rejected)
        for post in file.posts(self._keep_parent, self._on_prediction):
            has_posts = True
            yield self._account.apply(post, file.entry) if self._account and file.is_json else post
            if len(self._parents) > _WAITING_PARENTS:
                yield from self._take_parents(repeats)
        if not has_posts:
            why = "".join(f" Line {row.line}: {row.reason}." for row in self._report.rejected[rejected:][:1])
            raise InputError(
                f"{file.entry.name} holds no posts.{why} Check that it is the right file, and complete."
            )

    def _keep_parent(self, post: Post) -> None:
        """Embedded parents wait, since their own records may still come."""
        self._parents.setdefault(post.id, post)

    def _take_parents(self, repeats: Repeats) -> Iterator[Post]:
        parents, self._parents = self._parents, {}
        return (post for post in parents.values() if post.id not in repeats)

    def _skip(self, error: InputError, *, is_named: bool) -> None:
        if is_named or isinstance(error, LimitError):
            raise error
        self._skipped.append(error)
        self._report.warn(f"Skipped a file: {error}")

    def _nothing_found(self, paths: list[Path], *, has_labels_only: bool) -> InputError:
        names = ", ".join(path.name or str(path) for path in paths) or "an empty list of files"
        if self._skipped:
            return self._skipped[0]
        if has_labels_only:
            return InputError(
                f"There are only labels in {names}. Read it together with the posts that it labels."
            )
        return InputError(
            f"There are no posts in {names}. Choose CSV, TSV, xlsx, JSON or text files, or threads."
        )


def _stem(entry: Entry) -> str:
    return re.sub(r"\.[^./]*(\.gz)?$", "", entry.name)
