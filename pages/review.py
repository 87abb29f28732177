"""Review: do the annotators agree, and what does the editor rule?"""

import streamlit as st

from chtrumor_core.ui.annotate.guidelines import NAMES
from chtrumor_core.ui.annotate.items import add_styles
from chtrumor_core.ui.annotate.toolbar import stream_choice
from chtrumor_core.ui.review.agreement import agreement_panel
from chtrumor_core.ui.review.disputes import disputes_panel
from chtrumor_core.ui.review.history import history_panel
from chtrumor_core.ui.shared.annotator import name_field
from chtrumor_core.ui.shared.url_choices import url_choice
from chtrumor_core.ui.shell.frame import page, streams_or_stop

VIEWS = {"agreement": "Agreement", "disputes": "Disputes", "history": "History"}

with page("Review") as store:
    add_styles()
    streams = streams_or_stop(store, "there are no labels to review")
    with st.container(horizontal=True, vertical_alignment="center"):
        stream = stream_choice(streams)
        view = url_choice("view", "View", VIEWS)
        question = None if view == "history" else url_choice("question", "Question", NAMES)
        name_field()
    if question is None:
        history_panel(store, stream)
    elif view == "disputes":
        disputes_panel(store, stream, question)
    else:
        agreement_panel(store, stream, question)
