"""A post as a JSON record and as a table's row."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from typing import BinaryIO

from chtrumor_core.records.posts import Post

# A file's namespace means nothing outside its workspace, so only a platform's is written.
POST_COLUMNS = tuple(
    field.name.replace("namespace", "platform") for field in fields(Post) if field.name != "votes"
)
FLAG_COLUMNS = ("check_worthy", "makes_claim", "harmful", "has_media", "cut_off", "invented", "context")
# JSON allows these inside strings, but many programs end a line at them.
_LINE_ENDS = ("\x85", "\u2028", "\u2029")


def post_to_record(post: Post) -> dict[str, object]:
    """Every field in JSON's types, None where unknown."""
    return {name: getattr(post, name) for name in POST_COLUMNS} | {
        "created_at": post.created_at.isoformat() if post.created_at else None,
        "stance": post.stance.value if post.stance else None,
        "veracity": post.veracity.value if post.veracity else None,
        "links": list(post.links),
    }


def post_to_row(post: Post) -> dict[str, str]:
    """Every field as text, empty where unknown. `write_table` makes it safe for spreadsheets."""
    return {name: as_cell(value) for name, value in post_to_record(post).items()}


def write_json_lines(records: Iterable[Mapping[str, object]], out: BinaryIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    for record in records:
        line = encode(record)
        for character in _LINE_ENDS:
            if character in line:
                line = line.replace(character, f"\\u{ord(character):04x}")
        out.write(line.encode() + b"\n")


def as_cell(value: object) -> str:
    if isinstance(value, list):
        return " ".join(value)
    return "" if value is None else str(int(value) if isinstance(value, bool) else value)
