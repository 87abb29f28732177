"""Guards against one race that turns the page white, on a Streamlit that `turn_taking` doesn't fit.

A polling fragment's request can wait behind the run that switches to another page. It still names the old
page, so starting it makes the browser clear the new one, and the next update has nowhere to go. Streamlit
drops requests for vanished fragments when they arrive; this drops them again when their turn comes.
"""

from functools import wraps
from typing import Any

from streamlit.runtime.scriptrunner import RerunData, ScriptRunner


def drop_stale_fragment_runs() -> None:
    run_script = getattr(ScriptRunner, "_run_script", None)
    if run_script is None:  # a later Streamlit
        return

    @wraps(run_script)
    def run_unless_stale(runner: Any, request: RerunData) -> None:
        storage, fragments = getattr(runner, "_fragment_storage", None), request.fragment_id_queue
        if storage is None or not fragments or any(map(storage.contains, fragments)):
            run_script(runner, request)

    ScriptRunner._run_script = run_unless_stale  # type: ignore[method-assign,assignment]
