"""The Thread page's button that saves a case study, and the form that words one."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.cases.cases import MAX_NOTE_LENGTH, MAX_TITLE_LENGTH, all_cases, save_case
from chtrumor_core.desk.posts.conversation import Conversation
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import escape, show_message, show_note
from chtrumor_core.ui.shared.roles import lock
from chtrumor_core.ui.shell.frame import CASES, errors_shown

_EARLIER_SHOWN = 5
_BEING_SAVED, _SAVED = "case-being-saved", "case-saved"


def save_case_button(store: Store, conversation: Conversation, model: ModelFolder) -> None:
    locked = lock(Right.PRESENT)
    if conversation.reading is None and not locked["disabled"]:
        has_replies = bool(conversation.thread.replies)
        reason = "The model has yet to read this thread" if has_replies else "A case study needs replies"
        locked = {"disabled": True, "help": reason}
    if st.button("Save as case study", icon=":material/co_present:", key="save-case", **locked):
        st.session_state[_BEING_SAVED] = conversation, model
        st.session_state.pop(_SAVED, None)
    # The session remembers the open dialog, because a rerun would otherwise close it during typing.
    being_saved = st.session_state.get(_BEING_SAVED)
    if being_saved and being_saved[0].thread.id == conversation.thread.id:
        _save_dialog(store, *being_saved)


def wording_form(key: str, title: str = "", note: str = "") -> tuple[str, str] | None:
    """The title and the note, once they are submitted."""
    with st.form(key, border=False):
        # There is no max_chars, because a browser would silently drop a longer paste.
        title = st.text_input("Title", title, help=f"Up to {MAX_TITLE_LENGTH} characters")
        hint = f"Shown under the title. Up to {MAX_NOTE_LENGTH:,} characters"
        note = st.text_area("Note", note, help=hint, placeholder="What should the audience notice?")
        return (title, note) if st.form_submit_button("Save", type="primary") else None


def _stop_saving() -> None:
    st.session_state.pop(_BEING_SAVED, None)


@st.dialog("Save as a case study", on_dismiss=_stop_saving)
@errors_shown()
def _save_dialog(store: Store, conversation: Conversation, model: ModelFolder) -> None:
    thread, reading, body = conversation.thread, conversation.reading, st.empty()
    with body.container():
        show_note("It keeps the posts and the model's reading as they are now, whatever comes in later.")
        if earlier := all_cases(store, thread.id)[:_EARLIER_SHOWN]:
            links = (f'<a href="cases?case={one.id}"><bdi>{escape(one.title)}</bdi></a>' for one in earlier)
            st.html(f'<div class="small">Already saved as {", ".join(links)}.</div>')
        wording = wording_form(f"save-case-{thread.id}")
    if wording and reading:
        if _SAVED not in st.session_state:  # Save may be pressed again while it is at work
            st.session_state[_SAVED] = save_case(store, thread, reading, model, *wording, annotator())
        _stop_saving()
        with body.container():
            show_message("success", "Saved. It is listed under Case studies.")
            icon, parameters = ":material/arrow_forward:", {"case": str(st.session_state[_SAVED])}
            st.page_link(CASES, label="Open the case study", icon=icon, query_params=parameters)
