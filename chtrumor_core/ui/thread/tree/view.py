"""Draws the tree."""

from pathlib import Path

import streamlit as st

from chtrumor_core.phrasing import counted
from chtrumor_core.records.labels import Labels
from chtrumor_core.records.posts import Stance, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.palette import STANCE_COLOURS, STANCE_WORDS
from chtrumor_core.ui.thread.tree.rows import tree_rows

_component = st.components.v2.component(
    "reply_tree",
    js=script("thread/tree/outline.js", "thread/tree/tree.js"),
    css=Path(__file__).with_name("tree.css").read_text(encoding="utf-8"),
    isolate_styles=False,  # posts look as they do on the other pages
)


def show_tree(thread: Thread, reading: ThreadReading | None, labels: Labels | None = None) -> None:
    """Read-only without `labels`, and then the posts need not be stored."""
    data = {
        "heading": counted(len(thread.replies), "reply", "replies"),
        "rows": tree_rows(thread, reading, labels or Labels(())),
        "stances": {one: {"word": STANCE_WORDS[one], "colour": STANCE_COLOURS[one]} for one in Stance},
        "correctable": labels is not None,
    }
    _component(key=f"tree-{key_of(thread.id)}", data=data)
