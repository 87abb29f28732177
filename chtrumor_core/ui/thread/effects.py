"""The heatmap of a stored thread, whose Effect column fills in once the worker has measured it."""

import streamlit as st

from chtrumor_core.desk.studies import ask_for_study
from chtrumor_core.predictions import ThreadReading
from chtrumor_core.studies import ThreadStudy
from chtrumor_core.ui.frame import errors_shown
from chtrumor_core.ui.markup import show_note
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.ui.thread.heatmap import attention_panel


def attention_with_effects(opened: OpenThread, reading: ThreadReading) -> None:
    thread = opened.conversation.thread
    asked = ask_for_study(opened.store, thread, opened.model.id)
    study = asked.answer if isinstance(asked.answer, ThreadStudy) else None
    measuring = not (study or asked.error)
    with st.container(gap="xsmall"):
        attention_panel(thread, reading, study, measuring=measuring)
        if measuring:
            _wait(opened)
        elif asked.error:
            show_note(f"The replies' effects could not be measured. {asked.error}")


@st.fragment(run_every=1)
@errors_shown()
def _wait(opened: OpenThread) -> None:
    asked = ask_for_study(opened.store, opened.conversation.thread, opened.model.id)
    if asked.answer or asked.error:
        st.rerun()
