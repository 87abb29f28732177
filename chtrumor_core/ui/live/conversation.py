"""Fetching a conversation: the one that is open, or the one behind a pasted link."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.live.collecting import LARGEST_CAP, dollars
from chtrumor_core.desk.live.fetching import (
    DEFAULT_REPLIES,
    address_in,
    latest_fetch,
    locate,
    submit_conversation,
)
from chtrumor_core.desk.posts.conversation import stream_showing
from chtrumor_core.live.links import Service
from chtrumor_core.live.services import obstacle
from chtrumor_core.live.x import prices
from chtrumor_core.records.posts import Thread
from chtrumor_core.store import Store
from chtrumor_core.store.live.origins import Fetch
from chtrumor_core.ui.live import jobs
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import THREAD, errors_shown

_TASK = "Fetching the conversation"


@errors_shown()
def conversation_tools(store: Store, thread: Thread) -> None:
    """Draws the fetch button, unless the thread is from no known service."""
    address, fetch = address_in(thread.posts), latest_fetch(store, thread.id)
    if fetch and fetch.note:
        show_message("warning", f"This thread may be incomplete. {fetch.note}")
    if address is None or not may(Right.COLLECT):
        return
    key = f"thread-{key_of(thread.id)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        cap = _fetch_button(address.service, key, fetch)
        if fetch:
            show_note(f"Fetched from {address.service} on {minute(fetch.fetched_at)} UTC.")
        else:
            show_note(f"{address.service} may have replies that are not here.")
    if cap:
        holder = stream_showing(store, address.id)
        jobs.start(
            key, submit_conversation(store, address, holder.name if holder else None, annotator(), cap)
        )
    if result := jobs.show_job(store, key, _TASK):
        show_note(result["summary"])


def _fetch_button(service: Service, key: str, earlier: Fetch | None) -> int | None:
    """Returns the cap on replies once the button is clicked. It asks first if the fetch costs money."""
    label, icon = "Fetch it again" if earlier else "Fetch this conversation", ":material/forum:"
    missing, is_running = obstacle(service), jobs.is_running(key)
    if is_running or not (missing or service is Service.X):
        return DEFAULT_REPLIES if st.button(label, icon=icon, key=key, disabled=is_running) else None
    # A new key closes the menu, so that a stray click doesn't pay twice.
    with st.popover(label, icon=icon, key=f"open-{key}-{earlier and earlier.fetched_at}"):
        if missing:
            show_note(missing)
            return None
        cap = _reply_cap(key)
        show_note(f"X charges about {dollars(cap * prices.COLLECTED_POST)} if there are that many.")
        return cap if st.button("Fetch from X", type="primary", key=f"pay-{key}") else None


def _reply_cap(key: str) -> int:
    fewest = prices.SMALLEST_PAGE
    return st.number_input(
        "Most replies from X", fewest, LARGEST_CAP, DEFAULT_REPLIES, 50, key=f"cap-{key}", width=170
    )


@errors_shown()
def link_panel(store: Store) -> None:
    with st.form("link-form", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        link = st.text_input("A link to a post on X, Bluesky or Mastodon", placeholder="https://")
        cap = _reply_cap("link")
        clicked = st.form_submit_button("Fetch the conversation", disabled=jobs.is_running("link"))
    show_note(f"On X, each reply costs about ${prices.COLLECTED_POST}. Bluesky and Mastodon are free.")
    if clicked:
        jobs.start("link", submit_conversation(store, locate(store, link), None, annotator(), cap))
    jobs.show_result(jobs.show_job(store, "link", _TASK, _open_thread))


def _open_thread(result: jobs.Result) -> None:
    st.switch_page(THREAD, query_params={"stream": result["stream"], "post": result["post_id"]})
