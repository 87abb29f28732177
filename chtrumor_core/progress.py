"""How long work reports to whoever started it: a terminal, a page or the worker's status row."""

from collections.abc import Callable

# What is being done, how much of it is done, and how much there is if that is known.
Progress = Callable[[str, int, int | None], None]


def silent(task: str, done: int, total: int | None) -> None:
    """Report to nobody."""


def labelled(progress: Progress, label: str) -> Progress:
    """For one of several rounds of the same work."""
    return lambda task, done, total: progress(f"{label}: {task}", done, total)
