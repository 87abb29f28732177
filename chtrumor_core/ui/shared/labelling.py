"""The control that saves a label, and the chips that say where a label stands."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import streamlit as st

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.records.labels import ANSWERS, CANT_TELL, NO, OFF_TOPIC, YES, Label, PickedBy
from chtrumor_core.records.posts import Post, Question
from chtrumor_core.store import Store
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip
from chtrumor_core.ui.shared.palette import ACCENT, CAUTION
from chtrumor_core.ui.shared.widgets import attempt, show_failure, showing

_BUTTONS = {YES: "Worth checking", NO: "Not worth it"}
_WORDS = {YES: "check-worthy", NO: "not check-worthy", CANT_TELL: "can't tell", OFF_TOPIC: "off-topic"}
_QUESTIONS: Mapping[Question, str] = {
    Question.CHECK_WORTHY: "Is it worth checking?",
    Question.STANCE: "Its stance towards the claim",
    Question.VERACITY: "Your verdict",
}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """What the model showed when a label was given."""

    value: str
    model_id: str


def answer_word(answer: str) -> str:
    return _WORDS.get(answer, answer)


def button_word(answer: str) -> str:
    return _BUTTONS.get(answer) or answer_word(answer).capitalize()


def key_of(post_id: str) -> str:
    """Returns a hash of the id that is safe in widget keys, which become CSS classes."""
    return hashlib.sha256(post_id.encode()).hexdigest()[:16]


def label_control(
    store: Store,
    post_id: str,
    question: Question,
    label: Label,
    suggestion: Suggestion | None,
    picked_by: PickedBy = PickedBy.QUEUE,
) -> None:
    """Shows the user's own answer. Clicking it again takes it back."""
    key = f"{question}-{key_of(post_id)}"

    def save() -> None:
        shown = (suggestion.value, suggestion.model_id) if suggestion else (None, None)
        answer = st.session_state[key]
        attempt(key, annotate, store, post_id, question, answer, annotator(), *shown, picked_by=picked_by)

    showing(
        label.given_by(annotator()),
        st.segmented_control,
        _QUESTIONS[question],
        ANSWERS[question],
        format_func=button_word,
        key=key,
        on_change=save,
        label_visibility="collapsed",
        size="small",
    )
    show_failure(key, "Not saved. ")


def label_chips(post: Post, label: Label) -> list[str]:
    """Returns a chip for each label. Labels are outlined, unlike the model's filled chips."""
    chips = []
    if label.from_file:
        origin, hint = (
            ("Sample", "Model-labelled, like all of the invented sample")
            if post.invented
            else ("Gold", "The label that came with the file")
        )
        chips.append(chip(f"{origin}: {answer_word(label.from_file)}", hint=hint, outline=True))
    for name, vote in label.votes.items():
        who = "You" if name == annotator() else name
        chips.append(chip(f"{who}: {answer_word(vote)}", hint="Saved", outline=True, tint="currentColor"))
    if label.ruling:
        hint = "An editor's ruling, which overrides the other labels"
        chips.append(chip(f"Ruled: {answer_word(label.ruling)}", hint=hint, outline=True, tint=ACCENT))
    if label.tied:
        chips.append(chip("unresolved", hint="The annotators are tied, so no label counts", tint=CAUTION))
    return chips
