"""The server's half of the deck. It sends cards ahead of time, and saves the answers that come back.

Only the browser knows which card is on screen. Each card has a ticket that records its question and
suggestion. A command returns that ticket, so saving doesn't depend on the page's current state.
"""

import json
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from typing import Any

import streamlit as st

from chtrumor_core.desk.annotation.annotating import MAX_COMMENT_LENGTH, annotate, remark, undo
from chtrumor_core.desk.annotation.items import Item
from chtrumor_core.desk.annotation.queues import Assignment, next_batch
from chtrumor_core.desk.annotation.suggestions import Guess, ModelIds
from chtrumor_core.desk.posts.streams import all_streams
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.records.labels import ANSWERS, CANT_TELL, OFF_TOPIC, PickedBy, RemarkKind
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.annotate.guidelines import PROMPTS
from chtrumor_core.ui.annotate.items import flag_chip, guess_chips, item_html, page_link
from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.keys import Command, receipts_for, receive
from chtrumor_core.ui.shared.labelling import button_word, label_chips
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shell.frame import errors_shown

_NAME = "deck"
_REFUSED = "deck-refused"
# The browser asks for more once it holds fewer than this, so typing never waits for the server.
CARDS_PER_DEAL = 120
_WHEN_EMPTY = {
    PickedBy.MODEL_DISAGREES: "There is no more label here that the model disagrees with.",
    PickedBy.ANNOTATORS_DISAGREE: "There is no more disagreement here for you to look at.",
}

_component = st.components.v2.component(
    "annotation_deck",
    js=script("shared/keys/outbox.js", "annotate/deck.js"),
    isolate_styles=False,  # posts look as they do on the other pages
)


@dataclass(frozen=True, slots=True)
class _Ticket:
    post_id: str
    question: str
    picked_by: str
    blind: bool
    suggestion: str | None
    model_id: str | None


@st.fragment
@errors_shown()
def deck(store: Store, assignment: Assignment, models: ModelIds) -> None:
    """Draws the deck. It is a fragment, because the next key would interrupt a full run."""
    receive(_NAME, lambda command: _run(store, command))
    view = repr((assignment, models))
    wanted = ((st.session_state.get(_NAME) or {}).get("outbox") or {}).get("wants")
    keys = {str(number): answer for number, answer in enumerate(ANSWERS[assignment.question], 1)}
    keys |= {"t": CANT_TELL, "o": OFF_TOPIC}
    dealt, failure = None, None
    try:
        dealt = _deal(store, assignment, models, wanted) if wanted and wanted["view"] == view else None
    except ChtrumorError as error:  # The deck must stay on the page, because it holds the unsent answers.
        failure = f"Can't load more posts yet. {error}"
    data = {
        **receipts_for(_NAME),
        "view": view,
        "prompt": PROMPTS[assignment.question],
        "answers": [{"key": key, "value": value, "label": button_word(value)} for key, value in keys.items()],
        "whenEmpty": _when_empty(assignment),
        "reserve": CARDS_PER_DEAL,
        "longestComment": MAX_COMMENT_LENGTH,
        "refused": len(st.session_state.get(_REFUSED, ())),
        "dealt": dealt,
    }
    _component(key=_NAME, data=data, on_outbox_change=lambda: None)
    if failure:
        show_message("error", failure)
    if refusals := st.session_state.get(_REFUSED):
        for refusal in dict.fromkeys(refusals):
            show_message("error", f"Not saved. {refusal}")
        st.button("Dismiss", on_click=refusals.clear)


@st.fragment(run_every=2)
def leave_if_deleted(store: Store, stream: Stream) -> None:
    """Reruns the page when its stream is deleted, because the browser would keep showing its cards."""
    with suppress(ChtrumorError):  # the deck reports it
        if stream.id not in {one.id for one in all_streams(store)}:
            st.rerun()


def _when_empty(assignment: Assignment) -> str:
    ending = _WHEN_EMPTY.get(assignment.queue, "There is nothing more in this queue.")
    if assignment.question is Question.STANCE:
        return f"{ending} Stance is asked only in threads with replies."
    if assignment.question is Question.VERACITY and assignment.queue is PickedBy.UNCERTAIN:
        return f"{ending} It holds only posts with replies, since the model needs those."
    return ending


def _run(store: Store, command: Command) -> str:
    try:
        _save(store, command)
    except InputError as error:
        # The refusal gets a message of its own, because the next key would clear the status line.
        st.session_state.setdefault(_REFUSED, []).append(str(error))
    return ""


def _save(store: Store, command: Command) -> None:
    """Saves a command. Its value is an answer, or a remark in the form "kind:text"."""
    if command.undoes:
        undo(store, command.undoes, command.author(), action=command.id)
        return
    ticket = _Ticket(*json.loads(command.items[0]))
    question, name = Question(ticket.question), command.author()
    kind, colon, text = str(command.value).partition(":")
    if colon:  # "comment" without a colon is a stance.
        remark(store, ticket.post_id, question, RemarkKind(kind), name, text, action=command.id)
        return
    annotate(
        store,
        ticket.post_id,
        question,
        command.value,
        name,
        ticket.suggestion,
        ticket.model_id,
        picked_by=PickedBy(ticket.picked_by),
        blind=ticket.blind,
        action=command.id,
    )


def _deal(store: Store, assignment: Assignment, models: ModelIds, wanted: dict[str, Any]) -> dict[str, Any]:
    assignment = replace(assignment, skipped=wanted["skipped"])
    batch = next_batch(store, assignment, models, CARDS_PER_DEAL, set(wanted["held"]))
    return {
        "id": wanted["id"],
        "cards": [_card(assignment, models, item, batch.guesses.get(item.post.id)) for item in batch.items],
        "beyond": batch.beyond,
        "isComplete": batch.is_complete,
        "answered": batch.answered,
        "skipped": batch.skipped,
        "waiting": batch.waiting,
    }


def _card(assignment: Assignment, models: ModelIds, item: Item, guess: Guess | None) -> dict[str, Any]:
    post, stream = item.post, assignment.stream
    suggestion = guess.value if guess else None
    model_id = models.answering(item.question) if suggestion else None
    ticket = _Ticket(post.id, item.question, assignment.queue, assignment.blind, suggestion, model_id)
    flags = [flag_chip(name) for name in item.flagged_by if name != assignment.annotator]
    chips = [*guess_chips(guess), *label_chips(post, item.label), *flags]
    if not assignment.blind:
        chips.append(page_link("thread", "Thread ↗", stream, post=post.id))
        chips.append(page_link("review", "History ↗", stream, view="history", post=post.id))
    return {
        "id": post.id,
        "ticket": json.dumps(astuple(ticket)),
        "html": item_html(item, chips),
        "text": post.text[:200],
        "flagged": assignment.annotator in item.flagged_by,
    }
