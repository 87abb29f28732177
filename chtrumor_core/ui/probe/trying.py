"""The parts of the "Try a thread" page that the Thread page lacks."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.desk.posts.trying import example_text, keep_thread, thread_in
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted
from chtrumor_core.readers.limits import PASTED_POSTS
from chtrumor_core.readers.pasted import PastedThread, Split
from chtrumor_core.records.posts import Thread
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shell.frame import THREAD, errors_shown

_TEXT, _SPLIT, _LAST = "tried-text", "tried-split", "tried-thread"
_SPLITS = {"Split posts automatically": None} | {split.capitalize(): split for split in Split}
_PLACEHOLDER = """@name: The source post comes first
@other: Then each reply, on a line or in a paragraph of its own
    @name: Indent an answer to a reply, or start it with >
The names are optional."""


def paste_box() -> PastedThread | None:
    text = st.text_area(
        "The source post, then its replies",
        key=_TEXT,
        height=250,
        placeholder=_PLACEHOLDER,
        persist_state="session",
        label_visibility="collapsed",
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Read the thread", type="primary")  # leaving the box is what sends its text
        split = st.selectbox(
            "Where posts end",
            _SPLITS,
            key=_SPLIT,
            persist_state="session",
            label_visibility="collapsed",
            width=240,
        )
        label, new = ("Clear", "") if text else ("Start from an invented example", example_text())
        change = {_TEXT: new, _SPLIT: next(iter(_SPLITS))}
        st.button(
            label, on_click=st.session_state.update, args=(change,), type="tertiary" if text else "secondary"
        )
    if not text.strip():
        return None
    try:
        pasted = _thread_in(text, _SPLITS[split])
    except InputError as error:
        show_message("error", str(error))
        return None
    replies = counted(len(pasted.thread.replies), "reply", "replies")
    show_note(" ".join([f"Read as {pasted.form}: a source and {replies}.", *pasted.notes]))
    return pasted


def _thread_in(text: str, split: Split | None) -> PastedThread:
    """Reads the pasted text. The result is cached in the session, so it is deleted when that ends."""
    asked, pasted = st.session_state.get(_LAST, (None, None))
    if asked != (text, split):
        pasted = thread_in(text, split)
        st.session_state[_LAST] = (text, split), pasted
    return pasted


def show_guide() -> None:
    st.html(
        '<div class="quiet"><p>You can paste:</p><ul>'
        "<li>posts as you would type them;</li><li>a conversation copied from X's web page;</li>"
        "<li>JSON lines, or rows under a header.</li></ul>"
        f"<p>Up to {PASTED_POSTS:,} posts. Nothing joins a stream unless you ask.</p></div>"
    )


def keep_menu(store: Store, thread: Thread) -> None:
    with st.popover("Keep this thread", icon=":material/bookmark_add:"):
        if not allowed(Right.IMPORT):
            return
        show_note("In a stream you can label it, or save it as a case study.")
        with st.form("keep-thread", border=False), errors_shown():
            hint = "A new name makes a new stream; an existing one is added to."
            name = st.text_input("Into the stream", "Pasted threads", MAX_NAME_LENGTH, help=hint)
            if st.form_submit_button("Keep and open", type="primary"):
                report = keep_thread(store, thread, name)
                st.switch_page(THREAD, query_params={"stream": report.stream, "post": thread.id})
