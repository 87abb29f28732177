"""One case, with little else on the screen."""

from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.cases.cases import Changes, all_cases, changes, complete_study, refresh_case
from chtrumor_core.desk.posts.conversation import read_next
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import model_in_use
from chtrumor_core.records.cases import Case
from chtrumor_core.store import Store
from chtrumor_core.ui.cases.actions import edit_button, export_button
from chtrumor_core.ui.cases.stage import full_screen_button, stage
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.roles import lock
from chtrumor_core.ui.shared.widgets import showing
from chtrumor_core.ui.shell.frame import CASES, THREAD, errors_shown

_POLL_SECONDS = 2
_MENU_WIDTH = 380
_MASK_HINT = "Accounts become @user1, @user2 and so on, and links go, here and in the export"


def present(store: Store, case: Case) -> None:
    st.html(Path(__file__).with_name("presenting.css"))
    model = model_in_use(ModelKind.THREAD)  # None if it is damaged, which must not stop a talk
    changed = changes(store, case, model) if model else None
    is_masked = st.query_params.get("mask") == "1"
    with st.container(horizontal=True, vertical_alignment="center", key="case-bar"):
        st.page_link(CASES, label="Case studies", icon=":material/arrow_back:")
        if changed is None or changed.thread:
            parameters = {"post": case.snapshot.thread.id}
            st.page_link(THREAD, label="Live thread", icon=":material/forum:", query_params=parameters)
        with st.container(width="content"):
            if model and changed and changed.reasons and not case.is_earlier_version:
                _out_of_date(store, case, model, changed)
        st.space("stretch")
        showing(is_masked, st.toggle, "Mask handles", key="mask", on_change=_switch_mask, help=_MASK_HINT)
        edit_button(store, case.id, case.title, case.note)
        export_button(store, case.id, is_masked)
        full_screen_button()
    with st.container(key="case-wait"):
        if changed and changed.same_reading and case.snapshot.study is None:
            _wait_for_study(store, case)
    stage(case, is_masked)


def _switch_mask() -> None:
    if st.session_state["mask"]:
        st.query_params["mask"] = "1"
    else:
        st.query_params.pop("mask", None)


def _out_of_date(store: Store, case: Case, model: ModelFolder, changed: Changes) -> None:
    # A new key closes the menu once the case has been refreshed.
    menu = st.popover("Out of date", icon=":material/history:", key=f"stale-{case.snapshot.taken_at}")
    with menu, st.container(width=_MENU_WIDTH):
        show_message("warning", " ".join(changed.reasons))
        if changed.thread is None:
            show_note("The case stays as it was saved. To refresh it, import the conversation again.")
            return
        show_note("The title, note and link stay. This version is kept as a case of its own.")
        if not changed.is_read:
            read_next(store, changed.thread)
            _wait_for_reading(store, case, model)
        elif st.button("Refresh the case", type="primary", **lock(Right.PRESENT)):
            with errors_shown():
                refresh_case(store, case.id, model)
                st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def _wait_for_reading(store: Store, case: Case, model: ModelFolder) -> None:
    if changes(store, case, model).is_read:
        st.rerun()
    show_work(store, Duty.READING, "Reading the thread as it stands")


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def _wait_for_study(store: Store, case: Case) -> None:
    thread = case.snapshot.thread
    error = complete_study(store, thread, case.snapshot.reader.id)
    if not any(one.id == case.id and not one.has_study for one in all_cases(store, thread.id)):
        st.rerun()
    if error:
        show_message("warning", f"The effect of each reply could not be measured. {error}")
    else:
        show_work(store, Duty.READING, "Measuring the effect of each reply")
