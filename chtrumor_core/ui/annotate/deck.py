"""The server's half of the deck: it deals items ahead of time, and saves what the browser sends back.

The browser alone knows which item is on screen. Each card carries a ticket that says what it asked and
showed, and each command returns that ticket, so nothing depends on what the page has moved on to since.
"""

import json
from dataclasses import astuple, dataclass, replace
from typing import Any

import streamlit as st

from chtrumor_core.desk.annotating import MAX_COMMENT_LENGTH, annotate, remark, undo
from chtrumor_core.desk.annotation_items import Item
from chtrumor_core.desk.annotation_queues import Assignment, next_batch
from chtrumor_core.desk.suggestions import Guess, ModelIds
from chtrumor_core.errors import InputError
from chtrumor_core.labels import ANSWERS, CANT_TELL, OFF_TOPIC, PickedBy, RemarkKind
from chtrumor_core.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.ui.annotate.guidelines import PROMPTS
from chtrumor_core.ui.annotate.items import flag_chip, guess_chips, item_html, page_link
from chtrumor_core.ui.components import script
from chtrumor_core.ui.frame import errors_shown
from chtrumor_core.ui.keys import Command, receipts_for, receive
from chtrumor_core.ui.labelling import button_word, label_chips
from chtrumor_core.ui.markup import show_message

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
    js=script("keys/outbox.js", "annotate/deck.js"),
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
    """A fragment, because a full run would be cut short by the next key."""
    receive(_NAME, lambda command: _run(store, command))
    view = repr((assignment, models))
    wanted = ((st.session_state.get(_NAME) or {}).get("outbox") or {}).get("wants")
    keys = {str(number): answer for number, answer in enumerate(ANSWERS[assignment.question], 1)}
    keys |= {"t": CANT_TELL, "o": OFF_TOPIC}
    data = {
        **receipts_for(_NAME),
        "view": view,
        "prompt": PROMPTS[assignment.question],
        "answers": [{"key": key, "value": value, "label": button_word(value)} for key, value in keys.items()],
        "whenEmpty": _when_empty(assignment),
        "reserve": CARDS_PER_DEAL,
        "longestComment": MAX_COMMENT_LENGTH,
        "refused": len(st.session_state.get(_REFUSED, ())),
        "dealt": _deal(store, assignment, models, wanted) if wanted and wanted["view"] == view else None,
    }
    _component(key=_NAME, data=data, on_outbox_change=lambda: None)
    if refusals := st.session_state.get(_REFUSED):
        for refusal in dict.fromkeys(refusals):
            show_message("error", f"Not saved. {refusal}")
        st.button("Dismiss", on_click=refusals.clear)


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
        # It stays on the page: in the status line, the next key would wipe it out.
        st.session_state.setdefault(_REFUSED, []).append(str(error))
    return ""


def _save(store: Store, command: Command) -> None:
    """A value is an answer, or else a remark: its kind, a colon and any text."""
    if command.undoes:
        undo(store, command.undoes, command.giver(), action=command.id)
        return
    ticket = _Ticket(*json.loads(command.items[0]))
    question, name = Question(ticket.question), command.giver()
    kind, colon, text = str(command.value).partition(":")
    if colon:  # "comment" alone is a stance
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
