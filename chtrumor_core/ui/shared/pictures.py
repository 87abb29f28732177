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


def correct_text_button(store: Store, post: Post) -> None:
    """Shows nothing for a post without a picture."""
    if not (post.picture and may(Right.IMPORT)):
        return
    key = f"correct-{key_of(post.id)}"
    menu = st.popover("Correct the text", icon=":material/edit:", type="tertiary", key=key)
    with menu, st.form(f"{key}-form", border=False, width=440), errors_shown():
        text = st.text_area(
            "What the picture says", post.picture_text or "", height=200, max_chars=TEXT_CHARACTERS // 2
        )
        earlier = f"Last corrected by {by}. " if (by := corrector_of(store, post.picture)) else ""
        show_note(f"{earlier}Every copy of the picture gets this text, and is scored and matched again.")
        if st.form_submit_button("Save the text", type="primary"):
            correct_picture_text(store, post.picture, text, annotator())
            st.rerun()
