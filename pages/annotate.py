"""Annotate: one post at a time, by keyboard."""

import streamlit as st

from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.errors import NameNeededError
from chtrumor_core.ui.annotate.deck import deck, leave_if_deleted
from chtrumor_core.ui.annotate.guidelines import guidelines_html
from chtrumor_core.ui.annotate.items import add_styles
from chtrumor_core.ui.annotate.toolbar import toolbar
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import page, streams_or_stop

with page("Annotate") as store:
    add_styles()
    streams = streams_or_stop(store, "there is nothing to label")
    assignment = toolbar(streams)
    if not assignment.annotator:  # the queue depends on who is labelling
        show_message("info", str(NameNeededError()))
        st.stop()
    work, guidelines = st.container(key="stacks").columns([3, 1], gap="medium")
    with work:
        deck(store, assignment, ModelIds.in_use())
    with guidelines:
        st.html(guidelines_html(assignment.question))
    leave_if_deleted(store, assignment.stream)
