"""Evaluate: how good are the models on this stream?"""

import streamlit as st

from chtrumor_core.desk.posts.streams import holds_invented_posts
from chtrumor_core.ui.evaluation.choices import RANKING, choose
from chtrumor_core.ui.evaluation.rankers import rankers_panel
from chtrumor_core.ui.evaluation.threads import threads_panel
from chtrumor_core.ui.shared.location import current_stream, stream_picker
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import page, streams_or_stop

with page("Evaluate") as store:
    streams = streams_or_stop(store, "there is nothing to measure")
    stream = current_stream(streams)
    with st.container(horizontal=True, vertical_alignment="center"):
        stream_picker(streams, stream)
        choices = choose(store, stream)
    if holds_invented_posts(store, stream.id):
        show_message(
            "warning",
            "This stream holds invented posts, which are model-labelled: "
            "the figures show how the page works, not how good the models are.",
        )
    (rankers_panel if choices.subject == RANKING else threads_panel)(store, stream, choices)
