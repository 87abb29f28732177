"""Correcting the text that was read from a picture."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.pictures.correcting import correct_picture_text, corrector_of
from chtrumor_core.readers.limits import TEXT_CHARACTERS
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import errors_shown

_SAVES = "picture-corrections"


def correct_text_button(store: Store, post: Post) -> None:
    """Shows nothing for a post without a picture."""
    if not (post.picture and may(Right.IMPORT)):
        return
    # A new key after each save closes the menu.
    key = f"correct-{key_of(post.id)}-{st.session_state.get(_SAVES, 0)}"
    menu = st.popover("Correct the text", icon=":material/edit:", type="tertiary", key=key, on_change="rerun")
    if not menu.open:
        st.session_state.pop(f"{key}-seen", None)
        return
    stored = post.picture_text or ""
    seen = st.session_state.setdefault(f"{key}-seen", stored)
    with menu, st.form(f"{key}-form", border=False, width=440), errors_shown():
        text = st.text_area(
            "What the picture says", seen, 200, TEXT_CHARACTERS // 2, f"picture-text-{key_of(post.id)}"
        )
        earlier = f"Last corrected by {by}. " if (by := corrector_of(store, post.picture)) else ""
        show_note(f"{earlier}Every copy of the picture gets this text, and is scored and matched again.")
        if st.form_submit_button("Save the text", type="primary"):
            st.session_state[f"{key}-seen"] = stored  # a refusal shows it
            correct_picture_text(store, post.picture, text, annotator(), seen)
            st.session_state[_SAVES] = st.session_state.get(_SAVES, 0) + 1
            st.rerun()
