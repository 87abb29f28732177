"""Other claims: related ones to merge, and a post's neighbours to act on in bulk."""

from collections.abc import Sequence

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.related import Similar, more_like_this, related_claims
from chtrumor_core.desk.claims.triage import Change
from chtrumor_core.models.claims.grouping.guards import RELATED_FROM, Difference
from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import two_places
from chtrumor_core.records.triage import STARTED, ClaimState, Status
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.merging import merge_or_ask
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.location import QueueView, address_of
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_note
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts
from chtrumor_core.ui.shared.roles import allowed, may
from chtrumor_core.ui.shell.frame import errors_shown

_LIST_HEIGHT = 420
_SIMILARITY_HINT = "The cosine of the two texts' embeddings (all-MiniLM-L6-v2). 1 is the same wording."
_BULK_ACTIONS = {"Shortlist": Status.TO_CHECK, "Dismiss": Status.DISMISSED}


def claim_link(claim_id: int, label: str, view: QueueView | None) -> str:
    address = address_of("claim", view, claim=claim_id)
    return f'<a class="small" href="{escape(address)}">{escape(label)}</a>'


def related_list(store: Store, claim_id: int, view: QueueView | None) -> None:
    related = related_claims(store, claim_id)
    if not related:
        show_note("No other claim is close to this one.")
        return
    st.markdown("**Related claims**", help="Close in meaning, but not merged. Read both before you merge.")
    states = triage.states(store, [one.claim_id for one in related])
    for one in related:
        key = f"{claim_id}-{one.claim_id}"
        with st.container(horizontal=True, wrap=False, key=f"reply-related-{key}"):
            st.html(_described(one, states[one.claim_id], view))
            if may(Right.TRIAGE) and st.button(
                "Merge", key=f"merge-{key}", help="Move its posts and its history into this claim"
            ):
                merge_or_ask(store, [one.claim_id], claim_id)


def choose_example(claim_id: int, post_id: str) -> None:
    st.session_state[f"example-{claim_id}"] = post_id
    st.session_state[f"alike-{claim_id}"] = True


def more_like_this_list(store: Store, claim_id: int, posts: Sequence[Post], view: QueueView | None) -> None:
    """Lists the claims that resemble the first of `posts`, or another that the user has chosen."""
    section = st.expander("More like this", key=f"alike-{claim_id}", on_change="rerun")
    if not section.open:
        return
    chosen = st.session_state.get(f"example-{claim_id}")
    example = next((post for post in posts if post.id == chosen), posts[0])
    alike = more_like_this(store, example.id)
    with section, errors_shown():
        if not alike:
            show_note("This post has yet to be grouped." if alike is None else "No other post is like it.")
            return
        st.html(f'<div class="post-text quote quiet">{escape(example.text)}</div>')
        turn, preset = st.session_state.get(f"ticks-{claim_id}", (0, ()))
        keys = {one.claim_id: f"tick-alike-{claim_id}-{turn}-{one.claim_id}" for one in alike}
        ticked = [other for other, key in keys.items() if st.session_state.get(key, other in preset)]
        if may_decide := allowed(Right.TRIAGE):
            _bulk_actions(store, claim_id, list(keys), ticked)
        states = triage.states(store, keys)
        with st.container(height=_LIST_HEIGHT if len(alike) > 4 else "content", border=False):
            for one in alike:
                with st.container(horizontal=True, wrap=False, key=f"reply-alike-{one.claim_id}"):
                    key, is_preset = keys[one.claim_id], one.claim_id in preset
                    if may_decide:
                        st.checkbox("Select this claim", is_preset, key=key, label_visibility="collapsed")
                    st.html(_described(one, states[one.claim_id], view))


def _tick_only(claim_id: int, others: Sequence[int]) -> None:
    """Makes new tick boxes, since a quick next click would send the old ones' values and undo this."""
    turn, _ = st.session_state.get(f"ticks-{claim_id}", (0, ()))
    st.session_state[f"ticks-{claim_id}"] = turn + 1, others


def _bulk_actions(store: Store, claim_id: int, listed: list[int], ticked: list[int]) -> None:
    last_change = f"alike-change-{claim_id}"

    @errors_shown()
    def decide(status: Status) -> None:
        change = triage.change(store, ticked, annotator(), unless=STARTED, status=status)
        st.session_state[last_change] = change, status
        _tick_only(claim_id, [])

    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        label = f"Clear {len(ticked)} selected" if ticked else f"Select all {len(listed)}"
        wanted = claim_id, [] if ticked else listed
        st.button(label, key=f"tick-all-{claim_id}", type="tertiary", on_click=_tick_only, args=wanted)
        for label, status in _BULK_ACTIONS.items():
            # In a callback, the click counts even if another run overtakes this one.
            st.button(
                label, key=f"alike-{status}-{claim_id}", disabled=not ticked, on_click=decide, args=(status,)
            )
        if st.button("Merge into this claim", key=f"alike-merge-{claim_id}", disabled=not ticked) and ticked:
            merge_or_ask(store, ticked, claim_id)
    with st.container(horizontal=True, vertical_alignment="center"):
        if last_change in st.session_state:
            _undo_offer(store, last_change, *st.session_state[last_change])


def _undo_offer(store: Store, remembered: str, change: Change, status: Status) -> None:
    count = counted(len(change.claim_ids), "claim")
    show_note(f"{count} set to “{status.label}”. Any that are being checked, or are done, stay so.")
    if change.claim_ids and st.button("Undo", key=f"undo-{remembered}", type="tertiary"):
        triage.undo(store, change.action, annotator())
        del st.session_state[remembered]
        st.rerun()


def _described(similar: Similar, state: ClaimState, view: QueueView | None) -> str:
    facts = [quiet(f"similarity {two_places(similar.cosine)}", _SIMILARITY_HINT)]
    # A cut-off post has its own mark, and distant posts differ in every way.
    is_marked = similar.difference is Difference.CUT_OFF and similar.post.cut_off
    if similar.difference and similar.cosine >= RELATED_FROM and not is_marked:
        facts.append(chip(similar.difference, hint="Why the two were not merged", tint=CAUTION))
    if state.status is not Status.NEW:
        facts.append(chip(state.status.label, outline=True))
    label = f"Open its {similar.size:,} posts" if similar.size > 1 else "Open"
    facts += [*post_facts(similar.post), claim_link(similar.claim_id, label, view)]
    return post_body(similar.post) + byline(facts)
