"""What a format's declaration holds, and how its paths are looked up in a record."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from chtrumor_core.readers.values import Record, records
from chtrumor_core.records.posts import Post

# Under this key a record finds the object that lists it, as a message finds its chat.
OWNER = "^"
NOTICES, MEDIA, DELETED = "notices", "media without text", "deleted posts"
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")

Getter = Callable[[Record], Any]
Choice = tuple[str | None, str, object]  # the annotator, the name of the question, and the answer


class From:
    """A value that a function makes from the values at some paths."""

    def __init__(self, convert: Callable[..., object], *paths: str) -> None:
        self.paths, self._convert, self._getters = paths, convert, [getter(path) for path in paths]

    def __call__(self, record: Record) -> object:
        return self._convert(*[get(record) for get in self._getters])


@dataclass(frozen=True, eq=False)
class Format:
    """One tool's or platform's records, whether they come as JSON or as a table's rows.

    A path is a header or dotted keys. "a|b" takes the first that has a value, and "https://x/{a}" fills in
    a template if all of its paths have values.
    """

    name: str
    # Paths that a record must all have, between commas. "kind=t1" asks for a value, and "|" means "or".
    marks: str
    fields: Mapping[str, str | From] = field(default_factory=dict)  # by the names of Post's fields
    namespace: str | From = ""
    records: str = ""  # where the posts are, if the marked object only lists them
    more: str = ""  # further records of any format, such as nested replies
    left_out: From | None = None  # the kind of record that is no post, if this is one
    pictures: From | None = None  # a list of the paths of its pictures, from its file's folder
    escaped: bool = False  # its texts have HTML entities
    # Its posts can arrive as a table's rows. Such marks ignore case, spaces and punctuation.
    in_tables: bool = True
    # A labelling tool carries the user's own fields, which are recognised like any table's columns.
    own_fields: Getter | None = None
    choices: Callable[[Record], Iterable[Choice]] | None = None
    read: Callable[[Record], Post] | None = None  # for a record whose structure paths can't describe

    @cached_property
    def alternatives(self) -> list[list[tuple[str, str]]]:
        """Each set of marks, as paths with the values that they must have."""
        marks = ([mark.strip().partition("=") for mark in one.split(",")] for one in self.marks.split("|"))
        return [[(path, value) for path, _, value in one] for one in marks]

    @cached_property
    def _getters(self) -> list[tuple[str, Getter]]:
        return [(name, getter(spec)) for name, spec in self.fields.items()]

    def values(self, record: Record) -> dict[str, Any]:
        """The fields that have a value, unchecked."""
        return {name: value for name, get in self._getters if (value := get(record)) is not None}

    def paths_of(self, name: str) -> list[str]:
        spec = self.fields.get(name, "")
        return [path for one in (spec.paths if isinstance(spec, From) else [spec]) for path in one.split("|")]


@cache
def getter(spec: str | From) -> Getter:
    """A function that gives the value in a record, or None if it is missing or empty."""
    if isinstance(spec, From):
        return spec
    if "{" in spec:
        pieces = _PLACEHOLDER.split(spec)
        layout = "{}".join(pieces[::2])
        return From(lambda *values: None if None in values else layout.format(*values), *pieces[1::2])
    paths = [(path, path.split(".") if "." in path else ()) for path in spec.split("|")]

    def first(record: Record) -> Any:
        for path, keys in paths:
            value = record.get(path)
            if value is None and keys:
                value = record.get(keys[0])
                for key in keys[1:]:
                    value = value.get(key) if isinstance(value, dict) else None
            if value is not None and value != "":
                return value
        return None

    return first


def listed_in(owner: Record, path: str) -> Iterator[Record]:
    """The objects at a path that may lead through lists. Each can reach its owner through OWNER."""
    key, _, rest = path.partition(".")
    for record in records(owner.get(key)):
        if rest:
            yield from listed_in(record, rest)
        else:
            yield {**record, OWNER: owner}


def paragraphs(*paths: str) -> From:
    """A text made of several, such as a title and a body. One that another repeats is left out."""
    return From(join_texts, *paths)


def join_texts(*values: object) -> str:
    texts = list(dict.fromkeys(one.strip() for one in values if isinstance(one, str) and one.strip()))
    starts = [text.strip(".… ") for text in texts]
    return "\n\n".join(
        text
        for text, start in zip(texts, starts, strict=True)
        if not any(len(other) > len(start) >= 20 and start in other for other in starts)
    )


def unless_zero(path: str) -> From:
    return From(lambda value: None if str(value) == "0" else value, path)
