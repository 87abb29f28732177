"""Follows a fetch in the place where it was asked for."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from chtrumor_core.desk.background import Duty, find_job
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown

Result = dict[str, Any]


def start(key: str, job_id: int) -> None:
    st.session_state[f"fetching-{key}"] = job_id
    forget(key)
    st.rerun()


def forget(key: str) -> None:
    st.session_state.pop(f"fetched-{key}", None)


def is_running(key: str) -> bool:
    return f"fetching-{key}" in st.session_state


def show_job(
    store: Store, key: str, task: str, then: Callable[[Result], None] | None = None
) -> Result | None:
    """Shows progress or a failure. `then` runs once on success, and the result is returned from then on."""
    if is_running(key):
        _follow(store, key, task, then)
    elif job := st.session_state.get(f"fetched-{key}"):
        if job.error:
            show_message("error", job.error)
        return job.result
    return None


def show_result(result: Result | None) -> None:
    if result:
        show_message(
            "warning" if result["notes"] else "success", " ".join([result["summary"], *result["notes"]])
        )


@st.fragment(run_every=0.5)
@errors_shown()
def _follow(store: Store, key: str, task: str, then: Callable[[Result], None] | None) -> None:
    job = find_job(store, st.session_state.get(f"fetching-{key}", 0))
    if job and not job.finished:
        show_work(store, Duty.FETCHING, task)
        return
    st.session_state.pop(f"fetching-{key}", None)
    st.session_state[f"fetched-{key}"] = job
    if then and job and job.result:
        then(job.result)
    st.rerun()
