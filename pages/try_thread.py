"""Try a thread: what does the model make of one that I paste?"""

import streamlit as st

from chtrumor_core.desk.posts.conversation import Conversation
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.store.predictions.probes import Probe, ProbeKind
from chtrumor_core.ui.probe import heads_panel, probe_panel
from chtrumor_core.ui.probe.trying import keep_menu, paste_box, show_guide
from chtrumor_core.ui.probe.waiting import answer_to
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shared.scores import source_html
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.thread.context import STYLE, OpenThread
from chtrumor_core.ui.thread.digest import digest_panel
from chtrumor_core.ui.thread.effects import attention_with_effects
from chtrumor_core.ui.thread.tree import show_tree
from chtrumor_core.ui.thread.verdict import reading_panel, show_cautions, show_credit

with page("Try a thread") as store:
    ranker, model = find_model(ModelKind.RANKER), find_model(ModelKind.THREAD)
    st.html(STYLE)
    st.header("Try a thread")
    left, right = st.container(key="thread-top").columns([2.2, 1], gap="xsmall")
    with left:
        pasted = paste_box()
    beside = right.container(border=True, height="stretch")
    if pasted is None:
        with beside:
            show_guide()
        st.stop()

    thread, reading = pasted.thread, None
    with beside:
        st.html(source_html(thread.source, None))
        keep_menu(store, thread)
    with st.container():
        if thread.replies:
            probe = Probe(ProbeKind.READING, thread, model.id)
            reading = answer_to(store, probe, ThreadReading, "Reading the replies", "pasted")
        else:
            show_message("info", "The model reads a post's replies. Add some, each on a line of its own.")
    with st.container(gap="xsmall"):
        show_cautions(thread, reading)
        if reading:
            digest_panel(thread, reading, {})
            with st.container(border=True):
                reading_panel(Conversation(thread, None, reading), reading, model)
        if reading and reading.judged_replies:
            opened = OpenThread(store, None, Conversation(thread, None, reading), ranker, model)
            attention_with_effects(opened, reading)
            probe_panel(store, thread, reading, model)
    if thread.replies:
        show_tree(thread, reading)
    if reading and reading.judged_replies:
        heads_panel(store, thread, reading, model)
        show_credit(model)
