"""Controls whose value is a parameter of the URL. Without the parameter, the session's last value is used."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

import streamlit as st

from chtrumor_core.ui.shared.widgets import showing

Choice = TypeVar("Choice", bound=str)


def url_choice(name: str, label: str, words: Mapping[Choice, str], *, dropdown: bool = False) -> Choice:
    """Draws a choice, and returns the chosen key of `words`. The default is the first."""
    key, asked = f"url-{name}", _parameter(name)
    chosen = next((choice for choice in words if choice == asked), next(iter(words)))

    def switch() -> None:
        st.query_params[name] = str(st.session_state[key] or chosen)

    control = (
        partial(showing, chosen, st.selectbox, width=210)
        if dropdown
        else partial(showing, chosen, st.segmented_control)
    )
    control(
        label, list(words), key=key, on_change=switch, format_func=words.get, label_visibility="collapsed"
    )
    return chosen


def url_toggle(name: str, label: str, hint: str, *, disabled: bool = False) -> bool:
    key = f"url-{name}"

    def switch() -> None:
        st.query_params[name] = str(int(st.session_state[key]))

    is_on = _parameter(name) == "1" and not disabled
    showing(is_on, st.toggle, label, key=key, on_change=switch, help=hint, disabled=disabled)
    return is_on


def _parameter(name: str) -> str | None:
    key = f"last-url-{name}"
    if name in st.query_params:
        st.session_state[key] = st.query_params[name]
    elif key in st.session_state:
        st.query_params[name] = st.session_state[key]
    return st.query_params.get(name)
