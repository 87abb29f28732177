"""What `rank` and `thread` share to run on a cluster, and to write files that a workspace imports."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated

import typer

from chtrumor_core import cluster
from chtrumor_core.errors import InputError

_PANEL = "Large jobs"

RayOption = Annotated[
    str | None,
    typer.Option(
        "--ray",
        metavar="ADDRESS",
        help="Work on the Ray cluster whose head is at HOST:PORT. Its jsonl and parquet are importable.",
        rich_help_panel=_PANEL,
    ),
]
ImportableOption = Annotated[
    bool,
    typer.Option(
        "--importable",
        help="Write jsonl (or parquet, if -o ends so) that `chtrumor import` stores with its predictions.",
        rich_help_panel=_PANEL,
    ),
]


def chosen_format(given: str | None, output: Path | None, *, importable: bool, on_cluster: bool) -> str:
    if given == "parquet" and output is None:
        raise InputError("Parquet can't be shown in a terminal. Name a file with -o.")
    if importable and given not in (None, "jsonl", "parquet"):
        raise InputError(f"--importable needs --format jsonl or parquet, not {given}.")
    if given or not (importable or on_cluster):
        return given or "table"
    return "parquet" if output and output.suffix.lower() == ".parquet" else "jsonl"


def joined(address: str | None) -> AbstractContextManager[None]:
    return nullcontext() if address is None else cluster.connected(address)
