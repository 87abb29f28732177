"""Follows the imports that the worker runs, and reports on them."""

from typing import Any

import streamlit as st

from chtrumor_core.desk.background import Duty, find_job, recent_jobs, stream_being_filled
from chtrumor_core.phrasing import counted
from chtrumor_core.readers import ReadReport
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job
from chtrumor_core.ui.queue.held import forget_held_list
from chtrumor_core.ui.shared.markup import show_message, show_note, show_table
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import QUEUE, errors_shown

_WATCHED, _OPENED, _FINISHED = "watched-job", "opened-job", "finished-job"
_JOBS_LISTED = 30


def watch(job_id: int) -> None:
    """The page will show the job's progress, and open its stream as soon as that has some posts."""
    st.session_state[_WATCHED] = job_id
    st.session_state.pop(_FINISHED, None)


def open_stream(name: str) -> None:
    forget_held_list()
    st.switch_page(QUEUE, query_params={"stream": name})


def watch_imports(store: Store, stream_shown: str | None = None) -> None:
    """Takes up one slot on the page whatever it shows, so that what follows it keeps its place."""
    with st.container(key="imports"):
        if _WATCHED in st.session_state:
            _follow(store)
        elif (job := st.session_state.get(_FINISHED)) and not _filled_another(job, stream_shown):
            with st.container(horizontal=True, wrap=False):
                with st.container():
                    show_outcome(job)
                st.button("Close", on_click=st.session_state.pop, args=(_FINISHED, None), type="tertiary")


def _filled_another(job: Job, stream: str | None) -> bool:
    return stream is not None and (job.result or {}).get("stream", stream) != stream


@st.fragment(run_every=0.5)
@errors_shown()
def _follow(store: Store) -> None:
    job = find_job(store, st.session_state.get(_WATCHED, 0))
    if job and not job.finished:
        show_work(store, Duty.JOBS, f"Importing {job.title}")
        if st.session_state.get(_OPENED) != job.id and (name := stream_being_filled(store, job)):
            st.session_state[_OPENED] = job.id
            open_stream(name)
        return
    st.session_state.pop(_WATCHED, None)
    st.session_state[_FINISHED] = job
    if job and job.result and "stream" in job.result and st.session_state.get(_OPENED) != job.id:
        open_stream(job.result["stream"])
    st.rerun()


def show_outcome(job: Job) -> None:
    if job.error:
        show_message("error", job.error)
    elif job.result:
        reading: dict[str, Any] = job.result["reading"]
        show_message("warning" if reading["rejected_count"] else "success", job.result["summary"])
        for sentence in filter(None, (" ".join(ReadReport(**reading).overview()), *reading["warnings"])):
            show_note(sentence)
        if rejected := reading["rejected"]:
            with st.expander(f"{counted(reading['rejected_count'], 'rejected row')}, with line and reason"):
                show_table(
                    [{"File": file, "Line": line, "Reason": reason} for file, line, reason in rejected]
                )
    else:
        show_note(f"{job.title}: {job.state}")


def import_history(store: Store) -> None:
    jobs = recent_jobs(store, _JOBS_LISTED)
    if not jobs:
        show_note("Uploads and downloads are listed here, each with what was added and what was rejected.")
    for job in jobs:
        with st.container(gap="xsmall"):
            show_note(f"{job.title} · {minute(job.created_at)} UTC")
            show_outcome(job)
