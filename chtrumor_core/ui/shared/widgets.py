"""Widgets whose value lives elsewhere: in the address, or in the database."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from chtrumor_core.errors import ChtrumorError
from chtrumor_core.ui.shared.markup import show_message


def showing(
    value: Any, widget: Callable[..., Any], label: str, /, *options: Any, key: str, **more: Any
) -> None:
    """Draws `widget` with `value` in it.

    Streamlit sends a value from the session's state only once. A browser that misses it, because a rerun
    overtook it or a menu was closed, shows the default and reports that back as a change. So the value is
    the default too.
    """
    keep_in_step(key, value)
    if "index" in more or "value" in more:
        # A clearable widget can't have a default, so its value is set on each run.
        st.session_state[key] = value
    elif widget is st.selectbox:
        more["index"] = options[0].index(value)
    else:
        more["default" if widget in (st.pills, st.segmented_control, st.multiselect) else "value"] = value
    widget(label, *options, key=key, **more)


def keep_in_step(key: str, value: object) -> None:
    """Sets the widget's value only if it differs. Setting it on every run could undo a click in transit."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value


def attempt(place: str, action: Callable[..., object], *arguments: object, **options: object) -> None:
    """Runs a widget's callback. `show_failure(place)` shows its error."""
    st.session_state.pop(f"failure-{place}", None)
    try:
        action(*arguments, **options)
    except ChtrumorError as error:
        st.session_state[f"failure-{place}"] = str(error)


def show_failure(place: str, opening: str = "", *, lasting: bool = False) -> None:
    """Shows the error once. In a fragment that polls, `lasting` keeps it until the next attempt."""
    state, key = st.session_state, f"failure-{place}"
    if failure := state.get(key) if lasting else state.pop(key, None):
        show_message("error", opening + failure)
