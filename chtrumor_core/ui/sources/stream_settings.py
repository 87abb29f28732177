"""Renaming and deleting a stream."""

import streamlit as st

from chtrumor_core.desk.live.collecting import all_collectors
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH, delete_stream, deletion_effects, rename_stream
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import errors_shown


@st.dialog("Rename the stream")
@errors_shown()
def rename_dialog(store: Store, stream: Stream) -> None:
    with st.form(f"rename-form-{stream.id}", border=False):
        name = st.text_input(
            "New name", stream.name, MAX_NAME_LENGTH, help="Links to the old name stop working."
        )
        submitted = st.form_submit_button("Save the name", type="primary")
    if submitted:
        rename_stream(store, stream, name)
        st.rerun()


@st.dialog("Delete the stream?")
@errors_shown()
def delete_dialog(store: Store, stream: Stream) -> None:
    effects = deletion_effects(store, stream.id)
    gold = f" and {counted(effects.gold_labels, 'gold label')}" if effects.gold_labels else ""
    show_message(
        "info",
        f"“{stream.name}” goes, with {counted(effects.posts, 'post')}{gold}. Posts in other streams stay.",
    )
    if effects.annotations:
        show_message(
            "warning",
            f"People have made {counted(effects.annotations, 'annotation')} on its posts. "
            "These leave the pages and no longer teach models. They stay in the export of the whole "
            "workspace, and come back if you import the posts again.",
        )
    keep_labels = bool(effects.annotations) and st.checkbox(
        "Keep the labelled posts in a stream of their own, for models to learn from"
    )
    if effects.triaged_claims:
        show_message(
            "warning",
            f"People have triaged {counted(effects.triaged_claims, 'claim')} found only in this stream. "
            "Each keeps its history and its first post, and comes back if you import the posts again.",
        )
    if effects.cases:
        keeping = counted(effects.cases, "case study", "case studies")
        show_message("warning", f"Its posts in {keeping} stay, until you delete those under Case studies.")
    if feeding := [one for one, _ in all_collectors(store) if one.stream_id == stream.id]:
        show_message("warning", f"This also removes {counted(len(feeding), 'collector')} set up to fill it.")
    with st.container(horizontal=True):
        if st.button("Delete the stream", type="primary"):
            with st.spinner("Deleting"):
                delete_stream(store, stream, keep_labels=keep_labels)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
