"""Puts a question to the worker, and shows the wait or the failure in place of the answer."""

import time
from typing import TypeVar

import streamlit as st

from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.predictions.studies import ask, ask_again
from chtrumor_core.store import Store
from chtrumor_core.store.predictions.probes import Probe, Standing
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shell.frame import errors_shown

T = TypeVar("T")

# Most answers come this soon, and waiting for them here spares drawing the whole page again.
_SECONDS_IN_PLACE = 1.2
_SECONDS_BETWEEN_LOOKS = 0.08


def answer_to(store: Store, probe: Probe, expected: type[T], task: str, place: str) -> T | None:
    """`place` tells apart two waits on one page."""
    deadline = time.monotonic() + _SECONDS_IN_PLACE
    standing = ask(store, probe)
    while standing == Standing() and probe.key not in _waited_for() and time.monotonic() < deadline:
        time.sleep(_SECONDS_BETWEEN_LOOKS)
        standing = ask(store, probe)
    if isinstance(standing.answer, expected):
        return standing.answer
    if standing.error:
        show_message("error", standing.error)
        st.button("Try again", key=f"ask-again-{place}", on_click=ask_again, args=(store, probe))
    else:
        _waited_for().add(probe.key)
        _wait(store, probe, task, place)
    return None


def _waited_for() -> set[str]:
    return st.session_state.setdefault("slow-probes", set())


@st.fragment(run_every=0.7)
@errors_shown()
def _wait(store: Store, probe: Probe, task: str, place: str) -> None:
    if ask(store, probe) != Standing():
        st.rerun()
    show_work(store, Duty.READING, task, place=place)
