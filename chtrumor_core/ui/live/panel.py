"""The Live tab of the Sources page."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.live.rechecking import plan_recheck, submit_recheck
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.store import Store
from chtrumor_core.ui.live import jobs
from chtrumor_core.ui.live.collectors import collector_list
from chtrumor_core.ui.live.conversation import link_panel
from chtrumor_core.ui.live.setup import setup_form
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import errors_shown


def live_panel(store: Store) -> None:
    with st.container(border=True):
        st.subheader("Follow a search")
        setup_form(store)
    collector_list(store)
    with st.container(border=True):
        st.subheader("Fetch a conversation")
        link_panel(store)
    with st.container(border=True):
        st.subheader("Recheck for deleted posts")
        if allowed(Right.DELETE):
            _recheck_panel(store)


@errors_shown()
def _recheck_panel(store: Store) -> None:
    show_note(
        "A post that has been deleted or hidden loses its text, author and links here, until it is public "
        "again. Its labels stay."
    )
    streams = {stream.name: stream.id for stream in all_streams(store)}
    name = st.selectbox(
        "Stream to recheck",
        streams,
        None,
        placeholder="Choose a stream",
        key="recheck-stream",
        on_change=jobs.forget,
        args=("recheck",),
        width=320,
    )
    result = jobs.show_job(store, "recheck", "Rechecking posts")
    jobs.show_result(result)
    succeeded = result and not result["notes"]
    if name and not (succeeded or jobs.is_running("recheck")):
        plan = plan_recheck(store, streams[name])
        show_message("info", plan.summary())
        if plan.ids and st.button("Recheck and blank"):
            jobs.start("recheck", submit_recheck(store, streams[name], annotator()))
