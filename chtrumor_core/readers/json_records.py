"""JSON records of any known shape, and the wrappers around them, to posts."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from chtrumor_core.readers.declared import Attached, LabelledPosts, declared_posts, without_labels
from chtrumor_core.readers.errors import ColumnsError, RecordError, ids_only
from chtrumor_core.readers.formats import FORMATS, format_of_record
from chtrumor_core.readers.formats.declaration import Format, getter, listed_in
from chtrumor_core.readers.ids import parse_id, tweet_time
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.own_records import post_from_own_record
from chtrumor_core.readers.platforms import bluesky
from chtrumor_core.readers.platforms.x_v2 import XPage, is_v2
from chtrumor_core.readers.predictions import OnPrediction, reading_in, score_in
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.columns import guess_columns, known_field, no_text_column
from chtrumor_core.readers.tables.rows import ContentIds, RowReader
from chtrumor_core.readers.values import Record, dig, read_label, records
from chtrumor_core.records.posts import Post, Question

_NOTICES = frozenset(
    {
        "delete",
        "limit",
        "scrub_geo",
        "status_withheld",
        "user_withheld",
        "disconnect",
        "warning",
        "meta",
        "did",
    }
)
_CONTAINERS = (
    *("data", "tweet", "statuses", "tweets", "posts", "feed", "results", "result", "items", "records"),
    *("ancestors", "status", "descendants", "children", "messages", "comments", "videos", "itemList"),
)
# The lists that can make a document large.
POST_LISTS = {*_CONTAINERS, *(path for one in FORMATS if one.records for path in one.records.split("|"))}
_LABEL_KEYS = {question.value: question for question in Question} | {
    "check_worthiness": Question.CHECK_WORTHY
}
_DEEPEST_CONTAINER = 64
_KEPT_SHAPES = 256


class JsonReader:
    def __init__(
        self,
        options: ReadOptions,
        log: FileLog,
        on_parent: Callable[[Post], None],
        on_prediction: OnPrediction | None = None,
        attached: Attached | None = None,
    ) -> None:
        self._on_prediction, self._attached = on_prediction, attached
        self._options, self._log, self._on_parent = options, log, on_parent
        self._content_ids, self._labelled_posts = ContentIds(log), LabelledPosts(options, log)
        self._row_readers: dict[tuple[tuple[str, ...], bool], RowReader] = {}
        self._chosen = {field: path for field, path in options.columns.items() if path}
        indexes = {field: at for at, field in enumerate(self._chosen)}
        self._declared_reader = self._row_reader(list(self._chosen), indexes, self._content_ids)
        self._bare_ids: list[str] = []
        self._refusal: ColumnsError | None = None

    def read(self, values: Iterable[object]) -> Iterator[Post]:
        has_posts = False
        for post in self._all_posts(values):
            has_posts = True
            yield post
        if not has_posts and self._bare_ids:
            raise ids_only(self._log.name, self._bare_ids)
        if not has_posts and self._refusal:
            raise self._refusal

    def _all_posts(self, values: Iterable[object]) -> Iterator[Post]:
        for value in values:
            yield from self._posts(value, 0)
        yield from self._labelled_posts

    def _posts(self, value: object, depth: int) -> Iterator[Post]:
        try:
            if isinstance(value, dict) and depth < _DEEPEST_CONTAINER:
                yield from self._record(value, depth + 1)
            elif isinstance(value, list) and records(value) and depth < _DEEPEST_CONTAINER:
                yield from self._each(value, depth + 1)
            elif self._is_bare_id(value) or not isinstance(value, str):
                raise RecordError("not a post")
            else:
                yield self._flat({"text": value})
        except RecordError as error:
            self._log.reject(str(error))

    def _each(self, values: object, depth: int) -> Iterator[Post]:
        for value in values if isinstance(values, list) else [values]:
            yield from self._posts(value, depth)

    def _record(self, record: Record, depth: int) -> Iterator[Post]:
        declared = format_of_record(record)
        is_mapped = "text" in self._chosen and isinstance(getter(self._chosen["text"])(record), str)
        if "thread_hash" in record and isinstance(record.get("thread_posts"), list):
            posts = list(self._each(record["thread_posts"], depth))
            if self._on_prediction and (reading := reading_in(record, posts, self._log)):
                self._on_prediction(reading)
            yield from posts
        elif is_mapped and not (declared and (declared.fields or declared.choices)):
            yield self._with_score(self._flat(record), record)
        elif post := post_from_own_record(record):
            self._log.recognise("chtrumor's own records")
            yield self._with_score(post, record)
        elif declared:
            yield from self._declared(declared, record, depth)
        elif rows := _frame_records(record):
            yield from self._each(rows, depth)
        elif "includes" in record or any(map(is_v2, records(record.get("data"))[:1])):
            yield from self._x_page(XPage(record))
        elif "text" in record and is_v2(record):
            yield from self._x_page(XPage({"data": record}))
        elif "commit" in record and (view := bluesky.jetstream_view(record)):
            yield from self._posts(view, depth)
        elif dig(record, "thread.post", "post.uri"):
            views = bluesky.thread_views(record["thread"] if dig(record, "thread.post") else record)
            yield from self._each(list(views), depth)
            if dig(record, "reply.parent.record.text"):
                self._on_parent(replace(bluesky.post_from_bluesky(dig(record, "reply.parent")), context=True))
        elif any(key in record for key in ("text", "full_text", "content")):
            yield self._with_score(self._flat(record), record)
        elif inside := [record[key] for key in _CONTAINERS if _holds_records(record.get(key))]:
            for value in inside:
                yield from self._each(value, depth)
        elif "errors" in record:
            self._log.note(
                "X sent an error in place of posts", dig(next(iter(records(record["errors"])), {}), "title")
            )
        elif _NOTICES.intersection(record) and "text" not in map(known_field, record):
            self._log.leave_out("notices")
        else:
            yield self._flat(record)

    def _declared(self, declared: Format, record: Record, depth: int) -> Iterator[Post]:
        self._log.recognise(declared.name)
        if declared.read:
            yield self._with_labels(declared.read(record), record)
        elif declared.own_fields:
            self._labelled_posts.add(declared, record, self._flat(declared.own_fields(record), is_task=True))
        elif declared.records:
            for path in declared.records.split("|"):
                yield from self.read_as(declared, listed_in(record, path))
        elif declared.fields:
            yield from self.read_as(declared, [record])
        for path in declared.more.split("|") if declared.more else ():
            yield from self._each(records(getter(path)(record)), depth)

    def read_as(self, declared: Format, listed: Iterable[Record]) -> Iterator[Post]:
        for record in listed:
            chosen = (getter(path)(record) for path in self._chosen.values())
            row = ["" if value is None or _holds_records(value) else str(value) for value in chosen]
            try:
                for post in declared_posts(
                    declared, record, self._declared_reader, row, self._log, self._attached
                ):
                    yield self._with_labels(post, record)
            except RecordError as error:
                self._log.reject(str(error))

    def _with_score(self, post: Post, record: Record) -> Post:
        if self._on_prediction and (score := score_in(record, post, self._log)):
            self._on_prediction(score)
        return post

    def _x_page(self, page: XPage) -> Iterator[Post]:
        self._log.recognise("X API v2")
        for tweet in page.tweets:
            try:
                yield self._with_labels(page.post(tweet), tweet)
                if parent := page.parent(tweet):
                    self._on_parent(parent)
            except RecordError as error:
                self._log.reject(str(error))

    def _with_labels(self, post: Post, record: Record) -> Post:
        """People add labels to a platform's own records."""
        for key, question in _LABEL_KEYS.items():
            if record.get(key) is not None and question not in self._options.columns:
                post = replace(post, **{question.value: read_label(question, str(record[key]), self._log)})
        return post

    def _flat(self, record: Record, *, is_task: bool = False) -> Post:
        """A record of no known shape is a table's row, with its keys for headers."""
        cells = dict(_flat_cells(record, "", 3))
        keys, row = tuple(cells), list(cells.values())
        if reader := self._row_readers.get((keys, is_task)) or self._new_row_reader(keys, row, is_task):
            return reader.post(row)
        self._is_bare_id(dig(record, "id_str", "tweet_id", "id") if len(record) == 1 else None)
        raise RecordError("no text")

    def _new_row_reader(self, keys: tuple[str, ...], row: list[str], is_task: bool) -> RowReader | None:
        # JSON leaves out what is empty, so a chosen key need not be in every record.
        paths = {
            field: key.removeprefix("data.") if is_task else key
            for field, key in self._options.columns.items()
        }
        chosen = {field: key if key in keys else "" for field, key in paths.items()}
        indexes, texts = guess_columns(keys, [row], without_labels(chosen) if is_task else chosen, self._log)
        if "text" not in indexes:
            self._refusal = self._refusal or no_text_column(self._log.name, keys, texts)
            return None
        if not is_task:
            self._log.recognise(f"JSON records with the text in {texts[0][:40]!r}")
        if len(self._row_readers) > _KEPT_SHAPES:
            self._row_readers.clear()
        reader = self._row_reader(keys, indexes, None if is_task else self._content_ids)
        return self._row_readers.setdefault((keys, is_task), reader)

    def _row_reader(self, keys: Iterable[str], indexes: dict[str, int], ids: ContentIds | None) -> RowReader:
        unread = [field for field, path in self._options.columns.items() if not path]
        return RowReader(list(keys), indexes, self._log, ids, lambda: self._options.day_first, unread=unread)

    def _is_bare_id(self, value: object) -> bool:
        post_id = parse_id(value)
        if post_id and tweet_time(post_id):
            self._bare_ids.append(post_id)
            return True
        return False


def _frame_records(record: Record) -> list[Record]:
    """The rows of a data frame that was saved by columns or by index, as pandas does."""
    values = list(record.values())
    headers, rows = record.get("columns"), record.get("data")
    if isinstance(headers, list) and isinstance(rows, list):
        return [dict(zip(map(str, headers), row, strict=False)) for row in rows if isinstance(row, list)]
    if not all(map(_holds_records, values)):
        return []
    if all(key.isdigit() for key in record):
        return [{"id": key, **row} for key, row in record.items() if isinstance(row, dict)]
    columns = [value if isinstance(value, dict) else dict(enumerate(value)) for value in values]
    for key, column in zip(record, columns, strict=True):
        is_text = known_field(key) == "text" and any(isinstance(cell, str) for cell in column.values())
        if is_text and all(str(index).isdigit() for index in column):
            return [dict(zip(record, (other.get(at) for other in columns), strict=True)) for at in column]
    return []


def _holds_records(value: object) -> bool:
    return isinstance(value, dict | list)


def _flat_cells(record: Record, prefix: str, levels: int) -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flat_cells(value, f"{prefix}{key}.", levels - 1) if levels else ()
        elif not isinstance(value, list):
            yield prefix + key, "" if value is None else str(value)
        elif len(value) == 1 and isinstance(value[0], str):
            yield prefix + key, value[0]
        elif known_field(prefix + key) != "text" or not value:
            try:
                yield prefix + key, json.dumps(value, ensure_ascii=False) if value else ""
            except RecursionError:
                raise RecordError("the JSON is nested too deeply") from None
        else:  # a list is never a post's text
            yield f"list of {prefix}{key} items", ""
