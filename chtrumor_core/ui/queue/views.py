"""Ready-made and saved views, and the link to the one on screen."""

from dataclasses import replace
from urllib.parse import urlencode

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.posts.streams import MAX_NAME_LENGTH
from chtrumor_core.desk.queue.views import delete_view, save_view, saved_views
from chtrumor_core.records.triage import SHORTLIST, Status
from chtrumor_core.store import Store
from chtrumor_core.store.queue.views import SavedView
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import escape, quiet, show_note
from chtrumor_core.ui.shared.roles import allowed, may
from chtrumor_core.ui.shell.frame import errors_shown

_SAVED = "views-saved"
_WIDTH = 420
_DELETING = "view-to-delete"


def views_menu(store: Store, view: QueueView) -> None:
    with st.popover("Views", icon=":material/bookmarks:"), st.container(width=_WIDTH, gap="xsmall"):
        _menu(store, view)


@st.fragment
@errors_shown()
def _menu(store: Store, view: QueueView) -> None:
    plain = QueueView(view.stream)
    ready_made = {
        "New": replace(plain, statuses=(Status.NEW,)),
        "Shortlist": replace(plain, statuses=SHORTLIST),
        "Mine": replace(plain, owner=annotator()),
        "Done": replace(plain, statuses=(Status.DONE,)),
        "Dismissed": replace(plain, statuses=(Status.DISMISSED,)),
    }
    links = (f'<a href="{escape(one.address())}">{name}</a>' for name, one in ready_made.items())
    st.html(f'<nav class="views">{"".join(links)}</nav>')
    falsehoods = escape(replace(plain, filters=("false",)).address())
    st.html(f'<nav class="views"><a href="{falsehoods}">Known falsehoods, back again</a></nav>')
    listed = st.container(gap=None)
    if allowed(Right.ORGANISE):
        _save_form(store, view)
    with listed:
        for saved in saved_views(store):
            _saved_row(store, saved, view)
    if may(Right.ALERT):
        st.page_link("pages/settings.py", label="Get alerts from a saved view")
    st.caption("Link to this view")
    st.code(view.address(f"{(st.context.url or '').rstrip('/')}/"), language=None, wrap_lines=True)


def _save_form(store: Store, view: QueueView) -> None:
    with (
        st.form("save-view", border=False),
        st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"),
    ):
        # A new key empties the field, and only once the view is saved.
        key = f"view-name-{st.session_state.get(_SAVED, 0)}"
        name = st.text_input("Save this view as", max_chars=MAX_NAME_LENGTH, key=key)
        is_saving = st.form_submit_button("Save")
    with st.container(), errors_shown():
        if is_saving:
            save_view(store, name, view.stream, view.parameters(), annotator())
            st.session_state[_SAVED] = st.session_state.get(_SAVED, 0) + 1
            st.rerun()


def _saved_row(store: Store, saved: SavedView, view: QueueView) -> None:
    address = f"./?{urlencode({'stream': saved.stream or view.stream.name, **saved.parameters})}"
    about = quiet(f"{saved.stream or 'any stream'} · {saved.by}")
    with st.container(horizontal=True, wrap=False, vertical_alignment="center", key=f"reply-view-{saved.id}"):
        st.html(f'<a href="{escape(address)}">{escape(saved.name)}</a> &nbsp;<small>{about}</small>')
        st.button(
            "Delete",
            key=f"delete-view-{saved.id}",
            type="tertiary",
            size="small",
            disabled=not may(Right.ORGANISE),
            on_click=st.session_state.update,
            args=({_DELETING: saved.id},),
        )
    if st.session_state.get(_DELETING) == saved.id:
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            show_note("Delete it for the whole desk?")
            delete = errors_shown()(delete_view)
            st.button("Delete the view", type="primary", on_click=delete, args=(store, saved.id, annotator()))
            st.button("Keep it", on_click=st.session_state.pop, args=(_DELETING, None))
