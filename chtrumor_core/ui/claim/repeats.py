"""A claim's posts, which can be split off, and the claims that are like it."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.background import Duty
from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.claims.related import is_embedded, waiting_count
from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Post
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.merging import merge_or_ask, merges_list
from chtrumor_core.ui.claim.similar import choose_example, claim_link, more_like_this_list, related_list
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shared.posts import byline, post_body, post_facts
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import errors_shown

_POSTS_AT_FIRST = 5
_POSTS_PER_CLICK = 25


def repeats_panel(store: Store, claim_id: int, view: QueueView | None) -> None:
    with st.container(key="repeats"):
        _panel(store, claim_id, view)


def show_grouping(store: Store) -> bool:
    """Shows the worker's progress or failure while posts wait to be grouped. Returns whether any wait."""
    if waiting := waiting_count(store):
        show_work(store, Duty.GROUPING, f"Grouping repeats and stories: {counted(waiting, 'post')} to go")
    return bool(waiting)


@st.fragment
@errors_shown()
def _panel(store: Store, claim_id: int, view: QueueView | None) -> None:
    size = claims.claim_size(store, claim_id)
    posts = claims.claim_posts(store, claim_id, st.session_state.get(f"shown-{claim_id}", _POSTS_AT_FIRST))
    if not posts:
        show_note("This claim's posts have been deleted.")
        return
    with st.container():  # one slot, so that what follows keeps its place
        if new_id := st.session_state.get(f"split-from-{claim_id}"):
            _after_split(store, claim_id, new_id, view)
        merges_list(store, claim_id)
        if size > 1:
            _posts(store, claim_id, posts, size)
    if posts[0].deleted:
        return
    if not is_embedded(store, posts[0].id):
        _wait(store, posts[0].id)
        return
    with st.container():
        related_list(store, claim_id, view)
    more_like_this_list(store, claim_id, posts, view)


@st.fragment(run_every=1)
@errors_shown()
def _wait(store: Store, post_id: str) -> None:
    if is_embedded(store, post_id):
        st.rerun()
    if not show_grouping(store):
        show_note("Only posts that start a thread in a stream are compared with others.")


def _posts(store: Store, claim_id: int, posts: list[Post], size: int) -> None:
    st.markdown(f"**{size:,} posts make this claim**")
    ticked = []
    for post in posts:
        key = f"{claim_id}-{key_of(post.id)}"
        with st.container(horizontal=True, wrap=False, key=f"reply-repeat-{key}"):
            if may(Right.TRIAGE) and st.checkbox(
                "Select this post", key=f"tick-{key}", label_visibility="collapsed"
            ):
                ticked.append(post.id)
            st.html(post_body(post) + byline(post_facts(post)))
            st.button(
                "More like this",
                key=f"like-{key}",
                type="tertiary",
                on_click=choose_example,
                args=(claim_id, post.id),
                disabled=post.deleted,
            )
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "The ticked posts become a new claim, and regrouping leaves them there"
        if may(Right.TRIAGE) and st.button(
            "Split off", key=f"split-{claim_id}", help=hint, disabled=not ticked
        ):
            with errors_shown():
                st.session_state[f"split-from-{claim_id}"] = claims.split(
                    store, claim_id, ticked, annotator()
                )
                st.rerun()
        if size > len(posts):
            st.button(
                f"Show {min(_POSTS_PER_CLICK, size - len(posts))} more",
                key=f"show-more-{claim_id}",
                type="tertiary",
                on_click=st.session_state.update,
                args=({f"shown-{claim_id}": len(posts) + _POSTS_PER_CLICK},),
            )


def _after_split(store: Store, claim_id: int, new_id: int, view: QueueView | None) -> None:
    if claims.resolve(store, new_id) == claim_id:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        show_note(f"Split off {counted(claims.claim_size(store, new_id), 'post')}.")
        st.html(claim_link(new_id, "Open the new claim", view), width="content")
        if st.button("Merge back", key=f"merge-back-{claim_id}", type="tertiary"):
            merge_or_ask(store, [new_id], claim_id)
