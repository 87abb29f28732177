"""Shortlist: who is checking what, and what is waiting?"""

import streamlit as st

from chtrumor_core.ui.claim.decision import unsent_edits
from chtrumor_core.ui.shared.annotator import name_field
from chtrumor_core.ui.shared.handoff import handoff_menu
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.shortlist.board import board_panel

with page("Shortlist") as store:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.title("Shortlist")
        with st.container(width="content"):
            handoff_menu(store, None)
        st.page_link("pages/settings.py", label="Desk settings")
        name_field()
    with st.container(key="unsent-edits"):
        unsent_edits(store)
    board_panel(store)
