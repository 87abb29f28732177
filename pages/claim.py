"""Claim: has anyone checked it, and what did we decide?"""

import streamlit as st

from chtrumor_core.desk.posts.conversation import stream_showing
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.ui.claim.already_checked import already_checked_panel
from chtrumor_core.ui.claim.decision import desk_panel
from chtrumor_core.ui.claim.opening import post_panel, requested_claim
from chtrumor_core.ui.claim.repeats import repeats_panel
from chtrumor_core.ui.queue.steps import steps_bar
from chtrumor_core.ui.shared.location import QueueView, current_stream
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import CLAIM, QUEUE, page

with page("Claim") as store:
    streams, ranker = all_streams(store), find_model(ModelKind.RANKER)
    claim = requested_claim(store, ranker.id)
    if claim is None:
        show_message("info", "This address names no claim in the workspace.")
        st.page_link(QUEUE, label="Pick a claim from the queue", icon=":material/arrow_back:")
        st.stop()

    # A bare link to a claim opens in a stream that holds it. A claim outlives its streams.
    if "stream" not in st.query_params and (holder := stream_showing(store, claim.post_id or "")):
        st.query_params["stream"] = holder.name
    view = QueueView.from_url(current_stream(streams)) if streams else None
    if view:
        steps_bar(store, view, ranker.id, claim.post_id, CLAIM)
    evidence, desk = st.container(key="stacks").columns([1.25, 1])
    with evidence:
        with st.container(border=True):
            post_panel(store, claim, view)
        with st.container(border=True, key="panel-checked"):
            st.subheader("Already checked?")
            already_checked_panel(store, claim.id)
    with desk:
        desk_panel(store, claim.id, claim.sentence)
    # Last, since a large workspace's vectors take seconds to read the first time.
    with evidence, st.container(border=True, key="panel-repeats"):
        st.subheader("Repeats")
        repeats_panel(store, claim.id, view)
