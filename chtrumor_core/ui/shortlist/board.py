"""The board: a column for each status, and in it a group for each owner."""

from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.posts.conversation import excerpt
from chtrumor_core.desk.stories.board import DONE_STAYS, Work, board
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.phrasing import counted
from chtrumor_core.records.triage import STARTED, Status
from chtrumor_core.store import Store
from chtrumor_core.ui.queue.card_face import desk_chips
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.posts import byline
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shell.frame import QUEUE, errors_shown

_POLL_SECONDS = 5
_LONG_WAIT = timedelta(days=1)
_CARDS_PER_CLICK = 25
_SHOWN_CHARACTERS = 300
_EMPTY = {
    Status.TO_CHECK: "Nothing is waiting.",
    Status.CHECKING: "Nobody is checking anything.",
    Status.DONE: f"Nothing was finished in the last {DONE_STAYS.days} days.",
}


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def board_panel(store: Store) -> None:
    st.html(Path(__file__).with_name("board.css"))
    columns = board(store, id_in_use(ModelKind.RANKER))
    if not any(columns.values()):
        show_message(
            "info", "Nothing is shortlisted. Press Shortlist on a card in the Queue, and it waits here."
        )
        st.page_link(QUEUE, label="Go to the Queue", icon=":material/arrow_forward:")
        return
    places = st.container(key="stacks-board").columns(len(columns))
    for place, (status, work) in zip(places, columns.items(), strict=True):
        with place, st.container(key=f"column-{status}", gap="xsmall"):
            _column(store, status, work)


def _column(store: Store, status: Status, work: list[Work]) -> None:
    st.html(f'<h3 class="column">{status.label} {quiet(f"{len(work):,}")}</h3>')
    if not work:
        show_note(_EMPTY[status])
    owners, me, more = defaultdict(list), annotator(), f"board-shown-{status}"
    for one in work:
        owners[one.check.state.owner or ""].append(one)
    room = limit = st.session_state.get(more, _CARDS_PER_CLICK)
    for owner in sorted(owners, key=lambda name: (name != me, bool(name), name.casefold())):
        st.html(f'<h4 class="owner">{escape(owner or "No owner")} {quiet(f"{len(owners[owner]):,}")}</h4>')
        for one in owners[owner][: max(0, room)]:
            _card(store, one)
        room -= len(owners[owner])
    if room < 0:
        shown = {more: limit + _CARDS_PER_CLICK}
        st.button(
            "Show more",
            key=f"more-{status}",
            type="tertiary",
            on_click=st.session_state.update,
            args=(shown,),
        )


def _card(store: Store, work: Work) -> None:
    check, state, waited = work.check, work.check.state, datetime.now(UTC) - work.since
    title = check.title or (
        excerpt(store, work.post, _SHOWN_CHARACTERS) if work.post else "Its posts have been deleted"
    )
    hint = f"Since {minute(work.since)} UTC"
    if state.status is Status.DONE:
        wait = quiet(f"done {_duration(waited)} ago", hint)
    else:
        words = f"{'waiting' if state.status is Status.TO_CHECK else 'in work'} for {_duration(waited)}"
        wait = chip(words, hint=hint, tint=CAUTION) if waited >= _LONG_WAIT else quiet(words, hint)
    facts = [wait, quiet(counted(work.posts, "post")), *desk_chips(replace(state, owner=None))]
    if work.post and work.post.invented:
        facts.append(chip("invented", tint=CAUTION))
    with st.container(border=True, key=f"card-work-{check.head}", gap=None):
        name = f'<a class="post-text" href="story?story={check.head}&amp;from=shortlist">{escape(title)}</a>'
        st.html(f'<article class="work">{name}{byline(facts)}</article>')
        if state.status is Status.TO_CHECK and may(Right.TRIAGE):
            st.button(
                "Start checking",
                key=f"take-{check.head}",
                size="small",
                on_click=_take,
                args=(store, work),
            )


@errors_shown()
def _take(store: Store, work: Work) -> None:
    """Whoever starts becomes the owner, unless a colleague has started meanwhile."""
    triage.change(
        store, work.check.states, annotator(), unless=STARTED, status=Status.CHECKING, owner=annotator()
    )


def _duration(length: timedelta) -> str:
    for unit, name in (
        (timedelta(days=1), "day"),
        (timedelta(hours=1), "hour"),
        (timedelta(minutes=1), "minute"),
    ):
        if length >= unit:
            return counted(length // unit, name)
    return "under a minute"
