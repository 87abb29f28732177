"""Saves the stances that are corrected in the tree.

That is a component of its own, in a fragment, so that a click doesn't send the whole thread again.
"""

import json

import streamlit as st

from chtrumor_core.desk.annotation.annotating import annotate, current_labels
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import Question
from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.keys import Command, receipts_for, receive
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.ui.thread.tree.rows import standing
from chtrumor_core.ui.thread.tree.view import show_tree

_NAME = "stance-corrections"
_component = st.components.v2.component(
    "stance_corrections",
    js=script("shared/keys/outbox.js", "thread/tree/correcting.js"),
    isolate_styles=False,
)


def tree_panel(opened: OpenThread) -> None:
    thread = opened.conversation.thread
    labels = current_labels(opened.store, [post.id for post in thread.replies], opened.stream)
    with st.container(gap=None):
        show_tree(thread, opened.conversation.reading, labels)
        _corrections(opened)


@st.fragment
@errors_shown()
def _corrections(opened: OpenThread) -> None:
    touched: set[str] = st.session_state.setdefault(f"{_NAME}-touched", set())

    def save(command: Command) -> str:
        # What was on screen comes back with the click, which may be resent from another thread's page.
        post_id, suggestion, model_id = json.loads(command.items[0])
        touched.add(post_id)
        annotate(
            opened.store,
            post_id,
            Question.STANCE,
            command.value,
            command.author(),
            suggestion,
            model_id,
            picked_by=PickedBy.THREAD,
            action=command.id,
        )
        return ""

    receive(_NAME, save)
    posts = [post for post in opened.conversation.thread.replies if post.id in touched]
    labels = current_labels(opened.store, [post.id for post in posts], opened.stream)
    data = {
        "model": opened.model.id,
        "labels": [(post.id, standing(post, labels.of(post.id, Question.STANCE))) for post in posts],
        **receipts_for(_NAME),
    }
    _component(key=_NAME, data=data, on_outbox_change=lambda: None)
