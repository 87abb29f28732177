"""The thread model: stance and veracity against their labels, and against each other."""

import streamlit as st

from chtrumor_core.desk.predictions.evaluating import evaluate_threads, stances_by_verdict, threads_read
from chtrumor_core.desk.queue.headline import Basis
from chtrumor_core.desk.queue.queue import latest_numbers
from chtrumor_core.metrics.classification import ClassificationReport
from chtrumor_core.metrics.threads import StanceByVeracity, ThreadReport
from chtrumor_core.metrics.wording import class_rows
from chtrumor_core.models.catalog.card import describe_network
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model
from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Stance, Veracity
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.evaluation.choices import Choices
from chtrumor_core.ui.evaluation.figures import show_caveats, show_estimate
from chtrumor_core.ui.evaluation.waiting import wait_for_readings
from chtrumor_core.ui.shared.markup import show_confusion, show_message, show_note, show_shaded, show_table
from chtrumor_core.ui.shell.frame import SOURCES


def threads_panel(store: Store, stream: Stream, choices: Choices) -> None:
    model = find_model(ModelKind.THREAD)
    read, threads = threads_read(store, stream, model.id)
    if not threads:
        show_message("info", "No post here has replies, so there is no thread to read.")
        st.page_link(SOURCES, label="Add conversations, or open SemEval-2017", icon=":material/add:")
        return
    with st.container():
        if read < threads:
            wait_for_readings(store, stream, model.id)
    report, basis, association = _measured(store, stream, model.id, choices, (read, latest_numbers(store)[1]))
    show_caveats(basis, choices, "thread", model.name)
    labelled = counted(report.threads, "labelled thread")
    here = f", {basis.by_people:,} of them at this desk" * bool(basis.by_people)
    show_note(
        f"{labelled}{here}. Model: {model.name}, {describe_network(model.settings)} on {model.encoder_name}."
    )
    if report.threads:
        stance, veracity = st.container(key="stacks").columns(2, border=True)
        with stance:
            _classification("stance", report.stance, "post", report.reply_stance)
        with veracity:
            _classification("veracity", report.veracity, "thread")
            if report.veracity:
                show_note(
                    "Threads on a story that the model learned from flatter this, even if they are new."
                )
            if report.without_verdict:
                show_note(
                    f"The model gave no verdict on {counted(report.without_verdict, 'labelled thread')}, "
                    "for too few replies or because it was unsure. These figures leave such threads out."
                )
                if forced := report.likeliest_veracity:
                    show_note(
                        f"Had it always answered, as the papers' models do: macro-F1 {forced.macro_f1}, "
                        f"accuracy {forced.accuracy}."
                    )
    elif not (basis.pending or basis.trained_on):
        show_message("info", "No thread here has stance or veracity labels. Label some to measure the model.")
    if association.threads:
        with st.container(border=True):
            _association(association)


def _classification(
    name: str, report: ClassificationReport | None, unit: str, replies: ClassificationReport | None = None
) -> None:
    st.subheader(name.capitalize())
    if report is None:
        show_note(f"No {unit} has both a {name} label and the model's answer.")
        return
    with st.container(horizontal=True):
        show_estimate(
            "Macro-F1", report.macro_f1, "The mean of the classes' F1, so that rare ones count in full."
        )
        show_estimate("Accuracy", report.accuracy, "The share that the model got right.")
        if replies:
            hint = "Macro-F1 without the source posts, which nearly always support."
            show_estimate("Replies alone", replies.macro_f1, hint)
    show_confusion("model →\nlabel ↓", [one.capitalize() for one in report.classes], report.confusion)
    show_table(class_rows(report))


@st.fragment
def _association(found: StanceByVeracity) -> None:
    chart, words = st.columns([3, 2], gap="large")
    with words:
        st.subheader("Stance against veracity")
        seen = f", {found.trained_on:,} of which it was trained on" * bool(found.trained_on)
        show_note(
            "Do threads that the model finds likeliest false hold more denials and questions? Each column "
            "shows how its threads' replies divide, as in Figure 5 of Yu et al. (2020). Threads on which it "
            "gives no verdict count too."
        )
        show_note(
            f"Both axes are predictions, for all {counted(found.threads.total(), 'thread')} that the model "
            f"has read here{seen}. This shows how it reasons, not whether it is right."
        )
        with_comments = st.toggle(
            "Include comments", help="Most replies are comments. The paper leaves them out."
        )
    stances = [stance for stance in Stance if with_comments or stance is not Stance.COMMENT]
    totals = {veracity: sum(found.replies[stance, veracity] for stance in stances) for veracity in Veracity}

    def cell(count: int, total: int) -> tuple[str, float]:
        return (f"{count / total:.0%} ({count:,})", count / total) if total else ("–", 0)

    rows = {
        stance.capitalize(): [cell(found.replies[stance, one], totals[one]) for one in Veracity]
        for stance in stances
    }
    columns = [f"{one.capitalize()} ({counted(found.threads[one], 'thread')})" for one in Veracity]
    with chart, st.container(key="association"):
        show_shaded("veracity →\nstance ↓", columns, rows)


@st.cache_resource(max_entries=4, ttl=60, show_spinner="Measuring…")
def _measured(
    _store: Store, stream: Stream, model_id: str, choices: Choices, version: object
) -> tuple[ThreadReport, Basis, StanceByVeracity]:
    measured = evaluate_threads(
        _store, stream, model_id, choices.yardstick, include_seen=choices.include_seen
    )
    return *measured, stances_by_verdict(_store, stream, model_id)
