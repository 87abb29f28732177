"""The values in JSON lines and JSON documents, one at a time."""

import json
import re
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any, TextIO

import ijson

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.account_archive import ASSIGNMENT
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.report import FileLog

_START = re.compile(r"""\s*(\{\s*["'}]|\[\s*([\]{]|\[\s*\{|"?\d{11,}"?\s*[,\]]|"(\\.|[^"\\])*"\s*[,\]]))""")
# JSON below a comment or a damaged line must not be taken for plain text.
_KEY = re.compile(r'^[ \t]*(\[?\{ ?)?"\w+" ?: ?["\d\[{]', re.MULTILINE)
_BETWEEN_VALUES = re.compile(r"[\s,;\ufeff\x1e]*")
_DECODER = json.JSONDecoder(strict=False)
_FIRST_LINES = 6

_Events = Iterator[tuple[str, Any]]


def is_json(head: str) -> bool:
    return bool(_START.match(head) or ASSIGNMENT.match(head) or _is_json_further_down(head))


def _is_json_further_down(head: str) -> bool:
    openings = _KEY.findall(head[:4000])
    return len(openings) > 1 or any(openings)


def json_values(text: TextIO, size: int, log: FileLog, lists: Collection[str]) -> Iterator[object]:
    """Yields each line's value, or a document's. An array at the top yields its items.

    A bad line is rejected, and a bad document raises InputError. A document too large to parse at once is
    streamed: each item of the `lists`, which are dotted paths, then comes alone in a copy of its wrapping.
    """
    lines = iter(partial(text.readline, limits.JSON_RECORD_CHARACTERS + 1), "")
    first = list(islice(lines, _FIRST_LINES))
    if _are_json_lines(first):
        return _in_lines(chain(first, lines), log)
    text.seek(0)
    assignment = ASSIGNMENT.match(text.read(200))
    text.seek(0)
    text.read(assignment.end() if assignment else 0)
    return _in_document(text, size, log, lists)


def _are_json_lines(first: list[str]) -> bool:
    opening = next((line.strip() for line in first if line.strip()), "")
    is_document = opening.startswith(("[", "window.", "Grailbird.")) or opening.endswith(("{", "[", ","))
    if is_document or any(len(line) > limits.JSON_RECORD_CHARACTERS for line in first[:1]):
        return False
    whole = [line for line in first if line.lstrip().startswith("{") and line.rstrip().endswith("}")]
    return bool(whole) and sum(bool(line.strip()) for line in first) > 1


def _in_lines(lines: Iterator[str], log: FileLog) -> Iterator[object]:
    for log.line, line in enumerate(lines, 1):
        if len(line) > limits.JSON_RECORD_CHARACTERS:
            raise _too_large(log)
        try:
            values = _parsed(line)
        except (ValueError, RecursionError) as error:
            log.reject(f"not valid JSON ({_cause(error)})")
        else:
            yield from values


def _in_document(text: TextIO, size: int, log: FileLog, lists: Collection[str]) -> Iterator[object]:
    log.place, log.line = "record", 0
    try:
        values = _parsed(text.read()) if size <= limits.JSON_DOCUMENT_BYTES else _streamed(text, log, lists)
        for log.line, value in enumerate(values, 1):
            yield value
    except (ValueError, RecursionError, ijson.JSONError) as error:
        where = f" after record {log.line:,}" if log.line else ""
        if isinstance(error, json.JSONDecodeError):
            where = f" at line {error.lineno:,}, column {error.colno:,}"
        raise InputError(
            f"{log.name} is not valid JSON{where} ({_cause(error)}). Correct it there, or export it again."
        ) from None


def _parsed(text: str) -> list[object]:
    """Tools that append to a file leave several values in a row."""
    values, position = [], 0
    while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        value, position = _DECODER.raw_decode(text, position)
        values += value if isinstance(value, list) else [value]
    return values


def _cause(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    message = error.msg if isinstance(error, json.JSONDecodeError) else str(error).partition("\n")[0]
    return message[:80].removesuffix(" at").removesuffix(" starting").lower()


def _too_large(log: FileLog) -> LimitError:
    return LimitError(
        f"{log.name} has a JSON record of over {limits.JSON_RECORD_CHARACTERS // limits.MEBIBYTE} MB. "
        "Save it with a post on each line."
    )


class _LimitedReader:
    """Feeds ijson, and refuses a record once it has passed the limit."""

    def __init__(self, text: TextIO, log: FileLog) -> None:
        self._text, self._log = text, log
        self.record_length = 0

    def read(self, size: int) -> bytes:
        self.record_length += size
        if self.record_length > limits.JSON_RECORD_CHARACTERS:
            raise _too_large(self._log)
        return self._text.read(size).encode()


def _streamed(text: TextIO, log: FileLog, lists: Collection[str]) -> Iterator[object]:
    # ijson.items needs memory in the square of the nesting depth, so records are built from plain events.
    reader = _LimitedReader(text, log)
    events = ijson.basic_parse(reader, multiple_values=True)
    for first in events:
        items = _items(events) if first[0] == "start_array" else _pieces(first, events, "", lists)
        for item in items:
            reader.record_length = 0
            yield item


def _pieces(first: tuple[str, Any], events: _Events, path: str, lists: Collection[str]) -> Iterator[object]:
    """The value, or copies of it that each hold one item of a list, with the fields that came before."""
    leads_to_a_list = any(one.startswith(path) for one in lists)
    if first[0] == "start_array" and path[:-1] in lists:
        yield from ([item] for item in _items(events))
    elif first[0] == "start_array" and leads_to_a_list:
        for event in iter(events.__next__, ("end_array", None)):
            yield from ([piece] for piece in _pieces(event, events, path, lists))
    elif first[0] == "start_map" and leads_to_a_list:
        fields: dict[str, object] = {}
        was_split = False
        for _, key in iter(events.__next__, ("end_map", None)):
            event = next(events)
            if event[0].startswith("start") and any(f"{one}.".startswith(f"{path}{key}.") for one in lists):
                was_split = True
                yield from (fields | {key: one} for one in _pieces(event, events, f"{path}{key}.", lists))
            else:
                fields[key] = _built(event, events)
        if not was_split:
            yield fields
    else:
        yield _built(first, events)


def _items(events: _Events) -> Iterator[object]:
    return (_built(event, events) for event in iter(events.__next__, ("end_array", None)))


def _built(first: tuple[str, Any], events: _Events) -> object:
    kind, value = first
    if kind == "start_map":
        return {key: _built(next(events), events) for _, key in iter(events.__next__, ("end_map", None))}
    if kind == "start_array":
        return list(_items(events))
    return float(value) if kind == "number" and not isinstance(value, int) else value
