"""The COVID threads of Cheng et al.: a table of claims with a table of replies each, or all in one."""

import csv
import gzip
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from chtrumor_core.datasets.copies import Copy, Wanted
from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Post, Stance, Veracity

_CLAIMS = "twitter.csv"
_ONE_TABLE = ("threads.csv", "threads.csv.gz")
_COLUMNS = ("id", "conversation_id", "in_reply_to_id", "created_at", "text", "stance", "veracity")
_VERACITIES = {"T": Veracity.TRUE, "F": Veracity.FALSE, "U": Veracity.UNVERIFIED}
_STANCES = {stance.value for stance in Stance}

WANTED = Wanted(files=(_CLAIMS, "twitter/*.csv", *_ONE_TABLE), archives=("covid*rumor*",))


def find_table(copy: Copy) -> Callable[[], Path] | None:
    """Returns a function that reads the set as one table.

    Its file names are common, so first lines are checked.
    """
    for table in copy.files(*_ONE_TABLE):
        if re.match(",".join(_COLUMNS) + r"\s+c\d+,", _opening(table)):
            return table.absolute
    for claims in copy.files(_CLAIMS):
        if _opening(claims).startswith("No.,label,content,source"):
            return lambda: _join(claims, copy.scratch / "threads.csv")
    return None


def mend(post: Post) -> Post:
    """Many published claims have "qwertyu" wherever they should have "that"."""
    if "qwertyu" in post.text:
        post = replace(post, text=post.text.replace("qwertyu", "that"), raw_text=post.raw_text or post.text)
    return replace(post, topic="covid-19")


def _opening(table: Path) -> str:
    try:
        with (gzip.open if table.suffix.lower() == ".gz" else open)(table, "rb") as file:
            return file.read(200).decode("utf-8-sig", errors="replace")
    except (OSError, EOFError, zlib.error):
        return ""


def _join(claims: Path, target: Path) -> Path:
    with target.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([_COLUMNS, *_joined_rows(claims)])
    return target


def _joined_rows(claims: Path) -> Iterator[tuple[str, ...]]:
    """Yields the claims that have replies. If several name one table of replies, the first gets it."""
    unclaimed = {table.stem: table for table in claims.parent.glob("*.csv")}
    has_threads = False
    for claim in _rows(claims):
        table = unclaimed.pop(claim.get("source", ""), None)
        replies = [reply for reply in _rows(table) if reply.get("comment")] if table else []
        if not replies or not claim.get("content"):
            continue
        has_threads = True
        source = f"c{claim['No.']}"
        yield source, source, "", "", claim["content"], "", _VERACITIES.get(claim["label"].upper(), "")
        for number, reply in enumerate(replies, start=1):
            stance = reply.get("stance", "").lower()
            known_stance = stance if stance in _STANCES else ""
            time = reply.get("time", "")
            yield f"{source}-{number}", source, source, time, reply["comment"], known_stance, ""
    if not has_threads:
        raise InputError(
            f"No tables of replies lie beside {claims.name}. Give the whole Data/twitter folder."
        )


def _rows(table: Path) -> list[dict[str, str]]:
    try:
        with table.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            return [
                {column: value.strip() for column, value in row.items() if column}
                for row in csv.DictReader(file, restval="")
            ]
    except (OSError, csv.Error) as error:
        raise InputError(f"Can't read {table.name} ({error}). Download the set again.") from error
