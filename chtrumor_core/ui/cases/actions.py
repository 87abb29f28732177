"""What can be done with a saved case."""

import io

import streamlit as st

from chtrumor_core.desk.access import Right, on_behalf
from chtrumor_core.desk.cases.cases import delete_case, export_case, reword_case
from chtrumor_core.store import Store
from chtrumor_core.ui.cases.saving import wording_form
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shared.roles import lock
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.writers.case_study import file_name


def edit_button(store: Store, case_id: int, title: str, note: str) -> None:
    if _button("Edit", "edit", case_id):
        _edit_dialog(store, case_id, title, note)


def delete_button(store: Store, case_id: int, title: str) -> None:
    if _button("Delete", "delete", case_id):
        _delete_dialog(store, case_id, title)


def export_button(store: Store, case_id: int, mask_handles: bool) -> None:
    def content() -> bytes:
        export_case(store, case_id, out := io.BytesIO(), mask_handles=mask_handles)
        return out.getvalue()

    locked = lock(Right.EXPORT)
    st.download_button(
        "Export, masked" if mask_handles else "Export",
        on_behalf(content),
        file_name(case_id, mask_handles=mask_handles),
        "text/html",
        key=f"export-{case_id}-{mask_handles}",
        icon=":material/download:",
        on_click="ignore",
        type="tertiary",
        disabled=locked["disabled"],
        help=locked["help"] or "One HTML file that works offline",
    )


def _button(label: str, icon: str, case_id: int) -> bool:
    key = f"{icon}-case-{case_id}"
    return st.button(label, icon=f":material/{icon}:", key=key, type="tertiary", **lock(Right.PRESENT))


@st.dialog("Edit the case study")
@errors_shown()
def _edit_dialog(store: Store, case_id: int, title: str, note: str) -> None:
    if wording := wording_form(f"reword-case-{case_id}", title, note):
        reword_case(store, case_id, *wording)
        st.rerun()


@st.dialog("Delete the case study?")
@errors_shown()
def _delete_dialog(store: Store, case_id: int, title: str) -> None:
    show_message("info", f"“{title}” goes, with its note and saved reading, and its link stops working.")
    with st.container(horizontal=True):
        if st.button("Delete the case study", type="primary"):
            delete_case(store, case_id)
            st.rerun()
        if st.button("Keep it"):
            st.rerun()
