"""The name that work is saved under. Without a login, it is asked for when first needed, and remembered."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

import streamlit as st

from chtrumor_core.desk.access import member
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.phrasing import one_line
from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.widgets import showing

_COOKIE = "chtrumor_annotator"
_CHOSEN, _PROMPT = "annotator", "name-prompt"
_YEAR_SECONDS = 365 * 24 * 3600
# A widget's label is Markdown, so it shows only the start of a name that has no Markdown characters.
_PLAIN_START = re.compile(r"(?:[^\W_]|[ '’]|-(?!-)){0,14}")

_prompt = st.components.v2.component(
    "name_prompt",
    js=script("shared/name_prompt.js"),
    css=Path(__file__).with_name("name_prompt.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def annotator() -> str:
    """Returns the user's name, which is empty until they have given one."""
    if person := member():
        return person.address
    remembered = st.session_state.get(_CHOSEN) or unquote(str(st.context.cookies.get(_COOKIE, "")))
    return remembered or os.environ.get("CHTRUMOR_NAME", "")


def name_prompt() -> None:
    """Adds a dialog that opens when something can't be saved without a name."""
    with st.container(key="name-prompt-place"):
        if not annotator():
            _prompt(
                key=_PROMPT,
                data={"longest": MAX_NAME_LENGTH},
                on_name_change=lambda: _choose(st.session_state[_PROMPT].get("name") or ""),
            )
        elif _CHOSEN in st.session_state:
            # Percent-encoding leaves nothing that could end the string or the script.
            name = quote(annotator(), safe="")
            cookie = f"{_COOKIE}={name}; max-age={_YEAR_SECONDS}; path=/; samesite=strict"
            st.html(f'<script>document.cookie = "{cookie}"</script>', unsafe_allow_javascript=True)


def name_field() -> None:
    """Shows the name, and lets the person change it."""
    if member():
        return
    start = _PLAIN_START.findall(annotator())[0]
    label = f"Your name: {start}{'…' * (start != annotator())}".removesuffix(": ")
    with st.popover(label, icon=":material/person:", type="tertiary", key="your-name"):
        showing(
            annotator(),
            st.text_input,
            "Your labels are saved under",
            key="name-field",
            on_change=lambda: _choose(st.session_state["name-field"]),
            max_chars=MAX_NAME_LENGTH,
        )


def _choose(typed: str) -> None:
    if name := one_line(typed)[:MAX_NAME_LENGTH]:
        st.session_state[_CHOSEN] = name
