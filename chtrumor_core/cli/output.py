"""Where a command's results and progress go."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as ProgressBars

from chtrumor_core.errors import InputError
from chtrumor_core.progress import Progress

OutputOption = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write to this file instead of the terminal.")
]


@contextmanager
def open_output(path: Path | None, inputs: Sequence[Path] = ()) -> Iterator[BinaryIO]:
    """Yields standard output, or a file that replaces an older one only when it is complete."""
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give -o the name of a file.")
    if path.is_file() and any(given.exists() and path.samefile(given) for given in inputs):
        raise InputError(f"{path} is being read, and would be lost. Give -o another name.")
    # A device or a pipe can't be swapped for a finished file.
    in_place = path.exists() and not path.is_file()
    partial = path if in_place else path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as out:
            yield out
        if not in_place:
            partial.replace(path)
    except OSError as error:
        if error.filename not in (None, str(partial)):  # it is about an input
            raise
        cause = error.strerror or error
        raise InputError(f"Can't write {path}: {cause}. Choose another place with -o.") from error
    finally:
        if not in_place:
            with suppress(OSError):
                partial.unlink()


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    note(f"warning: {message}")


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Shows a progress bar on a terminal. In a log, it prints a line as each step starts."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bars = ProgressBars(
        *columns, TimeRemainingColumn(), console=console, transient=True, redirect_stdout=False
    )
    current = None

    def report(task: str, done: int, total: int | None) -> None:
        nonlocal current
        if task != current:
            current = task
            if not console.is_terminal:
                note(f"{task}...")
                return
            for finished in bars.task_ids:
                bars.remove_task(finished)
            bars.add_task(task, total=total)
            bars.start()
        for bar in bars.task_ids:
            bars.update(bar, completed=done, total=total)

    try:
        yield report
    finally:
        if bars.task_ids:
            bars.stop()
