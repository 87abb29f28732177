"""A claim's notes, with links to their sources."""

from datetime import datetime

import streamlit as st

from chtrumor_core.desk import triage
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.store import Store
from chtrumor_core.triage import Note
from chtrumor_core.ui.annotator import annotator
from chtrumor_core.ui.markup import escape, link, quiet, show_message, with_links
from chtrumor_core.ui.posts import byline
from chtrumor_core.ui.times import minute


def notes_panel(store: Store, claim_id: int) -> None:
    text, links, refusal = (f"note-{claim_id}-{part}" for part in ("text", "links", "refusal"))

    def add() -> None:
        typed = st.session_state
        sources = [word.rstrip(",;") for word in typed[links].split()]
        try:
            triage.add_note(store, claim_id, annotator(), typed[text], sources)
            typed[text] = typed[links] = ""
        except ChtrumorError as error:
            typed[refusal] = f"Not saved. {error}"

    with st.container(gap=None):
        for note in triage.notes(store, claim_id):
            st.html(_shown(note))
    with st.form(f"note-{claim_id}", border=False):
        st.text_area(
            "Note", key=text, placeholder="What did you find?", height=68, label_visibility="collapsed"
        )
        with st.container(horizontal=True, wrap=False, gap="xsmall"):
            st.text_input("Sources", key=links, placeholder="Links to sources", label_visibility="collapsed")
            st.form_submit_button("Add note", on_click=add)
    if refusal in st.session_state:
        show_message("error", st.session_state.pop(refusal))


def signature(by: str, at: datetime) -> list[str]:
    return [f"<b>{escape(by)}</b>", quiet(minute(at), "UTC")]


def _shown(note: Note) -> str:
    sources = "".join(f'<div class="post-text small">{link(url, url)}</div>' for url in note.links)
    text = f'<div class="post-text">{with_links(note.text)}</div>'
    return f'<div class="note">{byline(signature(note.by, note.at))}{text}{sources}</div>'
