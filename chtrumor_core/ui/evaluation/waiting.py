"""Follows the worker while it catches up, and redraws the page when a model is done."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.predictions.evaluating import threads_read
from chtrumor_core.desk.predictions.rivals import request_scores, scored_and_labelled, stop_scoring
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.catalog.library import name_in_use
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.store.work import JobState
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown

_POLL_SECONDS = 1.5


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def wait_for_scores(store: Store, stream: Stream, rankers: Sequence[ModelFolder]) -> None:
    for ranker in rankers:
        scored, labelled = scored_and_labelled(store, stream.id, ranker.id)
        if scored == labelled:
            st.rerun()
        task = f"Scoring the labelled posts with {ranker.name}"
        if ranker.name == name_in_use(ranker.kind):
            show_work(store, Duty.SCORING, task, scored, labelled)
            continue
        job, key = request_scores(store, stream, ranker, annotator()), f"comparison-{ranker.id}"
        with st.container(horizontal=True, vertical_alignment="center"):
            if job.error:
                show_message(
                    "error", f"{ranker.name} has scored {scored:,} of {labelled:,} posts. {job.error}"
                )
                st.button("Try again", f"retry-{key}", on_click=_try_again, args=(store, stream, ranker))
                continue
            if job.state == JobState.RUNNING:
                show_work(store, Duty.COMPARING, task, scored, labelled)
            else:
                show_note(f"{ranker.name} is waiting for the worker…")
            st.button("Stop", f"stop-{key}", on_click=stop_scoring, args=(store, job.id, annotator()))


def _try_again(store: Store, stream: Stream, ranker: ModelFolder) -> None:
    request_scores(store, stream, ranker, annotator(), again=True)


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def wait_for_readings(store: Store, stream: Stream, model_id: str) -> None:
    read, threads = threads_read(store, stream, model_id)
    if read == threads:
        st.rerun()
    show_work(store, Duty.READING, "Reading threads", read, threads)
