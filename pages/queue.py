"""Queue: what should I look at?"""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.desk.queue.queue import queue_page
from chtrumor_core.desk.stories.stories import latest_turn
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.ui.claim.decision import unsent_edits
from chtrumor_core.ui.queue.card import card_styles, show_cards
from chtrumor_core.ui.queue.deciding import triage_keys
from chtrumor_core.ui.queue.filters import active_filters
from chtrumor_core.ui.queue.held import held_list
from chtrumor_core.ui.queue.status import status_line
from chtrumor_core.ui.queue.toolbar import nothing_matches, pager, toolbar
from chtrumor_core.ui.queue.welcome import welcome
from chtrumor_core.ui.shared.location import QueueView, current_stream
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.sources.imports import watch_imports

with page("Queue") as store:
    streams = all_streams(store)
    if not streams:
        welcome(store)
        st.stop()

    card_styles()
    view = QueueView.from_url(current_stream(streams))
    model = find_model(ModelKind.RANKER)
    held = held_list(store, view, model.id)
    with st.container(gap="xsmall"):
        toolbar(store, streams, view)
        watch_imports(store, view.stream.name)
        with st.container(key="unsent-edits"):
            unsent_edits(store)
        active_filters(view)
        status_line(store, view, model, held)
        with st.container(key="listing"), st.spinner("Going through the stream…"):
            listing = held.listing(store, view.page)
        turn = latest_turn(store)
        listed = queue_page(store, listing, view.page)
        if allowed(Right.TRIAGE):
            with st.container(key="keys"):
                triage_keys(store, view, listing, listed, turn)
        show_cards(store, view, listed, model.id)
    if listed.matching:
        pager(view, listed)
    elif listing.unfiltered:
        nothing_matches(view)
