"""The JSON lines that chtrumor writes, which are read exactly: nothing is repaired or derived again."""

from dataclasses import fields
from typing import Any

from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.platforms.building import checked_id
from chtrumor_core.readers.repair import checked_length, storable
from chtrumor_core.readers.times import parse_time
from chtrumor_core.readers.values import Record, parse_count, platform_named, web_link, web_links
from chtrumor_core.records.posts import Post, Stance, Veracity
from chtrumor_core.writers.records import FLAG_COLUMNS

# No other tool writes these together.
OWN_MARKS = frozenset({"id", "text", "raw_text", "cut_off", "invented"})


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise ValueError(f"not a {kind.__name__}")
    return value


def _text(value: object) -> str:
    return storable(checked_length(_exactly(str, value)))


_PARSERS: dict[str, Any] = {
    **{field.name: _text for field in fields(Post) if field.name not in ("namespace", "votes")},
    **dict.fromkeys(("id", "parent_id", "conversation_id"), lambda value: checked_id(_text(value))),
    **dict.fromkeys(FLAG_COLUMNS, lambda value: _exactly(bool, value)),
    **dict.fromkeys(("reposts", "likes", "followers"), parse_count),
    "created_at": parse_time,
    "stance": Stance,
    "veracity": Veracity,
    "url": web_link,
    "links": lambda value: web_links(_exactly(list, value)),
}


def post_from_own_record(record: Record) -> Post | None:
    """None for a record that chtrumor did not write, or that was edited into another spelling."""
    if not record.keys() >= OWN_MARKS or not record["id"]:
        return None
    if record["text"] is None:
        raise RecordError("no text")
    try:
        values = {
            name: parse(record[name]) for name, parse in _PARSERS.items() if record.get(name) is not None
        }
        return Post(**values, namespace=platform_named(record.get("platform"), is_own=True))
    except (ValueError, RecordError):
        return None
