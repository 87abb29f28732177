"""A figure with its interval, and the caveats that go before any."""

import streamlit as st

from chtrumor_core.desk.queue.headline import Basis
from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.metrics.wording import figure
from chtrumor_core.phrasing import counted
from chtrumor_core.ui.evaluation.choices import SEEN_SWITCH, Choices
from chtrumor_core.ui.shared.markup import show_message, show_note


def show_estimate(label: str, estimate: Estimate, hint: str) -> None:
    with st.container(gap=None):
        st.metric(label, figure(estimate.value), help=hint)
        if estimate.low is not None:
            show_note(f"95% interval {estimate.low:.2f} to {estimate.high:.2f}")


def show_caveats(basis: Basis, choices: Choices, unit: str, learners: str) -> None:
    """`learners` names the models that were trained on any of these."""
    if basis.pending:
        show_message(
            "info", f"Not counted until the worker gets there: {counted(basis.pending, f'labelled {unit}')}."
        )
    if basis.trained_on:
        seen = f"{counted(basis.trained_on, f'labelled {unit}')} used to train or tune {learners}"
        if choices.include_seen:
            show_message("warning", f"These figures are flattered by {seen}.")
        else:
            show_message("info", f"Left out: {seen}. “{SEEN_SWITCH}” brings them back.")
    if basis.picked_by_model:
        show_message(
            "warning",
            f"A model's own scores picked {counted(basis.picked_by_model, unit)} here for labelling, "
            "which biases the figures. For a fair sample, label the Annotate page's "
            "random queue, then choose “Labels picked at random” above.",
        )
