"""Ends a process together with its parent, which holds the other end of its standard input."""

import os
import threading
from collections.abc import Callable


def when_input_closes(stop: Callable[[], object]) -> None:
    # On Windows, loading a library waits for any read of the standard input. So the pipe is moved aside.
    pipe = os.dup(0)
    with open(os.devnull, "rb") as nothing:  # noqa: PTH123
        os.dup2(nothing.fileno(), 0)

    def watch() -> None:
        os.read(pipe, 1)
        stop()

    threading.Thread(target=watch, daemon=True).start()
