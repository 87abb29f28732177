"""Shows that the worker is behind, and redraws the page when it has caught up."""

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.claims.related import waiting_count
from chtrumor_core.desk.queue.queue import scoring_state
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.claim.repeats import show_grouping
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown


def catching_up(store: Store, stream: Stream, model_id: str) -> None:
    state = scoring_state(store, stream, model_id, 0)
    with st.container():
        if state.scored < state.sources or waiting_count(store):
            _follow(store, stream, model_id)


@st.fragment(run_every=3)
@errors_shown()
def _follow(store: Store, stream: Stream, model_id: str) -> None:
    state = scoring_state(store, stream, model_id, 0)
    if state.scored < state.sources:
        show_work(store, Duty.SCORING, "Scoring posts", state.scored, state.sources)
    elif not show_grouping(store):
        st.rerun()
