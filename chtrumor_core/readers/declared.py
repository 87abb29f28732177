"""Reads the records of a declared format, whether they came as JSON or as a table's rows."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from chtrumor_core.readers.formats.declaration import MEDIA, Format, From
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.pictures.shelf import with_picture
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.rows import RowReader, is_set
from chtrumor_core.readers.values import Record
from chtrumor_core.readers.votes import votes_in
from chtrumor_core.records.copies import with_votes
from chtrumor_core.records.posts import Post, Question

Attached = Callable[[list[str]], list[tuple[str, str]]]  # from paths to pictures' ids and texts
_LISTS = ("links", "has_media")


def declared_posts(
    declared: Format,
    record: Record,
    reader: RowReader,
    row: Sequence[str],
    log: FileLog,
    attached: Attached | None = None,
) -> list[Post]:
    """A record that is no post is counted. `reader` adds the columns that a user named.

    A message's first picture joins its text, and each further one is a post of its own.
    """
    if declared.left_out and (kind := declared.left_out(record)):
        log.leave_out(str(kind))
        return []
    cells = _as_cells(declared.values(record))
    paths = declared.pictures(record) if declared.pictures else None
    shown = attached(paths) if attached and isinstance(paths, list) else []
    legible = [picture for picture in shown if picture[1]]
    if not (cells.get("text", "").strip() or reader.has_text_column or legible):
        log.leave_out(MEDIA if is_set(cells.get("has_media")) else "records without text")
        return []
    namespace = declared.namespace(record) if isinstance(declared.namespace, From) else declared.namespace
    post = reader.post(row, cells, str(namespace), escaped=declared.escaped, has_picture=bool(legible))
    if not shown:
        return [post]
    further = enumerate(legible[1:], 2)
    return [
        with_picture(post, *(legible or shown)[0]),
        *(with_picture(replace(post, id=f"{post.id}-{number}", text=""), *one) for number, one in further),
    ]


def _as_cells(values: Mapping[str, Any]) -> dict[str, str]:
    """A list or an object is never taken for a text, a name or an id."""
    return {
        name: value if isinstance(value, str) else str(value)
        for name, value in values.items()
        if name in _LISTS or not isinstance(value, list | dict)
    }


class LabelledPosts:
    """Gathers a labelling tool's posts, since a post can come once for each annotator."""

    def __init__(self, options: ReadOptions, log: FileLog) -> None:
        self._log, self._chosen = log, options.columns
        self._posts: dict[tuple[str, str], Post] = {}

    def add(self, declared: Format, record: Record, post: Post) -> None:
        choices = declared.choices(record) if declared.choices else ()
        votes = votes_in(choices, declared.name, self._chosen, self._log)
        key = post.id, post.text
        self._posts[key] = with_votes(self._posts.get(key, post), votes)

    def __iter__(self) -> Iterator[Post]:
        return iter(self._posts.values())


def without_labels(columns: Mapping[str, str]) -> dict[str, str]:
    """For a labelling tool's own fields: its labels are read as votes, and never as columns."""
    return {**columns, **dict.fromkeys((*Question, "label"), "")}
