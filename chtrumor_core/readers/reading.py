"""Paths to posts: which files hold posts, which hold labels, and what to say when there are none."""

import re
from collections.abc import Callable, Iterable, Iterator, MutableMapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.account_archive import AccountArchive
from chtrumor_core.readers.discord_package import without_account_files
from chtrumor_core.readers.entries import Entry, unpacking
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.files import ParquetPostsFile, PostsFile
from chtrumor_core.readers.id_map import IdMap
from chtrumor_core.readers.label_files import Labels
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.parquet import is_parquet
from chtrumor_core.readers.pictures.shelf import OnPicture, Shelf
from chtrumor_core.readers.predictions import OnPrediction
from chtrumor_core.readers.repeats import each_id_once
from chtrumor_core.readers.report import FileLog, ReadReport
from chtrumor_core.readers.scratch import PostsOnDisk
from chtrumor_core.readers.thread_folders import read_threads, split_off_threads
from chtrumor_core.records.copies import completed
from chtrumor_core.records.identity import Identities, PostsInMemory
from chtrumor_core.records.posts import Post

# What lies around in folders and archives.
_NOT_POSTS = re.compile(
    r"(^|/)(readme|licen[cs]e|copying|changelog|notice)(\.txt)?$"
    r"|/(thumbs\.db|desktop\.ini|manifest\.js|citation\.\w+)$"
    r"|\.(md|rst|pdf|docx?|css|py|ipynb|sh|r|gif|svg|ico|mp[34]|mov|opus|ogg|m4a|webm|tgs|vcf|[ot]tf|woff2?|eot|qrels)$"
    r"|/assets/.*\.js$|/js/script\.js$",
    re.IGNORECASE,
)
_WEB_PAGE = re.compile(r"/(?!messages\d*\.html$)[^/]*\.html?$", re.IGNORECASE)  # but for Telegram's
_TABLE_NAME = re.compile(r"\.(csv|tsv|xlsx)(\.\w+)?$", re.IGNORECASE)
_POSTS_PER_BATCH = 2000
_ROWS_AT_THE_START, _THREADS_AT_THE_START = 10_000, 10

_File = tuple[str, Iterator[Post]]  # its name without the ending, and its posts


def read_posts(
    paths: Path | Sequence[Path],
    *,
    options: ReadOptions | None = None,
    report: ReadReport | None = None,
    on_prediction: OnPrediction | None = None,
    on_picture: OnPicture | None = None,
) -> Iterator[Post]:
    """The posts in files, folders and archives, in file order and each id once.

    A bad row costs only itself, and is listed in `report`. A path without posts raises InputError, as the
    posts are iterated. `on_prediction` gets the scores and readings in the files, each before its posts.
    `on_picture` takes over reading the text in pictures.
    """
    listed = [Path(path) for path in ([paths] if isinstance(paths, Path | str) else paths)]
    report = ReadReport() if report is None else report
    return _Read(options or ReadOptions(), report, on_prediction, Shelf(report, on_picture)).posts(listed)


def read_start(
    paths: Sequence[Path], *, options: ReadOptions, report: ReadReport, on_picture: OnPicture | None = None
) -> Iterator[Post]:
    """The first posts, for a preview. It skips the passes over whole tables and folders."""
    return _Read(options, report, None, Shelf(report, on_picture), start_only=True).posts(list(paths))


class _Read:
    def __init__(
        self,
        options: ReadOptions,
        report: ReadReport,
        on_prediction: OnPrediction | None,
        shelf: Shelf,
        *,
        start_only: bool = False,
    ) -> None:
        self._shelf, self._start_only = shelf, start_only
        self._options, self._report, self._on_prediction = options, report, on_prediction
        self._labels, self._account = Labels(), AccountArchive()
        self._parents: MutableMapping[str, Post] = {}  # embedded ones, whose own records may still come
        self._seen = IdMap()  # in the file being read
        self._skipped: list[InputError] = []

    def posts(self, paths: list[Path]) -> Iterator[Post]:
        with unpacking(self._report) as unpacker:
            found = [without_account_files(unpacker.entries(path), self._report) for path in paths]
            threads, outside = split_off_threads([entry for entries in found for entry in entries])
            # A named file must be readable. One of several in a folder or an archive may be anything.
            named = {entries[0] for entries in found if len(entries) == 1}
            outside = [entry for entry in outside if not self._shelf.take(entry, is_named=entry in named)]
            pages = {entry for entry in outside if entry not in named and _WEB_PAGE.search(entry.name)}
            for page in pages:
                if page.file_name == "export_results.html":  # the index of a Telegram account
                    self._shelf.mark_export(page)
                FileLog(page.name, self._report).leave_out("web pages")
            outside = [
                entry
                for entry in outside
                if entry in named or not (entry in pages or _NOT_POSTS.search(entry.name))
            ]
            entries = [
                entry for entry in outside if not (self._labels.take(entry) or self._account.take(entry))
            ]
            for entry in self._account.files:
                self._shelf.mark_export(entry, levels_up=1)
            has_label_files = bool(self._labels)
            for path in paths if threads else ():
                self._labels.take_beside(path)

            is_large = sum(entry.size for entry in entries) > limits.HELD_IN_MEMORY_BYTES
            self._parents = PostsOnDisk() if is_large else {}
            threads = threads[:_THREADS_AT_THE_START] if self._start_only else threads
            files = self._each_file(threads, entries, named)
            if len(entries) + bool(threads) > 1 and not self._start_only:
                posts = self._joined(files, PostsInMemory(PostsOnDisk() if is_large else None))
            else:
                posts = chain(
                    (post for _, its in files for post in its), self._absent_parents(self._seen.get)
                )
            is_empty = True
            for post in chain(posts, () if threads else self._shelf.posts()):
                is_empty = False
                yield post
            if is_empty:
                raise self._nothing_found(paths, has_labels_only=has_label_files and not entries)
            if has_label_files and not self._labels.were_used:
                self._report.warn(
                    "The label files name none of these posts. Check that they belong together."
                )

    def _each_file(self, threads: Any, entries: list[Entry], named: set[Entry]) -> Iterator[_File]:
        if threads:
            FileLog("", self._report).recognise("thread folders")
            unique: dict[str, Post] = {}
            for post in read_threads(threads, self._report):
                self._report.repeated_count += unique.setdefault(post.id, post) is not post
            yield "", map(self._labels.apply, unique.values())
        for file in self._files(entries, named, has_threads=bool(threads)):
            if self._start_only and file.table:
                file.table = file.table.shortened(_ROWS_AT_THE_START)
            posts = self._file_posts(file, is_named=file.entry in named)
            yield _stem(file.entry), map(self._labels.apply, posts)

    def _joined(self, files: Iterable[_File], known: PostsInMemory) -> Iterator[Post]:
        """A later copy of a post adds the fields that the first lacks."""
        previous = previous_stem = None
        for stem, posts in files:
            if stem == previous_stem:  # a table's texts may have been cleaned, and its JSON's not
                posts = (
                    replace(one, text=known.by_id.get(one.id, one).text) if one.platform else one
                    for one in posts
                )
            previous_stem = stem
            self._seen, identities = IdMap(), Identities(previous)
            remaining = identities.in_namespaces(posts, known)
            while batch := list(islice(remaining, _POSTS_PER_BATCH)):
                for post in identities.with_unique_ids(batch, known):
                    first = known.by_id.get(post.id)
                    merged = completed(first, post) if first else post
                    self._report.repeated_count += merged == first
                    known.add(
                        [replace(merged, namespace=post.platform) if first and post.platform else merged]
                    )
                previous = batch[-1].namespace
            for warning in identities.warnings():
                self._report.warn(warning)
        yield from known.by_id.values()
        yield from self._absent_parents(known.by_id.get)

    def _absent_parents(self, find: Callable[[str], object]) -> Iterator[Post]:
        for post in self._parents.values():
            if find(post.id) is None:
                yield self._labels.apply(post)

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

    def _file_posts(self, file: PostsFile, *, is_named: bool) -> Iterator[Post]:
        try:
            yield from each_id_once(self._checked_posts(file), self._seen, file.log)
        except InputError as error:
            self._skip(error, is_named=is_named)
        finally:
            file.log.close()

    def _checked_posts(self, file: PostsFile) -> Iterator[Post]:
        has_posts, rejected = False, len(self._report.rejected)
        for post in file.posts(self._keep_parent, self._on_prediction, self._shelf):
            has_posts = True
            yield self._account.apply(post, file.entry) if self._account and file.is_json else post
        if not has_posts:
            why = "".join(f" Line {row.line}: {row.reason}." for row in self._report.rejected[rejected:][:1])
            why += "".join(f" {sentence}" for sentence in self._report.overview())
            raise InputError(
                f"{file.entry.name} holds no posts.{why} Check that it is the right file, and complete."
            )

    def _keep_parent(self, post: Post) -> None:
        self._parents.setdefault(post.id, post)

    def _skip(self, error: InputError, *, is_named: bool) -> None:
        if is_named or isinstance(error, LimitError):
            raise error
        self._skipped.append(error)
        self._report.warn(f"Skipped a file: {error}")

    def _nothing_found(self, paths: list[Path], *, has_labels_only: bool) -> InputError:
        names = ", ".join(path.name or str(path) for path in paths) or "an empty list of files"
        if self._skipped:
            return self._skipped[0]
        if self._shelf.has_read_any:
            why = [
                *self._report.overview(),
                *(f"{row.file}: {row.reason}." for row in self._report.rejected[:1]),
            ]
            return InputError(
                f"No text could be read in {names}. {' '.join(why)} Pictures are read in Latin, Chinese and "
                "Japanese script. Use a sharper copy, or type the text."
            )
        if has_labels_only:
            return InputError(
                f"There are only labels in {names}. Read it together with the posts that it labels."
            )
        return InputError(
            f"There are no posts in {names}. Choose CSV, TSV, xlsx, JSON or text files, or threads. "
            "Export a Discord chat as JSON, not as HTML."
        )


def _stem(entry: Entry) -> str:
    return re.sub(r"\.[^./]*(\.gz)?$", "", entry.name)
