"""What people say of a thread: the claim being checked, and the desk's verdict. No model writes either."""

import textwrap

import streamlit as st

from chtrumor_core.desk.access import Right, refusal
from chtrumor_core.desk.claims import triage
from chtrumor_core.desk.claims.claims import claim_of, known_claims
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import Post, Question
from chtrumor_core.records.triage import ClaimState
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.labelling import Suggestion, key_of, label_chips, label_control
from chtrumor_core.ui.shared.markup import chip, quiet, show_message
from chtrumor_core.ui.shared.widgets import showing
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread

_CLAIM_HINT = (
    "What the desk's verdict is about. It starts as the source's text, and returns to that if you empty it. "
    "Your wording also shows on the Claim page and in exports. The model reads the source post itself, so "
    "editing this doesn't change its reading."
)


@st.fragment
@errors_shown()
def desk_verdict(opened: OpenThread) -> None:
    store, source, reading = opened.store, opened.conversation.thread.source, opened.conversation.reading
    state = next(iter(triage.states(store, known_claims(store, [source.id])).values()), ClaimState())
    _claim_field(store, source, state)

    label = opened.label(source, Question.VERACITY)
    verdict = label.value if label.by_people else None
    headline = verdict.capitalize() if verdict else quiet("Unresolved" if label.tied else "None yet")
    chips = label_chips(source, label)
    if state.verdict:
        hint = f"Given on the Claim page by {state.verdict_by}"
        chips.append(chip(f"Our check: {state.verdict.label}", hint=hint, outline=True))
    st.html(
        f'<div class="quiet small">The desk\'s verdict</div>'
        f'<div class="chips"><div class="verdict desk">{headline}</div>{"".join(chips)}</div>'
    )
    suggestion = Suggestion(reading.verdict, opened.model.id) if reading and reading.verdict else None
    label_control(store, source.id, Question.VERACITY, label, suggestion, PickedBy.THREAD)


def _claim_field(store: Store, source: Post, state: ClaimState) -> None:
    key = f"statement-{key_of(source.id)}"
    default = textwrap.shorten(source.text, triage.MAX_STATEMENT_LENGTH, placeholder=" …")
    failures: dict[str, str] = st.session_state.setdefault("statement-failures", {})
    if key not in st.session_state:
        failures.pop(key, None)

    def save() -> None:
        typed = " ".join(st.session_state[key].split())
        # The source's words are never stored: exports would pass them off as the newsroom's.
        statement = None if typed == default else typed
        try:
            triage.change(store, [claim_of(store, source.id)], annotator(), statement=statement)
            failures.pop(key, None)
        except ChtrumorError as error:
            failures[key] = f"Not saved. {error}"

    locked = refusal(Right.TRIAGE)
    showing(
        st.session_state[key] if key in failures else state.statement or default,  # refused words stay
        st.text_area,
        "The claim being checked" + ", in our words" * bool(state.statement),
        key=key,
        on_change=save,
        help=f"{_CLAIM_HINT} {locked or ''}",
        disabled=bool(locked),
        height=132,
    )
    if key in failures:
        show_message("error", failures[key])
