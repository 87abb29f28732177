"""The collectors, each with its count, its cost and how it is doing."""

from functools import partial

import streamlit as st

from chtrumor_core.desk.live import collecting
from chtrumor_core.desk.live.collecting import describe, dollars, is_spent, traits
from chtrumor_core.store import Store
from chtrumor_core.store.live.collectors import Collector, CollectorState
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_chips, show_message, show_note
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION
from chtrumor_core.ui.shared.widgets import attempt, show_failure
from chtrumor_core.ui.shell.frame import QUEUE, errors_shown

_TINTS = {"collecting": ACCENT, "waiting": ACCENT, "retrying": CAUTION, "failed": "#d55e00"}


def collector_list(store: Store) -> None:
    """Lists the collectors in one container, and polls only if there are any."""
    with st.container():
        if collecting.all_collectors(store):
            _collectors(store)


@st.fragment(run_every=1.5)
@errors_shown()
def _collectors(store: Store) -> None:
    for collector, status in collecting.all_collectors(store):
        with st.container(border=True, gap="xsmall", key=f"collector-{collector.id}"):
            with st.container(horizontal=True, vertical_alignment="center"):
                title = f"<b>{escape(traits(collector).title)}</b> &nbsp; {escape(describe(collector))}"
                st.html(f'<div style="overflow-wrap: anywhere">{title}</div>')
                st.page_link(QUEUE, label="Open the queue", query_params={"stream": collector.stream})
                _controls(store, collector)
            _standing(collector, status)


def _standing(collector: Collector, status: str) -> None:
    word = "starting" if status == "waiting" else status
    facts = [
        chip(word, tint=_TINTS.get(status, "")),
        f"<b>{collector.count:,} of {collector.cap:,} posts</b>",
    ]
    if collector.cost:
        facts.append(quiet(f"about {dollars(collector.cost)} so far", "An estimate, from X's prepaid prices"))
    facts.append(quiet(f"into “{collector.stream}”"))
    switched = "started" if collector.state != CollectorState.STOPPED else "stopped"
    facts.append(quiet(f"collector {collector.id}, {switched} by {collector.changed_by}"))
    if collector.heard_at and collector.started:
        facts.append(quiet(f"last heard at {collector.heard_at:%H:%M:%S} UTC"))
    show_chips(facts)
    st.progress(min(1.0, collector.count / collector.cap))
    if collector.message and collector.state == CollectorState.FINISHED:
        show_note(collector.message)
    elif collector.message:
        show_message("warning" if collector.started else "error", collector.message)
    if collector.note:
        show_note(collector.note)
    show_failure(f"collector-{collector.id}", lasting=True)


def _controls(store: Store, collector: Collector) -> None:
    number, cap_key = collector.id, f"new-cap-{collector.id}-{collector.cap}"
    act = partial(attempt, f"collector-{number}")
    start = partial(act, collecting.start_collector, store, number, annotator())
    stop = partial(act, collecting.stop_collector, store, number, annotator())
    remove = partial(act, collecting.remove_collector, store, number)
    if collector.started:
        st.button("Stop", key=f"stop-{number}", on_click=stop)
        return
    if not is_spent(collector) and collector.state != CollectorState.FINISHED:
        st.button("Start", key=f"start-{number}", on_click=start)
    elif traits(collector).service:
        with st.popover("Raise the cap", key=f"raise-{number}"):
            doubled = min(2 * collector.cap, collecting.LARGEST_CAP)
            st.number_input("New cap", 1, collecting.LARGEST_CAP, doubled, 100, key=cap_key)
            st.button(
                "Go on",
                type="primary",
                key=f"go-on-{number}",
                on_click=lambda: start(st.session_state[cap_key]),
            )
    st.button("Remove", f"remove-{number}", "Its posts stay", remove, type="tertiary")
