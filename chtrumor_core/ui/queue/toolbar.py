"""The stream picker, search, menus and pager."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.queue.queue import QueuePage
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.queue.filters import filter_menu
from chtrumor_core.ui.queue.views import views_menu
from chtrumor_core.ui.shared.annotator import name_field
from chtrumor_core.ui.shared.handoff import handoff_menu
from chtrumor_core.ui.shared.location import QueueView, go_to, stream_picker
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shared.widgets import showing
from chtrumor_core.ui.shell.frame import TIP

_LONGEST_SEARCH = 200
# Left to itself, it keeps the width of its first few pages, and hides the numbers of those that come later.
_PAGER_WIDTH = 380
# The keyboard goes along, or the next Tab would jump back to the foot of the page.
_TO_THE_TOP = """{
const first = document.querySelector("[class*=st-key-card-]");
first?.setAttribute("tabindex", "-1");
first?.focus({ preventScroll: true });
document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}"""


def toolbar(store: Store, streams: Sequence[Stream], view: QueueView) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        stream_picker(streams, view.stream)
        showing(
            view.search,
            st.text_input,
            "Search",
            key="search",
            on_change=lambda: go_to(QueueView.from_url(view.stream), search=st.session_state.search.strip()),
            placeholder="Search posts, replies or @authors",
            icon=":material/search:",
            label_visibility="collapsed",
            max_chars=_LONGEST_SEARCH,
        )
        st.page_link(TIP, label="Check a tip", icon=":material/content_paste_search:")
        filter_menu(store, view)
        views_menu(store, view)
        with st.container(width="content"):
            handoff_menu(store, view.stream)
        name_field()


def pager(view: QueueView, page: QueuePage) -> None:
    key = f"pager-{page.number}"

    def turn() -> None:
        go_to(view, page=st.session_state[key])
        st.session_state["turned"] = True

    with st.container(horizontal=True, vertical_alignment="center"):
        cards = view.show.counted(page.matching)
        if page.is_complete:
            show_note(f"{cards}, page {page.number:,} of {page.pages:,}")
        else:
            show_note(f"More than {cards}, page {page.number:,}")
        if page.pages > 1:
            st.pagination(page.pages, default=page.number, key=key, on_change=turn, width=_PAGER_WIDTH)
    if st.session_state.pop("turned", False):
        st.html(f"<script>{_TO_THE_TOP} // page {page.number}</script>", unsafe_allow_javascript=True)


def nothing_matches(view: QueueView) -> None:
    everything = QueueView(view.stream, show=view.show, statuses=tuple(Status))
    is_plain = view == QueueView(view.stream, show=view.show, sort=view.sort, page=view.page)
    show_note("Everything here has been dismissed." if is_plain else "Nothing matches this view.")
    st.button("Show everything", help="With what has been dismissed", on_click=go_to, args=(everything,))
