"""Shows what the worker is doing, or why it can't."""

import streamlit as st

from chtrumor_core.desk.background import Duty, activity, retry
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.markup import show_message, show_note

_MEGABYTE = 1_000_000


def show_work(
    store: Store, duty: Duty, task: str, done: int = 0, total: int | None = None, *, place: str = ""
) -> None:
    """Shows `task` and its counts, or the worker's own status if it has one.

    `place` distinguishes several waits for one duty on a page.
    """
    current = activity(store, duty)
    if current.error:
        show_message("error", current.error)
        st.button("Try again", key=f"retry-{duty}{place}", on_click=retry, args=(store, duty))
        if not done:  # otherwise one item was skipped, and the rest go on
            return
    if current.task:
        task, done, total = current.task, current.done or 0, current.total
    unit, scale = (" MB", _MEGABYTE) if task.startswith("Downloading") else ("", 1)
    amounts = [amount // scale for amount in (done, total) if amount is not None]
    progress = " of ".join(f"{amount:,}" for amount in amounts)
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.container(width=160):
            st.progress(min(1.0, done / total) if total else 0.0)
        show_note(f"{task}: {progress}{unit}" if any(amounts) else f"{task}…")
