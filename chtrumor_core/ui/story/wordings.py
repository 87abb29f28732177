"""A story's wordings, which can be split off, and the stories that can be merged into it."""

from collections import defaultdict

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.stories import arranging, stories
from chtrumor_core.desk.stories.nearby import Neighbour, nearby_stories
from chtrumor_core.phrasing import counted
from chtrumor_core.records.languages import language_name
from chtrumor_core.records.spread import language_code
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.claims.triage import new_action
from chtrumor_core.store.stories.stories import Appearance
from chtrumor_core.ui.claim.repeats import show_grouping
from chtrumor_core.ui.claim.similar import claim_link
from chtrumor_core.ui.queue.card_face import desk_chips
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.location import QueueView, story_link
from chtrumor_core.ui.shared.markup import chip, escape, quiet, show_note
from chtrumor_core.ui.shared.palette import CAUTION
from chtrumor_core.ui.shared.posts import byline, folded_body
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.story.opening import OpenStory, stay_with

_AT_FIRST, _PER_CLICK = 8, 25
_LAST_MOVE = "story-move"


@st.fragment
@errors_shown()
def wordings_panel(store: Store, opened: OpenStory, view: QueueView | None) -> None:
    story, posts = opened.story, defaultdict(list)
    for one in opened.appearances:
        posts[one.claim_id].append(one)
    st.subheader(counted(len(posts), "wording"))
    with st.container():  # one slot, so that what follows keeps its place
        _undo_offer(store, story, view)
    new = set(story.new_wordings)
    order = sorted(posts, key=lambda key: (key not in new, -len(posts[key]), -(posts[key][0].score or 0)))
    limit = st.session_state.get(f"wordings-shown-{story.id}", _AT_FIRST)
    can_split, ticked = may(Right.TRIAGE) and len(story.states) > 1, []
    with st.container(gap=None):
        for claim_id in order[:limit]:
            with st.container(horizontal=True, wrap=False, key=f"reply-wording-{claim_id}"):
                key = f"tick-wording-{story.id}-{claim_id}"
                if can_split and st.checkbox("Select this wording", key=key, label_visibility="collapsed"):
                    ticked.append(claim_id)
                st.html(_wording(store, opened, posts[claim_id], view))
    with st.container(horizontal=True, vertical_alignment="center"):
        hint = "The ticked wordings become a story of their own, without this story's check"
        if can_split and st.button("Split off", key="split-story", help=hint, disabled=not ticked) and ticked:
            action = new_action()
            _, rest_id = arranging.split(store, story.id, ticked, annotator(), afresh_as=action)
            st.session_state[_LAST_MOVE] = rest_id, ticked, action
            stay_with(rest_id)
        if len(order) > limit:
            more = {f"wordings-shown-{story.id}": limit + _PER_CLICK}
            label = f"Show {min(_PER_CLICK, len(order) - limit)} more"
            st.button(
                label, key="more-wordings", type="tertiary", on_click=st.session_state.update, args=(more,)
            )
    if may(Right.TRIAGE):
        _merging(store, opened, view)


def _wording(store: Store, opened: OpenStory, posts: list[Appearance], view: QueueView | None) -> str:
    story, first = opened.story, posts[0]
    state, facts = story.states[first.claim_id], opened.facts_of(first)
    if first.claim_id in story.new_wordings:
        facts.insert(0, chip("new wording", tint=CAUTION))
    elif state.clashes_with(story.state) or state.status not in (story.state.status, Status.NEW):
        hint = "This wording has a decision of its own, which the story's check leaves alone"
        facts += [chip(state.status.label, hint=hint, outline=True), *desk_chips(state)]
    if code := language_code(first.language):
        facts.append(quiet(language_name(code)))
    facts.append(claim_link(first.claim_id, f"{len(posts):,} posts" if len(posts) > 1 else "Open", view))
    return folded_body(store, first.post) + byline(facts)


def _undo_offer(store: Store, story: Story, view: QueueView | None) -> None:
    """Offers to undo this person's last split or merge."""
    at, moved, action = st.session_state.get(_LAST_MOVE, (None, [], ""))
    if at not in story.states:
        return
    was_merged, count = moved[0] in story.states, counted(len(moved), "wording")
    with st.container(horizontal=True, vertical_alignment="center"):
        show_note(f"Merged in {count}." if was_merged else f"Split off {count}.")
        if not was_merged:
            st.html(story_link(moved[0], "Open the new story", view), width="content")
        if st.button("Undo", key="undo-story-move", type="tertiary"):
            del st.session_state[_LAST_MOVE]
            if was_merged:
                arranging.split(store, story.id, moved, annotator())
            else:
                arranging.undo_split(store, story.id, moved, action, annotator())
            stay_with(at)


def _merging(store: Store, opened: OpenStory, view: QueueView | None) -> None:
    section = st.expander("Merge another story into this one", key="merge-stories", on_change="rerun")
    if not section.open:
        return
    with section:
        search = st.text_input(
            "Find it by its words or its number", placeholder="Empty shows the closest stories"
        )
        found = nearby_stories(store, opened.story, view.stream if view else None, search)
        if not found and not show_grouping(store):
            show_note(
                "No other story here has those words." if search else "No other story is close to this one."
            )
        for one in found:
            with st.container(horizontal=True, wrap=False, key=f"reply-nearby-{one.story.id}"):
                st.html(_neighbour(store, one, view))
                if st.button(
                    "Merge", key=f"merge-story-{one.story.id}", help="Each keeps its notes and its check"
                ):
                    if moved := arranging.merge(store, one.story.id, opened.story.id, annotator()):
                        st.session_state[_LAST_MOVE] = opened.story.id, moved, ""
                    stay_with(stories.story_of(store, opened.story.id).id)


def _neighbour(store: Store, one: Neighbour, view: QueueView | None) -> str:
    story = one.story
    title = f'<b class="post-text">{escape(story.title)}</b>' if story.title else ""
    status = [chip(story.state.status.label, outline=True)] * (story.state.status is not Status.NEW)
    opens = story_link(story.id, f"Open its {counted(len(story.states), 'wording')}", view)
    return title + folded_body(store, one.post) + byline([*status, *desk_chips(story.state), opens])
