"""Shortlisting and dismissing by one key."""

import streamlit as st

from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claims_of
from chtrumor_core.desk.queue.queue import PAGES_AHEAD, QueuePage, queue_page
from chtrumor_core.desk.queue.view import Show
from chtrumor_core.desk.stories import stories
from chtrumor_core.phrasing import first_words
from chtrumor_core.records.triage import STARTED, Status
from chtrumor_core.store import Store
from chtrumor_core.store.queue.queue import Listing
from chtrumor_core.ui.shared.keys import TURN, Command, Item, Key, key_bar, receive
from chtrumor_core.ui.shared.location import QueueView, go_to
from chtrumor_core.ui.shell.frame import errors_shown

KEYS = (Key("s", Status.TO_CHECK, "Shortlist"), Key("d", Status.DISMISSED, "Dismiss"))

_BAR = "triage-keys"
_DONE_WORDS = {Status.TO_CHECK: "Shortlisted", Status.DISMISSED: "Dismissed"}
_MARKS = {status.value: status.label for status in Status if status is not Status.NEW}
_CAPTION_CHARACTERS = 400
_POLL_SECONDS = 4  # for colleagues' decisions
_CARD_LINK = '[data-testid="stPageLink"] a:is([href*="claim?"], [href*="story?"])'


def triage_keys(store: Store, view: QueueView, listing: Listing, shown: QueuePage, turn: int) -> None:
    """`turn` is the stories' latest from before the page was read."""
    numbers = range(max(1, shown.number - 1), min(shown.pages, shown.number + PAGES_AHEAD) + 1)
    pages = [shown if number == shown.number else queue_page(store, listing, number) for number in numbers]
    items = [
        Item(post.id, page.number, first_words(post.text, _CAPTION_CHARACTERS))
        for page in pages
        for post in (entry.scored.post for entry in page.entries)
    ]
    _bar(store, view, items, shown.number, turn)


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def _bar(store: Store, view: QueueView, items: list[Item], page: int, turn: int) -> None:
    wanted: int | None = None

    def handle(command: Command) -> str:
        nonlocal wanted
        if command.value != TURN:
            return _undo(store, view, command) if command.undoes else _decide(store, view, command, turn)
        wanted = int(command.items[0])
        return ""

    receive(_BAR, handle)
    # A key press carries the address as it was when sent, which may name another page.
    if wanted or st.query_params.get("page", "1") != str(page):
        go_to(view, page=wanted or page)
    if wanted not in (None, page):
        st.rerun()
    statuses = (stories if view.show is Show.STORIES else triage).statuses_of_posts(
        store, [item.id for item in items]
    )
    listed = repr(sorted(pair for pair in view.parameters().items() if pair[0] != "page"))
    key_bar(_BAR, KEYS, items, statuses, _MARKS, place=(listed, page), opens=_CARD_LINK)


def _decide(store: Store, view: QueueView, command: Command, turn: int) -> str:
    status, by = Status(command.value or ""), command.author()
    if view.show is Show.STORIES:
        unit = Show.STORIES
        decided, spared = stories.decide(store, command.items, status, by, command.id, turn)
    else:
        claim_ids = set(claims_of(store, command.items).values())
        triage.change(store, claim_ids, by, action=command.id, unless=STARTED, status=status)
        spared = sum(state.status in STARTED for state in triage.states(store, claim_ids).values())
        unit, decided = Show.CLAIMS, len(claim_ids) - spared
    said = []
    if decided:
        said.append(f"{_DONE_WORDS[status]} {unit.counted(decided)}.")
    if spared:
        said.append(f"Left {unit.counted(spared)} as being checked or done. Open one to change that.")
    return " ".join(said)


def _undo(store: Store, view: QueueView, command: Command) -> str:
    if not (undone := triage.undo(store, command.undoes or "", command.author()).claim_ids):
        return "Nothing was undone: that key changed nothing, or someone has changed it since."
    if view.show is Show.STORIES:
        distinct = {story.id for story in stories.stories_of(store, undone).values()}
        return f"Undone for {Show.STORIES.counted(len(distinct))}."
    return f"Undone for {Show.CLAIMS.counted(len(undone))}."
