"""Sources: getting posts in, and labels out."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.ui.live import live_panel
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.sources.fact_checks import fact_checks_tab
from chtrumor_core.ui.sources.imports import import_history, watch_imports
from chtrumor_core.ui.sources.public_sets import public_sets
from chtrumor_core.ui.sources.streams import stream_list
from chtrumor_core.ui.sources.tabs import linked_tabs
from chtrumor_core.ui.sources.upload import paste_panel, upload_panel

TABS = {
    "upload": "Upload or paste",
    "public": "Sample and public sets",
    "fact-checks": "Fact-checks",
    "live": "Live",
    "streams": "Streams and exports",
    "history": "Past imports",
}

with page("Sources") as store:
    watch_imports(store)
    tabs = linked_tabs(TABS)
    with tabs["upload"]:
        if allowed(Right.IMPORT):
            with st.container(border=True):
                st.subheader("Upload files")
                upload_panel(store)
            with st.container(border=True):
                st.subheader("Paste posts")
                paste_panel(store)
    with tabs["public"]:
        if allowed(Right.IMPORT):
            public_sets(store)
    with tabs["fact-checks"]:
        fact_checks_tab(store)
    with tabs["live"]:
        if allowed(Right.COLLECT):
            live_panel(store)
    with tabs["streams"]:
        stream_list(store)
    with tabs["history"]:
        import_history(store)
