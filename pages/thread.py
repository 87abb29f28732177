"""Thread: what do the replies say?"""

import streamlit as st

from chtrumor_core.desk.posts.conversation import open_conversation, stream_showing
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.ui.live import conversation_tools
from chtrumor_core.ui.probe import heads_panel, probe_panel
from chtrumor_core.ui.shared.location import QueueView, current_stream
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import QUEUE, SOURCES, page, streams_or_stop
from chtrumor_core.ui.thread.charts import graph_panel, timeline_panel
from chtrumor_core.ui.thread.context import STYLE, OpenThread
from chtrumor_core.ui.thread.decision import desk_verdict
from chtrumor_core.ui.thread.digest import digest_panel
from chtrumor_core.ui.thread.effects import attention_with_effects
from chtrumor_core.ui.thread.navigation import navigation_bar, requested_post
from chtrumor_core.ui.thread.source import source_panel
from chtrumor_core.ui.thread.tree import tree_panel
from chtrumor_core.ui.thread.verdict import model_verdict, show_cautions, show_credit

with page("Thread") as store:
    streams = streams_or_stop(store, "there is no thread to show")
    # A bare link to a post opens in a stream that holds it.
    if "stream" not in st.query_params and (holder := stream_showing(store, st.query_params.get("post", ""))):
        st.query_params["stream"] = holder.name
    view = QueueView.from_url(current_stream(streams))
    ranker, model = find_model(ModelKind.RANKER), find_model(ModelKind.THREAD)
    post_id = requested_post(store, view, ranker.id)
    conversation = open_conversation(store, post_id, ranker.id, model.id) if post_id else None
    if conversation is None:
        missing = (
            f"The post {post_id} is not in this workspace."
            if post_id
            else f"No ranked post in “{view.stream.name}” has replies."
        )
        show_message("info", missing)
        st.page_link(QUEUE, label="Pick a post from the queue", icon=":material/arrow_back:")
        st.page_link(
            SOURCES,
            label="Open a set with conversations",
            icon=":material/add:",
            query_params={"tab": "public"},
        )
        st.stop()

    thread, opened = conversation.thread, OpenThread(store, view.stream, conversation, ranker, model)
    st.html(STYLE)
    navigation_bar(opened, view)
    reading = conversation.reading
    with st.container(border=True):
        source_panel(opened)
        conversation_tools(store, thread)
    # Each part has a container of its own, so that the tree keeps its folds when one above it appears.
    with st.container(gap="xsmall"):
        show_cautions(thread, reading)
        if reading:
            digest_panel(thread, reading, opened.stance_labels())
    left, right = st.columns(2, border=True, gap="xsmall")
    with left:
        model_verdict(opened)
    with right:
        desk_verdict(opened)
    with st.container(gap="xsmall"):
        if reading and reading.judged_replies:
            attention_with_effects(opened, reading)
            probe_panel(store, thread, reading, model)
    if thread.replies:
        tree_panel(opened)
    if reading and reading.judged_replies:
        with st.container(gap="xsmall"):
            graph_panel(opened, reading)
            timeline_panel(opened)
            heads_panel(store, thread, reading, model)
        show_credit(model)
