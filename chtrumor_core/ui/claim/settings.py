"""The forms for the desk's name, address and rating scale."""

from itertools import zip_longest

import streamlit as st

from chtrumor_core.desk.claims.newsroom import MOST_RATINGS, name_newsroom, set_scale, the_newsroom
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.records.newsroom import Rating
from chtrumor_core.records.triage import Verdict
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shell.frame import errors_shown

SETTINGS = "pages/settings.py"
_SPARE_ROWS = 2


def name_form(store: Store, key: str) -> bool:
    """Returns whether the form has just been saved."""
    newsroom = the_newsroom(store)
    with st.form(key, border=False):
        name = st.text_input("Your newsroom's name", newsroom.name or "", max_chars=MAX_NAME_LENGTH)
        url = st.text_input("Its web address", newsroom.url or "", placeholder="https://")
        is_saving = st.form_submit_button("Save name")
    with errors_shown():
        if is_saving:
            name_newsroom(store, name, url)
            show_message("success", "Saved. Drafts and ClaimReviews name it as their author.")
            return True
    return False


def scale_form(store: Store) -> None:
    scale = the_newsroom(store).scale
    show_note(
        "Name your ratings, and choose the nearest standard verdict for each. Empty a name to remove it. "
        "Checks that are already rated keep their rating."
    )
    turn = st.session_state.get("scale-turn", 0)
    ratings: list[Rating] = []
    with st.form(f"scale-{turn}", border=False):
        for row, old in zip_longest(range(min(MOST_RATINGS, len(scale) + _SPARE_ROWS)), scale):
            with st.container(horizontal=True, wrap=False):
                name = st.text_input(
                    f"Rating {row + 1}",
                    old.name if old else "",
                    placeholder="Another rating",
                    key=f"rating-{turn}-{row}",
                    label_visibility="collapsed",
                )
                verdict = st.selectbox(
                    f"Standard verdict {row + 1}",
                    list(Verdict),
                    list(Verdict).index(old.verdict if old else Verdict.MISLEADING),
                    format_func=lambda one: f"Counts as {one.label.lower()}",
                    width=215,
                    key=f"meaning-{turn}-{row}",
                    label_visibility="collapsed",
                )
            if name.strip() and verdict:
                ratings.append(Rating(name, verdict))
        is_saving = st.form_submit_button("Save scale")
    with errors_shown():
        if is_saving:
            set_scale(store, ratings)
            st.session_state.update({"scale-turn": turn + 1, "scale-saved": True})
            st.rerun()
    if st.session_state.pop("scale-saved", False):
        show_message("success", "Saved the scale.")
