"""The panels that make a new model: each has a button, then progress, then the result and a switch."""

import streamlit as st

from chtrumor_core import datasets
from chtrumor_core.datasets.catalog import GRADED_SOURCES
from chtrumor_core.desk.background import Duty, JobKind, find_job
from chtrumor_core.desk.predictions import models
from chtrumor_core.desk.predictions.lessons import gather_lessons, labels_version
from chtrumor_core.models.catalog.comparison import Comparison
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import model_names, name_in_use
from chtrumor_core.models.encoders.settings import CT_BERT
from chtrumor_core.paths import home
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.work import Job
from chtrumor_core.ui.models.cards import PLACE, switch_button
from chtrumor_core.ui.models.figures import show_comparison
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import quiet, show_message, show_note
from chtrumor_core.ui.shared.progress import show_work
from chtrumor_core.ui.shared.times import minute
from chtrumor_core.ui.shared.widgets import attempt
from chtrumor_core.ui.shell.frame import errors_shown

_WHAT_IS_LEARNED = {
    ModelKind.RANKER: "which posts your desk finds worth checking. It takes about a minute for 1,000 labels",
    ModelKind.THREAD: "your desk's stances and verdicts. It takes a minute or two for 1,000 labelled replies",
}


def learning_panel(store: Store, kind: ModelKind) -> None:
    job = models.latest_training(store, models.LEARNING_JOBS[kind])
    with st.container(border=True, key=f"panel-learn-{kind}"), errors_shown():
        st.subheader("Learn from your corrections")
        st.write(
            f"Makes a copy of the model in use that has learned {_WHAT_IS_LEARNED[kind]}. "
            "You see how the two compare before anything changes."
        )
        if job and not job.finished:
            _follow(store, job.id)
            return
        labels, by_people, shortfall = _stock(store, kind, False, str(home()), labels_version(store))
        people_only = 0 < by_people < labels and not st.checkbox(
            f"Include the {counted(labels - by_people, 'label')} that came with files", True, f"files-{kind}"
        )
        if people_only:
            labels, by_people, shortfall = _stock(store, kind, True, str(home()), labels_version(store))
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(
                "Learn from corrections",
                key=f"learn-{kind}",
                disabled=bool(shortfall),
                on_click=attempt,
                args=(PLACE, models.submit_learning, store, kind, annotator()),
                kwargs={"people_only": people_only},
            )
            show_note(shortfall or f"{counted(labels, 'label')} in all streams, {by_people:,} given here.")
        if shortfall:
            st.page_link("pages/annotate.py", label="Open Annotate", icon=":material/arrow_forward:")
        _show_outcome(job)


# Posts that are blanked or regrouped change no label, so the count also expires.
@st.cache_data(ttl=60, max_entries=8, show_spinner="Counting the labels")
def _stock(
    _store: Store, kind: ModelKind, people_only: bool, workspace: str, version: int
) -> tuple[int, int, str | None]:
    lessons = gather_lessons(_store, kind, people_only=people_only)
    return lessons.labels, lessons.by_people, lessons.shortfall()


def ct_bert_panel(store: Store) -> None:
    job = models.latest_training(store, JobKind.CT_BERT_CNN)
    with st.container(border=True, key="panel-ct-bert"), errors_shown():
        st.subheader("Build CT-BERT-CNN")
        st.write(
            "A ranker on CT-BERT, the large model of COVID tweets that Alkhalifa et al. (2020) used. "
            "It is too big to bundle, and scores several times more slowly. You compare it before you switch."
        )
        if job and not job.finished:
            _follow(store, job.id)
            return
        lacking = sum(not datasets.is_present(name) for name in GRADED_SOURCES)
        data = f", and {counted(lacking, 'public data set')} (for research use)" if lacking else ""
        show_note(
            f"The first build downloads {CT_BERT} from Hugging Face (about 1.4 GB){data}. Without a GPU, "
            "training then takes from one to several hours. It goes on if you close this page."
        )
        arguments = PLACE, models.submit_ct_bert_cnn, store, annotator()
        st.button("Build CT-BERT-CNN", key="build-ct-bert", on_click=attempt, args=arguments)
        _show_outcome(job)


@st.fragment(run_every=1)
@errors_shown()
def _follow(store: Store, job_id: int) -> None:
    job, running = find_job(store, job_id), models.current_training(store)
    if job is None or job.finished or running is None:
        st.rerun()
    if running.id == job.id:
        show_work(store, Duty.TRAINING, "Starting")
    else:
        show_note(f"Waiting for another job to end: {running.title}.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Cancel", key=f"cancel-{job.kind}"):
            models.cancel_training(store, job.id, annotator())
            st.rerun()
        show_note(f"Started by {job.arguments['by']} at {job.created_at:%H:%M} UTC.")


def _show_outcome(job: Job | None) -> None:
    if job is None:
        return
    kind, name = ModelKind(job.arguments["kind"]), job.arguments["name"]
    if not (job.error or name in model_names(kind)):  # it has been deleted
        return
    st.html("<b>Last run</b> " + quiet(f"{minute(job.created_at)} UTC"))
    if job.error:
        show_message("info" if job.result == models.CANCELLED else "error", job.error)
        return
    model = models.model_named(kind, name)
    show_comparison(model)
    for warning in (job.result or {}).get("warnings", ()):
        show_note(warning)
    if name == name_in_use(kind):
        show_note(f"“{name}” is now in use.")
    else:
        comparison = Comparison.of(model.training)
        is_better = comparison is not None and comparison.outcome == "better"
        switch_button(kind, name, "Switch to the new model", f"switch-{job.kind}", primary=is_better)
