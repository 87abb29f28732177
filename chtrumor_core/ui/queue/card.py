"""One claim, or one post, in the queue: its controls. `card_face` draws the rest."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.claims.claims import known_claims
from chtrumor_core.desk.factchecks.fact_checks import best_matches
from chtrumor_core.desk.queue.queue import QueuePage, denial_counts, unread_count
from chtrumor_core.desk.queue.standing import Standing, standings
from chtrumor_core.desk.queue.view import Show
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import id_in_use
from chtrumor_core.phrasing import counted
from chtrumor_core.records.labels import NO, YES
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.ui.queue.card_face import Card, card_face
from chtrumor_core.ui.shared.labelling import Suggestion, key_of, label_chips, label_control
from chtrumor_core.ui.shared.location import QueueView, way_back
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import CLAIM, STORY, THREAD, errors_shown

_ACTIONS_WIDTH = 262
_POLL_SECONDS = 3


def card_styles() -> None:
    st.html(Path(__file__).with_name("queue.css"))


def show_cards(store: Store, view: QueueView, page: QueuePage, model_id: str) -> None:
    reader_id = id_in_use(ModelKind.THREAD)
    shown = [entry.scored for entry in page.entries]
    shown += [repeat for entry in page.entries for repeat, _ in entry.repeats]
    denials = denial_counts(store, view.stream.id, reader_id, [scored.post.id for scored in shown])
    by_story = view.show is Show.STORIES
    known = standings(store, (entry.claim_id for entry in page.entries if entry.claim_id), by_story=by_story)
    for entry in page.entries:
        standing = known.get(entry.claim_id or 0, Standing())
        with st.container(border=True, key=f"card-{key_of(entry.scored.post.id)}"):
            _card(
                store,
                view,
                Card(entry=entry, period=page.period, standing=standing, denials=denials),
                model_id,
            )
    unplaced = [entry.scored.post.id for entry in page.entries if not entry.claim_id]
    unread = [
        post_id for post_id, count in denials.items() if not count.is_read and count.known < count.replies
    ]
    _watch(store, view.stream.id, reader_id, unplaced, unread, known, by_story)


def score_suggestion(scored: ScoredPost | None, model_id: str) -> Suggestion | None:
    if scored is None or scored.is_check_worthy is None or scored.provisional:
        return None
    return Suggestion(YES if scored.is_check_worthy else NO, model_id)


def thread_link(view: QueueView, post_id: str, replies: int) -> None:
    st.page_link(
        THREAD,
        label=f"Open thread · {counted(replies, 'reply', 'replies')}" if replies else "View · no replies",
        icon=":material/forum:" if replies else None,
        query_params={**view.parameters(), **way_back(), "post": post_id},
    )


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def _watch(
    store: Store,
    stream_id: int,
    reader_id: str,
    unplaced: list[str],
    unread: list[str],
    drawn: Mapping[int, Standing],
    by_story: bool,
) -> None:
    """Redraws the cards when the worker matches a claim or reads a thread, or a colleague edits a check."""
    has_read_more = unread_count(store, stream_id, reader_id, unread) < len(unread)
    now = standings(store, drawn, by_story=by_story)
    has_changed = any(_shown_of(standing) != _shown_of(drawn[key]) for key, standing in now.items())
    if has_read_more or has_changed or best_matches(store, known_claims(store, unplaced)):
        st.rerun()


def _shown_of(standing: Standing) -> Standing:
    """Returns the standing without its status, which the key bar keeps up to date by itself."""
    return replace(standing, state=replace(standing.state, status=Status.NEW))


@st.fragment
@errors_shown()
def _card(store: Store, view: QueueView, card: Card, model_id: str) -> None:
    post, scored = card.entry.scored.post, card.entry.scored
    label = current_labels(store, [post.id], view.stream).of(post.id, Question.CHECK_WORTHY)
    is_labelling = view.labelling or not may(Right.TRIAGE)
    with st.container(horizontal=True, wrap=False):
        st.html(card_face(card, view, label_chips(post, label), can_decide=not is_labelling))
        key = f"actions-{key_of(post.id)}"
        with st.container(width=_ACTIONS_WIDTH, gap=None, horizontal_alignment="right", key=key):
            if is_labelling:
                label_control(
                    store, post.id, Question.CHECK_WORTHY, label, score_suggestion(scored, model_id)
                )
            with st.container(horizontal=True, wrap=False, horizontal_alignment="right", gap="xsmall"):
                thread_link(view, post.id, card.entry.replies)
                _open_link(view, post.id, card.entry.claim_id)


def _open_link(view: QueueView, post_id: str, claim_id: int | None) -> None:
    page, label = (STORY, "Story") if view.show is Show.STORIES else (CLAIM, "Claim")
    parameters = {
        **view.parameters(),
        **({label.lower(): str(claim_id)} if claim_id else {}),
        "post": post_id,
    }
    st.page_link(
        page, label=label, icon=":material/arrow_forward:", icon_position="right", query_params=parameters
    )
