"""`chtrumor backup` and `chtrumor restore`."""

import os
import shlex
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from chtrumor_core.cli.output import note, terminal_progress, warn
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted


def backup(
    place: Annotated[
        str | None,
        typer.Argument(metavar="[FILE|FOLDER]", help="By default, a new file in the current folder."),
    ] = None,
    output: Annotated[str | None, typer.Option("--output", "-o", help="The same, as an option.")] = None,
) -> None:
    """Save the database, your models and your data sets in one file. The dashboard can keep running."""
    from chtrumor_core.desk.backups.backups import back_up

    if place and output:
        raise InputError("Say once where the backup goes: with -o or without it.")
    chosen = place or output or "."
    if chosen.endswith(("/", os.sep)):
        Path(chosen).mkdir(parents=True, exist_ok=True)
    with terminal_progress() as progress:
        path = back_up(Path(chosen), progress)
    note(f"Saved {decimal(path.stat().st_size)}. `chtrumor restore` brings it back.")
    typer.echo(path)


def restore(
    file: Annotated[Path, typer.Argument(help="A backup, or a chtrumor database file.")],
) -> None:
    """Replace the workspace with a backup, after saving a copy of what is there. Stop the dashboard first."""
    from chtrumor_core.desk.backups import restoring

    with terminal_progress() as progress:
        restored = restoring.restore(file, progress)
    counts = {noun: restored.rows[f"{noun}s"] for noun in ("stream", "post", "annotation")}
    if restored.made_at:
        counts["model"] = restored.models
    listed = ", ".join(counted(count, noun) for noun, count in counts.items())
    what = f"the backup of {restored.made_at:%Y-%m-%d %H:%M} UTC" if restored.made_at else "the database"
    typer.echo(f"Restored {what}: {listed}.")
    if restored.damaged:
        warn(f"The database that was here is damaged. It has been moved to {restored.damaged}.")
    if restored.earlier and restored.damaged:
        typer.echo(f"The models and data sets that were here are in {restored.earlier}.")
    elif restored.earlier:
        typer.echo(f"To undo this: chtrumor restore {shlex.quote(str(restored.earlier))}")
    if restored.started_collectors:
        warn("Collectors that were running then will go on with the dashboard. See `chtrumor collect list`.")
    if restored.left_out:
        warn(f"The replaced folders had hidden files or links, so they are kept in {restored.left_out}.")
