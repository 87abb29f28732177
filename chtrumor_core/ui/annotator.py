"""Whose labels these are. Without a login, it is a name that the browser remembers."""

import getpass
import re
from urllib.parse import quote, unquote

import streamlit as st

from chtrumor_core.desk.access import member
from chtrumor_core.desk.streams import MAX_NAME_LENGTH
from chtrumor_core.ui.widgets import showing

_COOKIE = "chtrumor_annotator"
_CHOSEN = "annotator"
_YEAR_SECONDS = 365 * 24 * 3600
# A label is Markdown, so only as much of a name goes into one as can't be read as that.
_PLAIN_START = re.compile(r"(?:[^\W_]|[ '’]|-(?!-)){0,14}")


def annotator() -> str:
    if person := member():
        return person.address
    return st.session_state.get(_CHOSEN) or unquote(str(st.context.cookies.get(_COOKIE, ""))) or _login_name()


def name_field() -> None:
    if member():
        return

    def rename() -> None:
        st.session_state[_CHOSEN] = " ".join(st.session_state["name-field"].split()) or annotator()

    with st.popover(_label(annotator()), icon=":material/person:", type="tertiary", key="your-name"):
        showing(
            annotator(),
            st.text_input,
            "Your labels are saved under",
            key="name-field",
            on_change=rename,
            max_chars=MAX_NAME_LENGTH,
        )
    if _CHOSEN in st.session_state:  # outside the menu, which may have closed by now
        # Percent-encoding leaves nothing that could end the string or the script.
        cookie = f"{_COOKIE}={quote(annotator(), safe='')}; max-age={_YEAR_SECONDS}; path=/; samesite=strict"
        st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def _label(name: str) -> str:
    start = _PLAIN_START.findall(name)[0]
    return f"Your name: {start}{'…' * (start != name)}"


def _login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "me"
