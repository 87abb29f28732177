"""Where an editor rules."""

import streamlit as st

from chtrumor_core.desk.access import Right, refusal
from chtrumor_core.desk.annotation.annotating import MAX_COMMENT_LENGTH
from chtrumor_core.desk.annotation.disputes import Docket, dockets, history_of, latest_change, open_item, rule
from chtrumor_core.phrasing import counted
from chtrumor_core.records.labels import ANSWERS, OTHER_ANSWERS
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.annotate.items import flag_chip, item_html, page_link
from chtrumor_core.ui.review.history import history_table
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import button_word, key_of, label_chips
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.url_choices import url_choice
from chtrumor_core.ui.shared.widgets import attempt, show_failure
from chtrumor_core.ui.shell.frame import errors_shown

_PER_PAGE = 10
_FOUND = "dockets"
_DOCKETS = {
    Docket.DISPUTED: ("Disputed", "The annotators differ on no post that lacks a ruling."),
    Docket.FLAGGED: ("Flagged", "No flag is waiting. Annotators raise one with F on the Annotate page."),
    Docket.CORRECTED: ("Against the file", "Nobody has overturned a label that came with a file."),
    Docket.RULED: ("Ruled", "There are no rulings yet."),
}


def disputes_panel(store: Store, stream: Stream, question: Question) -> None:
    found = _dockets(store, stream, question)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        docket = url_choice("show", "Show", {docket: name for docket, (name, _) in _DOCKETS.items()})
        _counts(store, stream, question)
    post_ids = found[docket]
    if not post_ids:
        show_message("info", _DOCKETS[docket][1])
        return
    if reason := refusal(Right.RULE):
        show_note(reason)
    # Every ruling shortens the list, so page numbers would jump over posts. Those passed are kept by id.
    key = f"passed-{stream.id}-{question}-{docket}"
    pages: list[list[str]] = st.session_state.setdefault(key, [])
    passed = {post_id for page in pages for post_id in page}
    if passed.issuperset(post_ids):
        pages.clear()
        passed.clear()
    ahead = [post_id for post_id in post_ids if post_id not in passed]
    shown = ahead[:_PER_PAGE]
    for post_id in shown:
        with st.container(border=True, key=f"dispute-{key_of(post_id)}"):
            _dispute(store, stream, post_id, question)
    if not pages and shown == ahead:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Previous", disabled=not pages, on_click=_turn_back, args=(pages,))
        st.button("Next", disabled=shown == ahead, on_click=pages.append, args=(shown,))
        left = len(ahead) - len(shown)
        show_note(f"{counted(left, 'more post')} after these" if left else "These are the last.")


def _dockets(store: Store, stream: Stream, question: Question) -> dict[Docket, list[str]]:
    """Returns the dockets, cached until someone labels, rules or flags."""
    asked = stream, question, latest_change(store)
    if st.session_state.get(_FOUND, (None,))[0] != asked:
        st.session_state[_FOUND] = asked, dockets(store, stream, question)
    return st.session_state[_FOUND][1]


@st.fragment(run_every=1.5)
@errors_shown()
def _counts(store: Store, stream: Stream, question: Question) -> None:
    found = _dockets(store, stream, question)
    show_note(" · ".join(f"{len(found[one]):,} {name.lower()}" for one, (name, _) in _DOCKETS.items()))


def _turn_back(pages: list[list[str]]) -> None:
    del pages[-1:]


@st.fragment
@errors_shown()
def _dispute(store: Store, stream: Stream, post_id: str, question: Question) -> None:
    """Draws one dispute. It is a fragment, so the post stays in place after a ruling."""
    key = f"ruling-{question}-{key_of(post_id)}"
    item = open_item(store, stream, post_id, question)
    chips = [*label_chips(item.post, item.label), *map(flag_chip, item.flagged_by)]
    st.html(item_html(item, [*chips, page_link("thread", "Thread ↗", stream, post=post_id)]))
    if may(Right.RULE):
        _ruling_form(store, post_id, question, item.label.ruling, key)
    show_failure(key, "Not saved. ")
    if history := history_of(store, stream, post_id):
        with st.expander("History"):
            history_table(history)


def _ruling_form(store: Store, post_id: str, question: Question, ruling: str | None, key: str) -> None:
    def save(answer: str | None) -> None:
        rule(store, post_id, question, answer, annotator(), st.session_state[f"{key}-reason"])
        st.session_state[f"{key}-reason"] = ""

    with (
        st.form(key, border=False, enter_to_submit=False),
        st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=f"wraps-{key}"),
    ):
        st.text_input(
            "Reason",
            key=f"{key}-reason",
            placeholder="Your reason, if you like; then rule",
            max_chars=MAX_COMMENT_LENGTH,
            label_visibility="collapsed",
        )
        for answer in (*ANSWERS[question], *OTHER_ANSWERS):
            st.form_submit_button(
                button_word(answer),
                key=f"{key}-{answer}",
                on_click=attempt,
                args=(key, save, answer),
                type="primary" if answer == ruling else "secondary",
            )
        st.form_submit_button(
            "Take back",
            key=f"{key}-none",
            on_click=attempt,
            args=(key, save, None),
            type="tertiary",
            disabled=not ruling,
        )
