"""Shows Krippendorff's alpha, each pair's kappa, and where a pair disagrees."""

import streamlit as st

from chtrumor_core.desk.annotation.agreement import Agreement, Pair, Rater, RaterKind, measure_agreement
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.phrasing import counted
from chtrumor_core.records.labels import ANSWERS, OTHER_ANSWERS
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.labelling import button_word
from chtrumor_core.ui.shared.markup import show_confusion, show_message, show_note, show_table
from chtrumor_core.ui.shared.url_choices import url_toggle

# Krippendorff's own thresholds.
_RELIABLE, _TENTATIVE = 0.8, 0.667
_FEW_ITEMS = 30


def agreement_panel(store: Store, stream: Stream, question: Question) -> None:
    blind_only = url_toggle("blind_only", "Blind answers only", "Only these are independent of each other.")
    agreement = measure_agreement(store, stream, question, ModelIds.in_use(), blind_only=blind_only)
    if not agreement.answers:
        show_message("info", f"Nobody has answered this question here{' in blind mode' * blind_only} yet.")
        _invite(stream, question)
        return
    with st.container(border=True):
        _overall(agreement, stream, question)
    if agreement.pairs:
        with st.container(border=True):
            _pairs(agreement)
    elif agreement.trained_on:
        _note_trained_on(agreement)
    with st.container(border=True):
        st.subheader("Each annotator's answers")
        answers = (*ANSWERS[question], *OTHER_ANSWERS)
        show_table(
            [
                {"Annotator": name, "Posts": f"{tally.total():,}"}
                | {button_word(answer): f"{tally[answer]:,}" for answer in answers}
                for name, tally in agreement.answers.items()
            ]
        )


def _invite(stream: Stream, question: Question) -> None:
    parameters = {"stream": stream.name, "question": question.value, "queue": "random", "blind": "1"}
    st.page_link(
        "pages/annotate.py",
        label="Label the Random queue blind: it gives everyone the same posts",
        icon=":material/edit:",
        query_params=parameters,
    )


def _overall(agreement: Agreement, stream: Stream, question: Question) -> None:
    if not agreement.shared:
        show_note(
            "No post has answers from two people yet, so there is no agreement between them to measure."
        )
        _invite(stream, question)
        return
    alpha, given = agreement.alpha, sum(tally.total() for tally in agreement.answers.values())
    with st.container(horizontal=True):
        hint = "Agreement among all annotators: 1 is perfect, and 0 is what chance would give."
        st.metric("Krippendorff's alpha", _figure(alpha), help=hint)
        st.metric("Posts with two or more answers", f"{agreement.shared:,}")
        st.metric("Unanimous", f"{agreement.unanimous / agreement.shared:.0%}")
        hint = "Whoever sees a suggestion or another's label tends to follow it, which raises agreement."
        st.metric("Answers given blind", f"{agreement.blind / given:.0%}", help=hint)
    if alpha is None:
        show_note("Every answer is the same, so agreement can't be told from chance.")
    else:
        show_note(f"{_interval(alpha)}{_reading(alpha, agreement.shared)}")


def _reading(alpha: Estimate, items: int) -> str:
    if items < _FEW_ITEMS:
        return "That is too few posts to judge by."
    if alpha.value >= _RELIABLE:
        return f"From {_RELIABLE}, labels are usually taken as reliable."
    if alpha.value >= _TENTATIVE:
        return f"Enough for tentative conclusions; reliable labels start at {_RELIABLE}."
    return f"Below {_TENTATIVE}, labels are unreliable: go through the disputes and the guidelines together."


def _pairs(agreement: Agreement) -> None:
    table, detail = st.container(key="stacks").columns(2, gap="medium")
    with table:
        st.subheader("Pair by pair")
        show_table(
            [
                {
                    "Pair": _names(pair),
                    "Posts": f"{pair.items:,}",
                    "Same answer": f"{pair.same / pair.items:.0%}",
                    "Cohen's kappa": _figure(pair.kappa(interval=False)),
                }
                for pair in agreement.pairs
            ]
        )
        _note_trained_on(agreement)
    with detail:
        st.subheader("Where they differ")
        by_raters = {repr((pair.first, pair.second)): pair for pair in agreement.pairs}
        chosen = st.selectbox(
            "Pair", by_raters, format_func=lambda key: _names(by_raters[key]), label_visibility="collapsed"
        )
        pair = by_raters[chosen]
        corner = f"{_name(pair.second)} →\n{_name(pair.first)} ↓"
        show_confusion(corner, [button_word(answer) for answer in pair.classes], pair.confusion)
        if kappa := pair.kappa():
            show_note(f"Kappa {_figure(kappa)}. {_interval(kappa)}")


def _note_trained_on(agreement: Agreement) -> None:
    if agreement.trained_on:
        show_note(
            f"The model's pairs leave out {counted(agreement.trained_on, 'post')} that it was trained on."
        )


def _name(rater: Rater) -> str:
    return rater.name if rater.kind is RaterKind.PERSON else f"the {rater.kind}"


def _names(pair: Pair) -> str:
    return f"{_name(pair.first)} and {_name(pair.second)}"


def _figure(estimate: Estimate | None) -> str:
    return f"{estimate.value:.2f}" if estimate else "undefined"


def _interval(estimate: Estimate) -> str:
    return "" if estimate.low is None else f"95% interval {estimate.low:.2f} to {estimate.high:.2f}. "
