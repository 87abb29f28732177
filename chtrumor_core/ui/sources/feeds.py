"""The feeds that keep archives of fact-checks fresh."""

from datetime import UTC, datetime

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.factchecks import feeds
from chtrumor_core.factchecks.feeds import KNOWN_FEEDS
from chtrumor_core.store import Store
from chtrumor_core.store.factchecks.feeds import Feed
from chtrumor_core.ui.shared.markup import escape, link, quiet, show_message, show_note
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import errors_shown

_TURN = "feed-turn"
_EVERY = {1: "Every hour", 6: "Every 6 hours", 24: "Every day", 168: "Every week"}


def feeds_panel(store: Store) -> None:
    st.subheader("Follow a feed")
    show_note(
        "A fact-checker's RSS or Atom feed, or a ClaimReview feed. Data Commons (about 200 MB, CC BY) and "
        "claimreview-data (about 340 MB, CC BY-NC-SA 4.0) each gather many publishers."
    )
    turn = st.session_state.get(_TURN, 0)  # a new key empties the form
    with st.form(f"follow-{turn}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        known = st.selectbox("A known feed", list(KNOWN_FEEDS), None, placeholder="Choose one", width=240)
        typed = st.text_input("Or a feed's address", placeholder="https://", width=300).strip()
        name = st.text_input("Into the archive", placeholder="Named after the feed", width=220)
        hours = st.selectbox("Fetch it", list(_EVERY), 2, format_func=_EVERY.__getitem__, width=160)
        is_adding = st.form_submit_button("Follow")
    with st.container(), errors_shown():
        if is_adding and bool(known) == bool(typed):
            show_message("info", "Choose a known feed or paste an address, one at a time.")
        elif is_adding:
            feeds.follow(store, known or typed, name, hours or feeds.DEFAULT_HOURS)
            st.session_state[_TURN] = turn + 1
            st.rerun()
    _followed(store, {feed.name: feed.fetched_at for feed in feeds.all_feeds(store)})


@st.fragment(run_every=2)
@errors_shown()
def _followed(store: Store, drawn: dict[str, datetime | None]) -> None:
    followed = feeds.all_feeds(store)
    if any(feed.fetched_at != drawn.get(feed.name) for feed in followed):
        st.rerun()  # its archive has changed
    for place, feed in enumerate(followed):
        with st.container(key=f"reply-feed-{place}", gap="xsmall"):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.html(_described(feed))
                for label, action in (("Fetch now", feeds.fetch_soon), ("Stop following", feeds.unfollow)):
                    key = f"feed-{action.__name__}-{feed.name}"
                    st.button(
                        label,
                        key=key,
                        type="tertiary",
                        on_click=errors_shown()(action),
                        args=(store, feed.name),
                    )
            if feed.error:
                show_message("error", f"{feed.error} It is tried again at {minute(feed.due_at)} UTC.")
    if any(feed.due_at <= datetime.now(UTC) for feed in followed):
        show_work(store, Duty.FEEDS, "Fetching")


def _described(feed: Feed) -> str:
    every = _EVERY.get(feed.hours, f"Every {feed.hours} hours")
    last = f"Fetched {minute(feed.fetched_at)} UTC: {feed.outcome}" if feed.fetched_at else "Not fetched yet."
    name = f"<b>{escape(feed.name)}</b> {link(feed.url, '↗')}"
    return f'<div>{name}</div><div class="small">{quiet(f"{every}. {last}")}</div>'
