"""Shortlisting and dismissing by one key."""

from textwrap import shorten

import streamlit as st

from chtrumor_core.desk import triage
from chtrumor_core.desk.claims import claims_of
from chtrumor_core.desk.queue import PAGES_AHEAD, QueuePage, queue_page
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.queue import Listing
from chtrumor_core.triage import Status
from chtrumor_core.ui.frame import errors_shown
from chtrumor_core.ui.keys import TURN, Command, Item, Key, key_bar, receive
from chtrumor_core.ui.location import QueueView, go_to

KEYS = (Key("s", Status.TO_CHECK, "Shortlist"), Key("d", Status.DISMISSED, "Dismiss"))

_BAR = "triage-keys"
_DONE_WORDS = {Status.TO_CHECK: "Shortlisted", Status.DISMISSED: "Dismissed"}
_MARKS = {status.value: status.label for status in Status if status is not Status.NEW}
# One key doesn't sweep away a colleague's work.
_SPARED = (Status.CHECKING, Status.DONE)
_CAPTION_CHARACTERS = 400
_CLAIM_LINK = '[data-testid="stPageLink"] a[href*="claim?"]'


def triage_keys(store: Store, view: QueueView, listing: Listing, shown: QueuePage) -> None:
    numbers = range(max(1, shown.number - 1), min(shown.pages, shown.number + PAGES_AHEAD) + 1)
    pages = [shown if number == shown.number else queue_page(store, listing, number) for number in numbers]
    items = [
        Item(post.id, page.number, shorten(post.text, _CAPTION_CHARACTERS, placeholder="…"))
        for page in pages
        for post in (entry.scored.post for entry in page.entries)
    ]
    _bar(store, view, items, shown.number)


@st.fragment
@errors_shown()
def _bar(store: Store, view: QueueView, items: list[Item], page: int) -> None:
    wanted: int | None = None

    def handle(command: Command) -> str:
        nonlocal wanted
        if command.value != TURN:
            return _undo(store, command) if command.undoes else _decide(store, command)
        wanted = int(command.items[0])
        return ""

    receive(_BAR, handle)
    # A key on its way carries the address as it was, so a run can show another page than the address names.
    if wanted or st.query_params.get("page", "1") != str(page):
        go_to(view, page=wanted or page)
    if wanted not in (None, page):
        st.rerun()
    statuses = triage.statuses_of_posts(store, [item.id for item in items])
    listed = repr(sorted(pair for pair in view.parameters().items() if pair[0] != "page"))
    key_bar(_BAR, KEYS, items, statuses, _MARKS, place=(listed, page), opens=_CLAIM_LINK)


def _decide(store: Store, command: Command) -> str:
    status, claim_ids = Status(command.value or ""), set(claims_of(store, command.items).values())
    triage.change(store, claim_ids, command.giver(), action=command.id, unless=_SPARED, status=status)
    spared = sum(state.status in _SPARED for state in triage.states(store, claim_ids).values())
    said = []
    if spared < len(claim_ids):
        said.append(f"{_DONE_WORDS[status]} {counted(len(claim_ids) - spared, 'claim')}.")
    if spared:
        said.append(f"Left {counted(spared, 'claim')} as being checked or done. Open one to change that.")
    return " ".join(said)


def _undo(store: Store, command: Command) -> str:
    if undone := triage.undo(store, command.undoes or "", command.giver()).claim_ids:
        return f"Undone for {counted(len(undone), 'claim')}."
    return "Nothing was undone: that key changed nothing, or the claim has been changed since."
