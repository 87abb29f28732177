"""Merging claims: the question that comes first, and the way back."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.phrasing import counted
from chtrumor_core.records.triage import ClaimState
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, link, quiet, show_note
from chtrumor_core.ui.shared.posts import byline
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import errors_shown


def merge_or_ask(store: Store, others: Sequence[int], into: int) -> None:
    try:
        claims.merge(store, others, into, annotator())
    except claims.ClashError:
        _choose_check(store, others, into)
    else:
        st.rerun()


@st.dialog("Which check stands?")
@errors_shown()
def _choose_check(store: Store, others: Sequence[int], into: int) -> None:
    show_note("A claim has one check. The other stays in the history, and you can undo the merge.")
    for claim_id, state in triage.states(store, [into, *others]).items():
        if state.verdict or state.statement or state.published_url:
            with st.container(border=True, key=f"clash-{claim_id}", gap="xsmall"):
                st.html(check_html(state, "This claim" if claim_id == into else f"Claim {claim_id}"))
                if st.button("Merge, and keep this check", key=f"keep-{claim_id}"):
                    claims.merge(store, others, into, annotator(), keep=claim_id)
                    st.rerun()


def check_html(state: ClaimState, name: str) -> str:
    facts = [quiet(name), chip(state.status.label, outline=True)]
    if state.rated:
        facts.append(f"<b>{escape(state.rated)}</b>, by {escape(state.verdict_by)}")
    if state.published_url:
        facts.append(link(state.published_url, "Published check"))
    statement = escape(state.statement) if state.statement else quiet("Not stated yet")
    return f'<div class="post-text">{statement}</div>{byline(facts)}'


def merges_list(store: Store, claim_id: int) -> None:
    for merge in claims.merged_in(store, claim_id) if may(Right.TRIAGE) else ():
        with st.container(horizontal=True, vertical_alignment="center"):
            show_note(f"Claim {merge.claim_id} was merged in, with {counted(len(merge.post_ids), 'post')}.")
            if st.button("Undo merge", key=f"unmerge-{merge.claim_id}", type="tertiary"):
                claims.undo_merge(store, merge.claim_id, claim_id, annotator())
                st.rerun()
