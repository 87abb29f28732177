"""How good a model is: in a few bars, and in full."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import streamlit as st

from chtrumor_core.models.catalog.card import describe_encoder, result_rows
from chtrumor_core.models.catalog.comparison import METHOD, Comparison
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.ui.shared.markup import escape, quiet, show_message, show_note, show_table
from chtrumor_core.ui.shared.palette import ACCENT, NEUTRAL

Result = Mapping[str, Any]

# The measures that a journalist is shown: their plain name, what they count, and what they mean.
_PLAIN = {
    "MAP": (
        "Ranking (MAP)",
        "posts",
        "MAP, mean average precision: 1 when every check-worthy post is above all the others. "
        "A random order gets about the share of check-worthy posts.",
    ),
    "Stance macro-F1, replies alone": (
        "Stances (F1)",
        "replies",
        "Macro-F1 over support, deny, query and comment: 1 is perfect, and guessing gets about 0.25.",
    ),
    "Verdict macro-F1": (
        "Verdicts (F1)",
        "threads",
        "Macro-F1 over true, false and unverified: 1 is perfect, and guessing gets about 0.33.",
    ),
}
_TONES: dict[str, Literal["success", "warning", "info"]] = {
    "better": "success",
    "worse": "warning",
    "unclear": "info",
}


def _headline_results(model: ModelFolder) -> list[Result]:
    """For each set and plain measure, the test figure, or else the dev one."""
    chosen: dict[tuple[str, str], Result] = {}
    for row in model.training.get("results", ()):
        key = row["data"], row["metric"]
        if row["metric"] in _PLAIN and (key not in chosen or row["split"] == "test"):
            chosen[key] = row
    return list(chosen.values())


def show_quality(model: ModelFolder) -> None:
    if results := _headline_results(model):
        _show_bars([(_measured_on(row), row, ACCENT) for row in results])
    else:
        show_note("It has no measured results. The Evaluate page measures it on any labelled stream.")


def show_comparison(model: ModelFolder) -> None:
    """Compares the model with the one that was in use when it was made."""
    beside = model.training.get("beside") or {"results": ()}
    ours = {_key(row): row for row in model.training.get("results", ())}
    comparison = Comparison.of(model.training)
    if comparison:
        show_message(_TONES[comparison.outcome], " ".join(comparison.findings()))
    for theirs in beside["results"]:
        if theirs["metric"] in _PLAIN and _key(theirs) in ours:
            pair = [(model.name, ours[_key(theirs)], ACCENT), (beside["name"], theirs, NEUTRAL)]
            _show_bars(pair, _measured_on(theirs))
    for caution in comparison.cautions if comparison else ():
        show_note(caution)


def show_details(model: ModelFolder) -> None:
    training = model.training
    if rows := result_rows(training.get("results", ()), training.get("beside")):
        show_table(rows)
        show_note(f"Brackets hold 95% intervals. {METHOD if Comparison.of(training) else ''}")
    show_note(f"Encoder: {describe_encoder(model.settings['encoder'])}.")
    if data := training.get("data"):
        sets = "; ".join(f"{row['title']}, {row['posts']:,} posts" for row in data)
        show_note(f"Trained on: {sets}. Other pages also mark its dev posts as seen in training.")
    made = f"Made by `{training['command']}`. " if "command" in training else ""
    show_note(f"{made}Its scores carry the id {model.id}.")


def _key(row: Result) -> tuple[str, str, str]:
    return row["data"], row["split"], row["metric"]


def _measured_on(row: Result) -> str:
    name, things, _ = _PLAIN[row["metric"]]
    return f"{name} · {row['data']} · {row['count']:,} {row['split'].replace(' ', '-')} {things}"


def _show_bars(rows: Sequence[tuple[str, Result, str]], title: str = "") -> None:
    def cells(label: str, row: Result, tint: str) -> str:
        interval = "" if row["low"] is None else f"({row['low']:.2f} to {row['high']:.2f})"
        return (
            f'<span title="{escape(_PLAIN[row["metric"]][2])}">{escape(label)}</span>'
            f'<span class="bar"><i style="width: {row["value"]:.1%}; --tint: {tint}"></i></span>'
            f"<span><b>{row['value']:.2f}</b> {quiet(interval, '95% interval')}</span>"
        )

    heading = f'<div class="quiet small">{escape(title)}</div>' if title else ""
    st.html(f'{heading}<div class="bars figures">{"".join(cells(*row) for row in rows)}</div>')
