"""Desk settings: who publishes the checks, on what scale, and which views send alerts."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.ui.claim.settings import name_form, scale_form
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.story.alerts import alerts_panel

with page("Desk settings") as store:
    st.title("Desk settings")
    if allowed(Right.ORGANISE):
        with st.container(border=True, width=720):
            st.subheader("Your newsroom")
            name_form(store, "newsroom")
        with st.container(border=True, width=720):
            st.subheader("Rating scale")
            scale_form(store)
        with st.container(border=True, width=720, key="alerts"):
            st.subheader("Alerts")
            alerts_panel(store)
