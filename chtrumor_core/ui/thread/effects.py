"""The heatmap of a stored thread, whose Effect column fills in once the worker has measured it."""

import streamlit as st

from chtrumor_core.desk.predictions.studies import ask_for_study
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.ui.thread.heatmap import attention_panel

_TICKING = """
export default function ({ setTriggerValue }) {
  const timer = setInterval(() => setTriggerValue("tick", Date.now()), 1500);
  return () => clearInterval(timer);
}
"""
_ticker = st.components.v2.component("ticker", js=_TICKING)


@st.fragment
@errors_shown()
def attention_with_effects(opened: OpenThread, reading: ThreadReading) -> None:
    thread = opened.conversation.thread
    asked = ask_for_study(opened.store, thread, opened.model.id)
    study = asked.answer if isinstance(asked.answer, ThreadStudy) else None
    measuring = not (study or asked.error)
    with st.container(gap=None):
        with st.container(gap="xsmall"):
            attention_panel(thread, reading, study, measuring=measuring)
        if measuring:
            # `run_every` stops only on a rerun of the whole page, which would close a half-filled dialog.
            _ticker(key="effects-ticker", on_tick_change=lambda: None)
        elif asked.error:
            show_note(f"The replies' effects could not be measured. {asked.error}")
