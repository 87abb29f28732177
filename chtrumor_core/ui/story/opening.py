"""Which story the address asks for, and the top of its page."""

from dataclasses import dataclass
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.claims import claims
from chtrumor_core.desk.factchecks.fact_checks import best_matches
from chtrumor_core.desk.queue.view import whole_number
from chtrumor_core.desk.stories import arranging, stories
from chtrumor_core.errors import InputError
from chtrumor_core.phrasing import counted
from chtrumor_core.records.spread import Spread, languages_among
from chtrumor_core.records.stories import Story
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.stories.stories import Appearance
from chtrumor_core.ui.claim.opening import OpenClaim, conversation_of
from chtrumor_core.ui.queue.card import thread_link
from chtrumor_core.ui.queue.card_face import spread_facts
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.location import QueueView
from chtrumor_core.ui.shared.markup import chip, escape, show_chips, show_message, show_note
from chtrumor_core.ui.shared.pictures import correct_text_button
from chtrumor_core.ui.shared.posts import post_facts
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shared.scores import score_line, source_html
from chtrumor_core.ui.shell.frame import errors_shown


@dataclass(frozen=True, slots=True)
class OpenStory:
    story: Story
    turn: int  # wordings that join after it are not on the page
    appearances: list[Appearance]
    top: OpenClaim  # with the post that the address names, or else the most check-worthy one
    disputing: set[int]  # the claims that seem to debunk the fact-checked claim that they match

    def facts_of(self, one: Appearance) -> list[str]:
        return [*post_facts(one.post), *[chip("seems to dispute it")] * (one.claim_id in self.disputing)]


def requested_story(store: Store, ranker_id: str) -> OpenStory | None:
    """Returns the story that the address names with `post=ID`, or with `story=` and any claim's number."""
    asked = conversation_of(store, ranker_id, st.query_params.get("post", ""))
    holder = claims.claim_of(store, asked.thread.id) if asked else 0
    turn = stories.latest_turn(store)
    try:
        story = stories.story_of(store, whole_number(st.query_params.get("story", "")) or holder)
    except InputError:
        return None
    seen = stories.appearances(store, story, ranker_id)
    disputing = {key for key, match in best_matches(store, story.states).items() if match.debunks}
    if holder in story.states:
        return OpenStory(story, turn, seen, OpenClaim(holder, asked), disputing)
    best = max(seen, key=lambda one: (not one.post.deleted, one.score or 0), default=None)
    top = (
        OpenClaim(best.claim_id, conversation_of(store, ranker_id, best.post.id))
        if best
        else OpenClaim(story.head, None)
    )
    return OpenStory(story, turn, seen, top, disputing)


def stay_with(story_id: int) -> None:
    """Redraws the page after its story's wordings have changed."""
    st.query_params["story"] = str(story_id)
    st.rerun()


def return_notice(store: Store, opened: OpenStory) -> None:
    story = opened.story
    with st.container(horizontal=True, vertical_alignment="center", key="return-notice"):
        if not story.is_back:
            return
        new = counted(len(story.new_wordings), "new wording")
        cause = f"It has {new}, marked below" if story.new_wordings else "It has grown sharply"
        show_message("warning", f"This story is back. {cause}. It was {story.state.status.label.lower()}.")
        label = "Our check covers it" if story.state.status is Status.DONE else "Dismiss again"
        if may(Right.TRIAGE):
            again = errors_shown()(stories.settle_again)
            st.button(
                label, key="settle-again", on_click=again, args=(store, story.id, annotator(), opened.turn)
            )


def heading(store: Store, opened: OpenStory, view: QueueView | None) -> None:
    st.html(Path(__file__).with_name("story.css"))
    story, conversation = opened.story, opened.top.conversation
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        st.html(f'<h2 class="story-name">{escape(story.name or "Story")}</h2>')
        if may(Right.TRIAGE):
            _rename(store, story)
    if conversation is None:
        show_note("This story's posts have been deleted. What the desk wrote about it is kept.")
        return
    st.html(source_html(conversation.thread.source, conversation.scored))
    with st.container(horizontal=True, vertical_alignment="center"):
        show_chips(score_line(conversation.scored))
        correct_text_button(store, conversation.thread.source)
        if view:
            thread_link(view, conversation.thread.id, len(conversation.thread.replies))
    if len(opened.appearances) > 1:
        show_chips([f"<b>{len(opened.appearances):,} posts</b>", *spread_facts(_spread(opened.appearances))])


def _rename(store: Store, story: Story) -> None:
    key = f"story-name-{story.id}"

    @errors_shown()
    def save() -> None:
        arranging.rename(store, story.id, st.session_state[key], annotator())

    with (
        st.popover("Rename" if story.name else "Name it", type="tertiary"),
        st.form(f"rename-{story.id}", border=False),
    ):
        st.text_input(
            "The story's name", story.name or "", key=key, max_chars=arranging.LONGEST_NAME, width=320
        )
        st.form_submit_button("Save name", on_click=save)


def _spread(seen: list[Appearance]) -> Spread:
    return Spread(
        len(seen),
        reach=0,
        wordings=len({one.claim_id for one in seen}),
        accounts=len({one.post.author.casefold() for one in seen if one.post.author}),
        languages=languages_among(one.language for one in seen),
        first_seen=seen[0].post.created_at,
    )
