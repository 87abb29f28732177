"""Which thread is open, and the way back to the queue."""

from functools import partial

import streamlit as st

from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.store import Store
from chtrumor_core.ui.cases import save_case_button
from chtrumor_core.ui.queue.steps import steps_bar
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shell.frame import CLAIM, THREAD
from chtrumor_core.ui.thread.context import OpenThread


def requested_post(store: Store, view: QueueView, ranker_id: str) -> str | None:
    """The URL's post, else the stream's highest-ranked one that has replies."""
    if not st.query_params.get("post"):
        with_replies = QueueView(view.stream, filters=("replies",))
        entries = queue_page(store, with_replies.query(ranker_id), 1).entries
        if not entries:
            return None
        st.query_params.from_dict({**with_replies.parameters(), "post": entries[0].scored.post.id})
        st.rerun()
    return st.query_params["post"]


def navigation_bar(opened: OpenThread, view: QueueView) -> None:
    store, conversation = opened.store, opened.conversation
    save = partial(save_case_button, store, conversation, opened.model)
    steps_bar(store, view, opened.ranker.id, conversation.thread.id, THREAD, (CLAIM, "Open the claim"), save)
