"""One claim, or one post, in the queue: its controls. `card_face` draws the rest."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.annotating import current_labels
from chtrumor_core.desk.claims import known_claims
from chtrumor_core.desk.denials import Denials
from chtrumor_core.desk.fact_checks import best_matches
from chtrumor_core.desk.queue import QueuePage, denial_counts, unread_count
from chtrumor_core.desk.triage import states
from chtrumor_core.labels import NO, YES
from chtrumor_core.models.folder import ModelKind
from chtrumor_core.models.library import id_in_use
from chtrumor_core.phrasing import counted
from chtrumor_core.posts import CHECK_WORTHY_FROM, Question
from chtrumor_core.predictions import ScoredPost
from chtrumor_core.store import Store
from chtrumor_core.triage import ClaimState
from chtrumor_core.ui.frame import CLAIM, THREAD, errors_shown
from chtrumor_core.ui.labelling import Suggestion, key_of, label_chips, label_control
from chtrumor_core.ui.location import QueueView
from chtrumor_core.ui.queue.card_face import Card, card_face

_ACTIONS_WIDTH = 262
_POLL_SECONDS = 3


def card_styles() -> None:
    st.html(Path(__file__).with_name("queue.css"))


def show_cards(store: Store, view: QueueView, page: QueuePage, model_id: str) -> None:
    reader_id = id_in_use(ModelKind.THREAD)
    shown = [entry.scored for entry in page.entries]
    shown += [repeat for entry in page.entries for repeat, _ in entry.repeats]
    denials = denial_counts(store, view.stream, reader_id, [scored.post.id for scored in shown])
    cards = _cards(store, page, denials)
    for card in cards:
        with st.container(border=True, key=f"card-{key_of(card.entry.scored.post.id)}"):
            _card(store, view, card, model_id)
    unmatched = [card.entry.scored.post.id for card in cards if not card.match]
    unread = [
        post_id for post_id, count in denials.items() if not count.is_read and count.known < count.replies
    ]
    _watch_the_worker(store, view.stream.id, reader_id, unmatched, unread)


def score_suggestion(scored: ScoredPost | None, model_id: str) -> Suggestion | None:
    if scored is None or scored.cant_judge:
        return None
    return Suggestion(YES if scored.score >= CHECK_WORTHY_FROM else NO, model_id)


def thread_link(view: QueueView, post_id: str, replies: int) -> None:
    st.page_link(
        THREAD,
        label=f"Open thread · {counted(replies, 'reply', 'replies')}" if replies else "Open · no replies",
        icon=":material/forum:" if replies else None,
        query_params={**view.parameters(), "post": post_id},
    )


def _cards(store: Store, page: QueuePage, denials: Mapping[str, Denials]) -> Sequence[Card]:
    """Whatever a card shows is read here, once for the page."""
    claim_ids = [entry.claim_id for entry in page.entries if entry.claim_id]
    decided, matches = states(store, claim_ids), best_matches(store, claim_ids)
    return [
        Card(
            entry=entry,
            period=page.period,
            state=decided.get(entry.claim_id or 0, ClaimState()),
            match=matches.get(entry.claim_id or 0),
            denials=denials,
        )
        for entry in page.entries
    ]


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def _watch_the_worker(
    store: Store, stream_id: int, reader_id: str, unmatched: list[str], unread: list[str]
) -> None:
    """It finds earlier fact-checks, and reads threads, after a card is drawn or even has a claim."""
    has_read_more = unread_count(store, stream_id, reader_id, unread) < len(unread)
    if has_read_more or best_matches(store, known_claims(store, unmatched)):
        st.rerun()


@st.fragment
@errors_shown()
def _card(store: Store, view: QueueView, card: Card, model_id: str) -> None:
    post, scored = card.entry.scored.post, card.entry.scored
    label = current_labels(store, [post.id], view.stream).of(post.id, Question.CHECK_WORTHY)
    with st.container(horizontal=True, wrap=False):
        st.html(card_face(card, view, label_chips(post, label)))
        key = f"actions-{key_of(post.id)}"
        with st.container(width=_ACTIONS_WIDTH, gap=None, horizontal_alignment="right", key=key):
            label_control(store, post.id, Question.CHECK_WORTHY, label, score_suggestion(scored, model_id))
            with st.container(horizontal=True, wrap=False, horizontal_alignment="right", gap="xsmall"):
                thread_link(view, post.id, card.entry.replies)
                claim = {"claim": str(card.entry.claim_id)} if card.entry.claim_id else {}
                parameters = {**view.parameters(), **claim, "post": post.id}
                icon = ":material/arrow_forward:"
                st.page_link(CLAIM, label="Claim", icon=icon, icon_position="right", query_params=parameters)
