"""Tabs whose choice lives in the URL, so that a reload or a link opens the same one."""

from collections.abc import Mapping

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from chtrumor_core.ui.shared.widgets import keep_in_step

_KEY = "sources-tabs"


def linked_tabs(titles: Mapping[str, str]) -> dict[str, DeltaGenerator]:
    """`titles` are by the name that `?tab=` takes."""
    names = {title: name for name, title in titles.items()}

    def remember() -> None:
        st.query_params["tab"] = names[st.session_state[_KEY]]

    keep_in_step(_KEY, titles.get(st.query_params.get("tab", ""), next(iter(names))))
    return dict(zip(titles, st.tabs(list(names), key=_KEY, on_change=remember), strict=True))
