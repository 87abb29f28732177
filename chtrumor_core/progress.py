"""The callback through which long work reports its progress to a terminal, a page or the database."""

from collections.abc import Callable

# It takes the task, the amount done, and the total if that is known.
Progress = Callable[[str, int, int | None], None]


def silent(task: str, done: int, total: int | None) -> None:
    """Report to nobody."""


def labelled(progress: Progress, label: str) -> Progress:
    """Wraps a callback so that each task is labelled with its round."""
    return lambda task, done, total: progress(f"{label}: {task}", done, total)
