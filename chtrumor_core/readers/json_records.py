"""JSON records of any known shape, and the wrappers around them, to posts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from chtrumor_core.posts import Post, Question
from chtrumor_core.readers.errors import ColumnsError, RecordError, ids_only
from chtrumor_core.readers.ids import parse_id, tweet_time
from chtrumor_core.readers.json_shapes import flat_cells, frame_records, holds_records, is_v2, platform_reader
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.own_records import post_from_own_record
from chtrumor_core.readers.platforms import bluesky
from chtrumor_core.readers.platforms.x_v2 import XPage
from chtrumor_core.readers.predictions import OnPrediction, reading_in, score_in
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.columns import guess_columns, known_field, no_text_column
from chtrumor_core.readers.tables.rows import ContentIds, RowReader
from chtrumor_core.readers.values import Record, dig, read_label, records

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
    *("data", "tweet", "statuses", "tweets", "posts", "feed", "results", "items", "records"),
    *("ancestors", "status", "descendants", "children"),
)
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
    ) -> None:
        self._on_prediction = on_prediction
        self._options, self._log, self._on_parent = options, log, on_parent
        self._content_ids = ContentIds(log)
        self._row_readers: dict[tuple[str, ...], RowReader] = {}
        self._bare_ids: list[str] = []
        self._refusal: ColumnsError | None = None

    def read(self, values: Iterable[object]) -> Iterator[Post]:
        has_posts = False
        for value in values:
            for post in self._posts(value, 0):
                has_posts = True
                yield post
        if not has_posts and self._bare_ids:
            raise ids_only(self._log.name, self._bare_ids)
        if not has_posts and self._refusal:
            raise self._refusal

    def _posts(self, value: object, depth: int) -> Iterator[Post]:
        try:
            if isinstance(value, dict) and depth < _DEEPEST_CONTAINER:
                yield from self._record(value, depth)
            elif self._is_bare_id(value) or not isinstance(value, str):
                raise RecordError("not a post")
            else:
                yield self._flat({"text": value})
        except RecordError as error:
            self._log.reject(str(error))

    def _record(self, record: Record, depth: int) -> Iterator[Post]:
        if "thread_hash" in record and isinstance(record.get("thread_posts"), list):
            posts = [post for one in record["thread_posts"] for post in self._posts(one, depth + 1)]
            if self._on_prediction and (reading := reading_in(record, posts, self._log)):
                self._on_prediction(reading)
            yield from posts
        elif post := self._single(record):
            yield self._with_score(post, record)
            for reply in records(dig(record, "data.replies")):  # Reddit nests them
                yield from self._posts(reply, depth + 1)
        elif rows := frame_records(record):
            for row in rows:
                yield from self._posts(row, depth + 1)
        elif "includes" in record or any(map(is_v2, records(record.get("data"))[:1])):
            yield from self._x_page(XPage(record))
        elif "text" in record and is_v2(record):
            yield from self._x_page(XPage({"data": record}))
        elif dig(record, "thread.post", "post.uri"):
            for view in bluesky.thread_views(record["thread"] if dig(record, "thread.post") else record):
                yield from self._posts(view, depth + 1)
            if dig(record, "reply.parent.record.text"):
                self._on_parent(replace(bluesky.post_from_bluesky(dig(record, "reply.parent")), context=True))
        elif any(key in record for key in ("text", "full_text", "content")):
            yield self._with_score(self._flat(record), record)
        elif inside := [record[key] for key in _CONTAINERS if holds_records(record.get(key))]:
            for item in (
                item for value in inside for item in (value if isinstance(value, list) else [value])
            ):
                yield from self._posts(item, depth + 1)
        elif "errors" in record:
            self._log.note(
                "X sent an error in place of posts", dig(next(iter(records(record["errors"])), {}), "title")
            )
        elif not _NOTICES.intersection(record) or "text" in map(known_field, record):
            yield self._flat(record)

    def _with_score(self, post: Post, record: Record) -> Post:
        if self._on_prediction and (score := score_in(record, post, self._log)):
            self._on_prediction(score)
        return post

    def _single(self, record: Record) -> Post | None:
        """The post, if the record is exactly one in a known shape."""
        if "text" in self._options.columns:
            return self._flat(record) if isinstance(dig(record, self._options.columns["text"]), str) else None
        if post := post_from_own_record(record):
            return post
        if reader := platform_reader(record):
            return self._labelled(reader(record), record)
        view = bluesky.jetstream_view(record) if "commit" in record else None
        return bluesky.post_from_bluesky(view) if view else None

    def _x_page(self, page: XPage) -> Iterator[Post]:
        for tweet in page.tweets:
            try:
                yield self._labelled(page.post(tweet), tweet)
                if parent := page.parent(tweet):
                    self._on_parent(parent)
            except RecordError as error:
                self._log.reject(str(error))

    def _labelled(self, post: Post, record: Record) -> Post:
        """People add labels to a platform's own records."""
        for key, question in _LABEL_KEYS.items():
            if record.get(key) is not None:
                post = replace(post, **{question.value: read_label(question, str(record[key]), self._log)})
        return post

    def _flat(self, record: Record) -> Post:
        """A record of no known shape is a table's row, with its keys for headers."""
        cells = dict(flat_cells(record, "", 3))
        keys, row = tuple(cells), list(cells.values())
        if reader := self._row_readers.get(keys) or self._new_row_reader(keys, row):
            return reader.post(row)
        self._is_bare_id(dig(record, "id_str", "tweet_id", "id") if len(record) == 1 else None)
        raise RecordError("no text")

    def _new_row_reader(self, keys: tuple[str, ...], row: list[str]) -> RowReader | None:
        # JSON leaves out what is empty, so a chosen key need not be in every record.
        chosen = {field: key if key in keys else "" for field, key in self._options.columns.items()}
        indexes, text_candidates = guess_columns(keys, [row], chosen, self._log)
        if "text" not in indexes:
            self._refusal = self._refusal or no_text_column(self._log.name, keys, text_candidates)
            return None
        if len(self._row_readers) > _KEPT_SHAPES:
            self._row_readers.clear()
        reader = RowReader(keys, indexes, self._log, self._content_ids, lambda: self._options.day_first)
        return self._row_readers.setdefault(keys, reader)

    def _is_bare_id(self, value: object) -> bool:
        post_id = parse_id(value)
        if post_id and tweet_time(post_id):
            self._bare_ids.append(post_id)
            return True
        return False
