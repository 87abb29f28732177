"""Where the desk's work on a stream stands."""

import streamlit as st

from chtrumor_core.desk.claims.triage import latest_event
from chtrumor_core.desk.queue.overview import status_counts
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.overview.remembered import remembered
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shell.frame import QUEUE


def status_links(store: Store, stream: Stream) -> None:
    for status, count in remembered(store, status_counts, stream, follows=latest_event(store)).items():
        st.page_link(
            QUEUE,
            label=f"**{count:,}** {status.label.lower()}",
            query_params=QueueView(stream, statuses=(status,)).parameters(),
            help="Open these stories in the Queue",
        )
