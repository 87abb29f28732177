"""Rankers side by side."""

from collections.abc import Mapping, Sequence
from functools import partial

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.predictions.comparing import Comparison, compare_rankers, export_run
from chtrumor_core.desk.predictions.rivals import scored_and_labelled
from chtrumor_core.desk.queue.queue import latest_numbers
from chtrumor_core.metrics.comparison import RankerResult
from chtrumor_core.metrics.ranking import RankingReport
from chtrumor_core.metrics.wording import difference_sentence, figure, precision_figure
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.evaluation import charts
from chtrumor_core.ui.evaluation.choices import Choices, choose_rankers
from chtrumor_core.ui.evaluation.figures import show_caveats, show_estimate
from chtrumor_core.ui.evaluation.misses import misses_panel
from chtrumor_core.ui.evaluation.waiting import wait_for_scores
from chtrumor_core.ui.shared.charts import show_chart
from chtrumor_core.ui.shared.downloads import download
from chtrumor_core.ui.shared.markup import (
    chip,
    escape,
    quiet,
    show_chips,
    show_message,
    show_note,
    show_table,
)
from chtrumor_core.ui.shared.roles import may
from chtrumor_core.ui.shell.frame import QUEUE

_MAP_HINT = "Mean average precision: 1 when every check-worthy post comes before all others."
_TERMS = (
    "P@k is the share of the top k that is check-worthy, and R-precision is P@k where k is the number of "
    "check-worthy posts. Reciprocal rank is 1 over the rank of the first. Calibration error is the mean gap "
    "between scores and the share that is check-worthy; for it and the Brier score, lower is better."
)


def rankers_panel(store: Store, stream: Stream, choices: Choices) -> None:
    rankers = {ranker.id: ranker for ranker in choose_rankers()}
    counts = {
        model_id: scored_and_labelled(store, stream.id, ranker.id) for model_id, ranker in rankers.items()
    }
    with st.container():
        if behind := [
            rankers[model_id] for model_id, (scored, labelled) in counts.items() if scored < labelled
        ]:
            wait_for_scores(store, stream, behind)
    found = _compared(store, stream, tuple(rankers), choices, (counts, latest_numbers(store)[1]))
    if not found.labelled:
        show_message("info", "No post here has a check-worthiness label. Label some, or import gold labels.")
        st.page_link(QUEUE, label="Open the Queue", query_params={"stream": stream.name})
    if not found.results:
        return

    results = {rankers[one.model_id].name: one for one in found.results}
    learners = " or ".join(name for name, one in results.items() if one.trained_on)
    show_caveats(found.basis, choices, "post", learners)
    report = found.results[0].report
    if reason := _why_unmeasurable(report):
        show_message("info", reason)
        return
    show_note(_sample(report, found.basis.by_people))
    for place, (column, result) in enumerate(
        zip(st.columns(len(results), border=True), found.results, strict=True)
    ):
        with column, st.container(horizontal=len(results) == 1):
            _headline(rankers[result.model_id], result, place, next(iter(results)))
            if rankers[result.model_id] not in behind and may(Right.EXPORT):
                write = partial(export_run, store, stream, result.model_id, choices.yardstick)
                download(
                    "CheckThat! run file", write, stream, f"{result.model_id}.tsv", f"run-{result.model_id}"
                )
    _table(results)
    _curves(results, report.check_worthy / report.labelled)
    misses_panel(stream, results)


def _why_unmeasurable(report: RankingReport) -> str | None:
    if not report.labelled:
        return "No labelled post is left to measure. Choose a stream that the models have not seen."
    if report.check_worthy in (0, report.labelled):
        kind = "check-worthy" if report.check_worthy else "not check-worthy"
        return f"Every labelled post ({report.labelled:,}) is {kind}, so no order is better than another."
    return None


def _sample(report: RankingReport, by_people: int) -> str:
    here = f", {by_people:,} labelled at this desk" * bool(by_people)
    topics = f" The ranking figures are means over {report.topics} topics." * (report.topics > 1)
    return (
        f"{counted(report.labelled, 'labelled post')}: {report.check_worthy:,} check-worthy{here}. "
        f"A random order scores about {report.check_worthy / report.labelled:.2f}.{topics}"
    )


def _headline(ranker: ModelFolder, result: RankerResult, place: int, baseline: str) -> None:
    assert result.report.map
    with st.container(gap="xsmall"):
        show_chips([chip(ranker.name, tint=charts.COLOURS[place]), quiet(f"{ranker.encoder_name} + CNN")])
        show_estimate("MAP", result.report.map, _MAP_HINT)
        if result.difference:
            sentence = difference_sentence(result.difference, baseline)
            st.html(f'<div class="small difference">{escape(sentence)}</div>')


def _table(results: Mapping[str, RankerResult]) -> None:
    rows = []
    for name, result in results.items():
        report, calibration = result.report, charts.calibration_of(result.scored)
        rows.append(
            {
                "Ranker": name,
                **{f"P@{k}": precision_figure(precision) for k, precision in report.precision_at.items()},
                "R-precision": figure(report.r_precision),
                "Reciprocal rank": figure(report.reciprocal_rank),
                "Calibration error": figure(calibration.expected_error),
                "Brier score": figure(calibration.brier),
            }
        )
    with st.container(gap="xsmall"):
        show_table(rows)
        show_note(_TERMS)


def _curves(results: Mapping[str, RankerResult], chance: float) -> None:
    scored = {name: result.scored for name, result in results.items()}
    drawn = {
        "Precision by depth": charts.precision_chart(scored, chance),
        "Precision and recall": charts.recall_chart(scored, chance),
        "Calibration": charts.calibration_chart(scored),
    }
    for column, (title, chart) in zip(st.columns(len(drawn), gap="medium"), drawn.items(), strict=True):
        with column, st.container(gap=None):
            st.subheader(title)
            show_chart(chart, title, f"Line chart: {title.lower()}, for each ranker")


@st.cache_resource(max_entries=4, ttl=60, show_spinner="Measuring…")
def _compared(
    _store: Store, stream: Stream, model_ids: Sequence[str], choices: Choices, version: object
) -> Comparison:
    return compare_rankers(_store, stream, model_ids, choices.yardstick, include_seen=choices.include_seen)
