"""The form in which people write a check. The browser's half is `decision.js`.

Streamlit's widgets send every field with each change, and forget what was typed when the page goes. This
form sends one field at a time through the outbox, with the value that its editor last saw.
"""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right, member, refusal
from chtrumor_core.desk.claims import claims, triage
from chtrumor_core.desk.claims.newsroom import the_newsroom
from chtrumor_core.desk.stories import stories
from chtrumor_core.errors import AccessError, InputError
from chtrumor_core.records.triage import ClaimState, Event, Field, Harm, Status
from chtrumor_core.store import Store
from chtrumor_core.ui.claim.history import history_list
from chtrumor_core.ui.claim.notes import note_html
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.components import script
from chtrumor_core.ui.shared.keys import Command, receipts_for, receive
from chtrumor_core.ui.shell.frame import errors_shown

_NAME = "check-form"
_OUTCOMES = "check-form-outcomes"
_TURNS = "stories-seen"
_OUTCOMES_KEPT = 50
_POLL_SECONDS = 2
_FIELDS = (Field.STATUS, Field.OWNER, Field.HARM, Field.STATEMENT, Field.VERDICT, Field.PUBLISHED_URL)

_component = st.components.v2.component(
    "check_form",
    js=script("shared/keys/outbox.js", "claim/decision.js"),
    css=Path(__file__).with_name("decision.css").read_text(encoding="utf-8"),
    isolate_styles=False,
)


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def desk_panel(store: Store, claim_id: int, sentence: str | None = None) -> None:
    """Draws a claim's form, and polls for colleagues' changes. `sentence` is offered as the statement."""
    _receive(store)
    if claims.resolve(store, claim_id) != claim_id:  # a colleague has merged it
        st.rerun()
    state, events = triage.states(store, [claim_id])[claim_id], triage.history(store, claim_id)
    _draw(_form(store, f"claim={claim_id}", state, events, sentence))
    history_list(events, claim_id)


@st.fragment(run_every=_POLL_SECONDS)
@errors_shown()
def story_desk_panel(store: Store, story_id: int, turn: int, sentence: str | None = None) -> None:
    """Draws the form for a whole story. Edits spare the claims that joined it after this `turn`."""
    st.session_state.setdefault(_TURNS, {})[story_id] = turn
    _receive(store)
    story = stories.story_of(store, story_id)
    events = stories.history(store, story)
    _draw(_form(store, f"story={story_id}", story.state, events, sentence))
    history_list(events)


@st.fragment
@errors_shown()
def unsent_edits(store: Store) -> None:
    """For pages without the form: saves the field that was being edited when its page was left."""
    _receive(store)
    _draw(None)


def _draw(form: dict[str, object] | None) -> None:
    person = member()
    data = {
        "form": form,
        "login": person.address if person else "",
        "outcomes": st.session_state.get(_OUTCOMES, {}),
        **receipts_for(_NAME),
    }
    _component(key=_NAME, data=data, on_outbox_change=lambda: None)


def _form(
    store: Store, subject: str, state: ClaimState, events: Sequence[Event], sentence: str | None
) -> dict[str, object]:
    ratings = dict.fromkeys(filter(None, [*(one.name for one in the_newsroom(store).scale), state.rated]))
    return {
        "subject": subject,
        "values": {field: triage.shown_value(state, field) for field in _FIELDS},
        "changedBy": {event.field: event.by for event in events},
        "choices": {
            Field.STATUS: [(one, one.label) for one in Status],
            Field.HARM: [(one, one.label) for one in Harm],
            Field.VERDICT: [(name, name) for name in ratings],
        },
        "people": list(dict.fromkeys(filter(None, [annotator(), *triage.people(store)]))),
        "suggestion": triage.draft_statement(sentence or ""),
        "nextStep": _next_step(state),
        "locked": refusal(Right.TRIAGE),
        "notes": "".join(note_html(event) for event in events if event.field is Field.NOTE),
    }


def _receive(store: Store) -> None:
    outcomes: dict[str, dict[str, str]] = st.session_state.setdefault(_OUTCOMES, {})

    def handle(command: Command) -> str:
        try:
            _save(store, command)
        except triage.ConflictError:
            outcomes[command.id] = {}  # the form shows both values
        except (InputError, AccessError) as error:
            outcomes[command.id] = {"refusal": f"Not saved. {error}"}
        return ""

    receive(_NAME, handle)
    for old in list(outcomes)[:-_OUTCOMES_KEPT]:
        del outcomes[old]


def _save(store: Store, command: Command) -> None:
    subject, name, *more = command.items
    claim_id, value = int(subject.partition("=")[2]), command.value or ""
    if name == Field.NOTE:
        links = [word.rstrip(",;") for typed in more for word in typed.split()]
        triage.add_note(store, claim_id, command.author(), value, links, command.id)
    elif subject.startswith("story"):
        turn = st.session_state.get(_TURNS, {}).get(claim_id)
        stories.edit(store, claim_id, Field(name), value, more, command.author(), command.id, turn)
    else:
        triage.edit(store, claim_id, Field(name), value, more, command.author(), command.id)


def _next_step(state: ClaimState) -> str:
    if state.verdict is None and state.status is not Status.DONE:
        return ""
    missing = {
        "state the claim in your words": not state.statement,
        "give a verdict": not state.verdict,
        "mark it done": state.status is not Status.DONE,
    }
    steps = " and ".join(step for step, is_missing in missing.items() if is_missing)
    return f"To finish this check, {steps}." if steps else ""
