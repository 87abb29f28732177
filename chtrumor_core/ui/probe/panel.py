"""Test the attention: three ways to see what the replies do to the verdict."""

from pathlib import Path

import streamlit as st

from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.store import Store
from chtrumor_core.store.predictions.probes import Probe, ProbeKind
from chtrumor_core.ui.probe.effects import show_effects
from chtrumor_core.ui.probe.leaving_out import show_leaving_out
from chtrumor_core.ui.probe.timeline import show_timeline
from chtrumor_core.ui.probe.waiting import answer_to
from chtrumor_core.ui.shell.frame import errors_shown


@st.fragment
@errors_shown()
def probe_panel(store: Store, thread: Thread, reading: ThreadReading, model: ModelFolder) -> None:
    if not thread.replies:
        return
    fold = st.expander("Test the attention", key="probe", on_change="rerun")
    if not fold.open:
        return
    with fold:
        st.html(Path(__file__).with_name("probe.css"))
        leaving_out, effects, timeline = st.tabs(
            ["Leave replies out", "Weight beside effect", "As the replies came in"]
        )
        with leaving_out:
            show_leaving_out(store, thread, reading, model.id)
        probe = Probe(ProbeKind.STUDY, thread, model.id)
        for tab, show in ((effects, show_effects), (timeline, show_timeline)):
            with tab:
                if study := answer_to(store, probe, ThreadStudy, "Testing the replies", show.__name__):
                    show(thread, reading, study)
