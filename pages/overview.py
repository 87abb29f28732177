"""Overview: how much is being said, and what is on the rise?"""

import streamlit as st

from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.ui.overview.catching_up import catching_up
from chtrumor_core.ui.overview.rising import rising_panel
from chtrumor_core.ui.overview.statuses import status_links
from chtrumor_core.ui.overview.volume import volume_panel
from chtrumor_core.ui.shared.handoff import handoff_menu
from chtrumor_core.ui.shared.location import current_stream, stream_picker
from chtrumor_core.ui.shell.frame import page, streams_or_stop

with page("Overview") as store:
    streams = streams_or_stop(store, "there is nothing to show")
    stream = current_stream(streams)
    with st.container(horizontal=True, vertical_alignment="center"):
        stream_picker(streams, stream)
        status_links(store, stream)
        st.space("stretch")
        with st.container(width="content"):
            handoff_menu(store, stream)
    ranker = find_model(ModelKind.RANKER)
    catching_up(store, stream, ranker.id)
    with st.container(gap="xsmall"):
        volume_panel(store, stream, ranker.id)
    with st.container(gap="xsmall"):
        rising_panel(store, stream, ranker.id)
