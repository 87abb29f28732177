"""What is measured, and against which labels. Choices live in the URL, so a result can be linked to."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import streamlit as st

from chtrumor_core.desk.predictions.evaluating import THREAD_QUESTIONS
from chtrumor_core.desk.predictions.models import model_named
from chtrumor_core.desk.predictions.yardsticks import CURRENT, FILE, ONE_ANNOTATOR, RANDOM, yardsticks
from chtrumor_core.desk.queue.queue import latest_numbers
from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import model_names, name_in_use
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.evaluation.charts import MOST_RANKERS
from chtrumor_core.ui.shared.markup import show_message
from chtrumor_core.ui.shared.widgets import showing

RANKING, THREADS = "ranking", "threads"
SEEN_SWITCH = "Include training posts"
_YARDSTICKS = {CURRENT: "Current labels", FILE: "The file's gold labels", RANDOM: "Labels picked at random"}


@dataclass(frozen=True, slots=True)
class Choices:
    subject: str
    yardstick: str
    include_seen: bool


def choose(store: Store, stream: Stream) -> Choices:
    url, version = st.query_params, latest_numbers(store)[1]
    offered = {
        RANKING: _yardsticks(store, stream, (Question.CHECK_WORTHY,), version),
        THREADS: _yardsticks(store, stream, THREAD_QUESTIONS, version),
    }
    only_threads_are_labelled = len(offered[RANKING]) == 1 < len(offered[THREADS])
    subject = url["show"] if url.get("show") in offered else THREADS if only_threads_are_labelled else RANKING
    yardstick = url["labels"] if url.get("labels") in offered[subject] else CURRENT
    choices = Choices(subject, yardstick, url.get("seen") == "1")

    _in_url(
        "show",
        subject,
        st.segmented_control,
        "Model",
        list(offered),
        required=True,
        format_func=str.capitalize,
        label_visibility="collapsed",
    )
    _in_url(
        "labels",
        yardstick,
        st.selectbox,
        "Labels",
        offered[subject],
        format_func=lambda one: _YARDSTICKS.get(one) or f"Labels by {one.removeprefix(ONE_ANNOTATOR)}",
        label_visibility="collapsed",
        width=230,
    )
    hint = (
        "A model has an unfair advantage on what it was trained or tuned on, so that is left out by default."
    )
    _in_url("seen", choices.include_seen, st.toggle, SEEN_SWITCH, help=hint)
    return choices


def choose_rankers() -> list[ModelFolder]:
    """Draws the picker and returns the chosen rankers. The others are tested against the first."""
    names, in_use = model_names(ModelKind.RANKER), name_in_use(ModelKind.RANKER)
    asked = list(dict.fromkeys(st.query_params.get_all("model")))[:MOST_RANKERS] or [in_use]
    if len(names) > 1:
        _in_url(
            "model",
            [name for name in asked if name in names],
            st.multiselect,
            "Rankers to compare. The others are tested against the first.",
            names,
            format_func=lambda name: name + " (in use)" * (name == in_use),
            max_selections=MOST_RANKERS,
        )
    rankers: dict[str, ModelFolder] = {}
    for name in asked:
        try:
            ranker = model_named(ModelKind.RANKER, name)
        except ModelError as error:
            show_message("error", str(error))
            continue
        if (twin := rankers.setdefault(ranker.id, ranker)) is not ranker:
            show_message("info", f"{ranker.name} is a copy of {twin.name}, so it is shown once.")
    return list(rankers.values())


def _in_url(parameter: str, value: object, widget: Callable[..., Any], *arguments: Any, **more: Any) -> None:
    key = f"evaluate-{parameter}"

    def changed() -> None:
        chosen = st.session_state[key]
        if chosen:
            st.query_params[parameter] = "1" if chosen is True else chosen
        else:
            st.query_params.pop(parameter, None)

    showing(value, widget, *arguments, key=key, on_change=changed, **more)


@st.cache_data(max_entries=32, show_spinner=False)
def _yardsticks(_store: Store, stream: Stream, questions: Collection[Question], version: int) -> list[str]:
    return yardsticks(_store, stream, questions)
