"""Data sets in the workspace: a folder for each, with a file of JSON lines for each part.

A part is a split, or a split with other labels, such as "claim-train".
"""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import fields
from datetime import datetime
from pathlib import Path
from typing import Any

from chtrumor_core import paths
from chtrumor_core.errors import WorkspaceError
from chtrumor_core.records.posts import Post, Stance, Veracity

_DEFAULTS = {field.name: field.default for field in fields(Post)}
_REVIVERS: dict[str, Any] = {
    "created_at": datetime.fromisoformat,
    "stance": Stance,
    "veracity": Veracity,
    "links": tuple,
}


def folder(name: str) -> Path:
    return paths.home() / "datasets" / name


def stored_parts(name: str) -> set[str]:
    return {file.stem for file in folder(name).glob("*.jsonl")}


@contextmanager
def staging(name: str) -> Iterator[Path]:
    """A temporary folder on the workspace's disk, from which a rename is atomic."""
    parent = folder(name).parent
    try:
        (paths.private_home() / parent.name).mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=f".{name}-", dir=parent) as temporary:
            yield Path(temporary)
    except OSError as error:
        raise WorkspaceError(
            f"Can't write to {parent}: {error.strerror or error}. "
            "Free some space, or set CHTRUMOR_HOME to a folder that you can write to."
        ) from error


def save(name: str, parts: Mapping[str, Sequence[Post]]) -> Path:
    """Nothing is replaced until every part is on disk. Stored parts that are not among these stay."""
    with staging(name) as staged:
        for part, posts in parts.items():
            with (staged / f"{part}.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(_to_line(post) for post in posts)
                file.flush()
                os.fsync(file.fileno())
        folder(name).mkdir(exist_ok=True)
        for part in parts:
            (staged / f"{part}.jsonl").replace(folder(name) / f"{part}.jsonl")
    return folder(name)


def read(name: str, part: str) -> list[Post]:
    path = folder(name) / f"{part}.jsonl"
    try:
        with path.open(encoding="utf-8") as file:
            posts = [_from_line(line) for line in file]
        if not posts:
            raise ValueError("it is empty")
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise WorkspaceError(
            f"{path} is damaged ({error}). Run `chtrumor datasets download {name} --again` "
            f"or `chtrumor datasets add {name} PATH`."
        ) from error
    return posts


def _to_line(post: Post) -> str:
    known = {key: value for key, default in _DEFAULTS.items() if (value := getattr(post, key)) != default}
    return json.dumps(known, default=datetime.isoformat) + "\n"


def _from_line(line: str) -> Post:
    values = {key: value for key, value in json.loads(line).items() if key in _DEFAULTS}
    for key in _REVIVERS.keys() & values.keys():
        values[key] = _REVIVERS[key](values[key])
    return Post(**values)
