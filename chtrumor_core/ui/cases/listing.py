"""The list of case studies."""

from typing import Literal

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.cases.cases import all_cases
from chtrumor_core.desk.cases.examples import add_examples, missing_examples
from chtrumor_core.phrasing import counted, day, first_words
from chtrumor_core.store import Store
from chtrumor_core.store.cases.cases import ListedCase
from chtrumor_core.ui.cases.actions import delete_button, edit_button
from chtrumor_core.ui.shared.markup import escape, quiet, show_message, show_note
from chtrumor_core.ui.shared.posts import byline
from chtrumor_core.ui.shared.roles import lock
from chtrumor_core.ui.shell.frame import CASES, THREAD

_PAGE_SIZE = 20
_EXCERPT_CHARACTERS = 220


def case_list(store: Store) -> None:
    st.header("Case studies")
    cases = all_cases(store)
    if not cases:
        show_message("info", "None is saved yet. Open a thread, and press “Save as case study”.")
        st.page_link(THREAD, label="Open a thread", icon=":material/forum:")
        _examples_button(store, "primary")
        return
    show_note("Threads kept as they stood, to present or to export. The newest first.")
    cards, pages = st.container(gap="xsmall"), -(-len(cases) // _PAGE_SIZE)
    page = st.pagination(pages, key=f"case-pages-{pages}") if pages > 1 else 1
    for case in cases[(page - 1) * _PAGE_SIZE :][:_PAGE_SIZE]:
        with cards, st.container(border=True, key=f"card-case-{case.id}", horizontal=True, wrap=False):
            st.html(_face(case))
            with st.container(horizontal=True, wrap=False, width="content", vertical_alignment="center"):
                edit_button(store, case.id, case.title, case.note)
                delete_button(store, case.id, case.title)
                icon, parameters = ":material/arrow_forward:", {"case": str(case.id)}
                st.page_link(
                    CASES, label="Present", icon=icon, icon_position="right", query_params=parameters
                )
    if missing_examples(store):
        _examples_button(store, "tertiary")


def _examples_button(store: Store, kind: Literal["primary", "tertiary"]) -> None:
    if st.button("Add three invented examples", icon=":material/add:", type=kind, **lock(Right.PRESENT)):
        add_examples(store)
        st.rerun()


def _face(case: ListedCase) -> str:
    saved = f"saved {day(case.taken_at)} by {case.by}"
    facts = [quiet(f"Case {case.id}"), quiet(counted(case.replies, "reply", "replies")), quiet(saved)]
    note, source = (escape(first_words(text, _EXCERPT_CHARACTERS)) for text in (case.note, case.source_text))
    return (
        f'<a class="post-text" href="cases?case={case.id}"><b>{escape(case.title)}</b></a>'
        f'<div class="post-text">{note}</div>'
        f'<div class="post-text quote quiet">{source}</div>{byline(facts)}'
    )
