"""Story: one rumour in all its wordings, what the desk knows about it, and our check."""

import streamlit as st

from chtrumor_core.desk.posts.conversation import stream_showing
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.desk.stories.evidence import pins_of
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.ui.claim.already_checked import already_checked_panel
from chtrumor_core.ui.claim.decision import story_desk_panel
from chtrumor_core.ui.queue.steps import steps_bar
from chtrumor_core.ui.shared.location import QueueView, current_stream
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import QUEUE, STORY, page
from chtrumor_core.ui.story.drafting import draft_button
from chtrumor_core.ui.story.evidence import evidence_panel
from chtrumor_core.ui.story.opening import heading, requested_story, return_notice
from chtrumor_core.ui.story.pinning import Pinboard, pinned_list
from chtrumor_core.ui.story.wordings import wordings_panel

with page("Story") as store:
    streams, ranker = all_streams(store), find_model(ModelKind.RANKER)
    opened = requested_story(store, ranker.id)
    if opened is None:
        show_message("info", "This address names no story in the workspace.")
        st.page_link(QUEUE, label="Pick a story from the queue", icon=":material/arrow_back:")
        st.stop()

    if "stream" not in st.query_params and (holder := stream_showing(store, opened.top.post_id or "")):
        st.query_params["stream"] = holder.name
    view = QueueView.from_url(current_stream(streams)) if streams else None
    if view:
        steps_bar(store, view, ranker.id, opened.top.post_id, STORY)
    return_notice(store, opened)
    board = Pinboard(store, opened.story.id, pins_of(store, opened.story))
    evidence, desk = st.container(key="stacks").columns([1.25, 1])
    with evidence:
        with st.container(border=True, key="panel-story"):
            heading(store, opened, view)
        with st.container(border=True, key="panel-checked"):
            st.subheader("Already checked?")
            already_checked_panel(store, opened.top.id, opened.story.states, board)
        with st.container(border=True, key="panel-evidence"):
            evidence_panel(board, opened, view)
    with desk:
        story_desk_panel(store, opened.story.id, opened.turn, opened.top.sentence)
        with st.container(border=True, key="panel-pinned", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.subheader("Pinned evidence")
                draft_button(store, opened.story.id)
            pinned_list(board)
    with evidence, st.container(border=True, key="panel-wordings"):
        wordings_panel(store, opened, view)
