"""On a page about one card: back to the Shortlist, or to its place in the queue and on to its neighbours."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from chtrumor_core.desk.queue.queue import Neighbours, neighbours
from chtrumor_core.store import Store
from chtrumor_core.ui.queue.held import held_list
from chtrumor_core.ui.shared.annotator import name_field
from chtrumor_core.ui.shared.keys.bar import return_to
from chtrumor_core.ui.shared.location import QueueView, way_back
from chtrumor_core.ui.shell.frame import QUEUE, SHORTLIST


def steps_bar(
    store: Store,
    view: QueueView,
    ranker_id: str,
    post_id: str | None,
    page: str,
    other: tuple[str, str] | None = None,
    tools: Callable[[], None] | None = None,
) -> None:
    """`other` is a further page about the same post, and its label. `tools` draws the page's own buttons."""
    from_shortlist, around = way_back(), Neighbours()
    if not from_shortlist:
        listing = held_list(store, view, ranker_id).listing(store, view.page)
        around = neighbours(store, listing, post_id) if post_id else around
    return_to(post_id or "")
    back = replace(view, page=around.page or view.page).parameters() | from_shortlist
    with st.container(horizontal=True, vertical_alignment="center"):
        if from_shortlist:
            st.page_link(SHORTLIST, label="Back to the shortlist", icon=":material/arrow_back:")
        else:
            st.page_link(QUEUE, label="Back to the queue", icon=":material/arrow_back:", query_params=back)
        st.space("stretch")
        if tools:
            tools()
        if other and post_id:
            parameters = {**back, "post": post_id}
            st.page_link(other[0], label=other[1], icon=":material/fact_check:", query_params=parameters)
        if not from_shortlist:
            _neighbour_links(page, around, back)
        name_field()


def _neighbour_links(page: str, around: Neighbours, parameters: dict[str, str]) -> None:
    for label, icon, next_to in (
        ("Previous", ":material/expand_less:", around.previous_id),
        ("Next", ":material/expand_more:", around.next_id),
    ):
        if next_to:
            st.page_link(page, label=label, icon=icon, query_params={**parameters, "post": next_to})
        else:  # a disabled page link does not tell screen readers that it is disabled
            st.button(label, key=f"no-{label}", icon=icon, type="tertiary", disabled=True)
