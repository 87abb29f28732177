"""The menu that sorts and filters the queue, and the line that says what it has done."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from chtrumor_core.desk.claims.triage import people
from chtrumor_core.desk.queue.queue import languages
from chtrumor_core.desk.queue.view import FILTERS, FIRST_DAY, LAST_DAY, NOT_DISMISSED, STRETCHES, Show
from chtrumor_core.records.triage import Status
from chtrumor_core.store import Store
from chtrumor_core.store.queue.query import Sort
from chtrumor_core.ui.shared.location import QueueView, go_to
from chtrumor_core.ui.shared.markup import chip, show_chips
from chtrumor_core.ui.shared.widgets import showing

_WIDTH = 560
_SHOWN = {Show.STORIES: "Stories", Show.CLAIMS: "Claims", Show.POSTS: "Single posts"}
_CHECKED = {"yes": "Already checked", "no": "Not yet checked"}
_SORT_HINT = (
    "Reach adds up posts, replies, reposts and likes. "
    "Growth compares the posts in the stream's latest stretch with those in the one before. "
    "Denials is the share of replies that deny, discounted where there are few."
)


def filter_menu(store: Store, view: QueueView) -> None:
    def control(
        widget: Callable[..., object], field: str, label: str, *options: Any, **settings: Any
    ) -> None:
        key, value = f"filter-{field}", getattr(view, field)

        def apply() -> None:
            chosen = st.session_state[key]
            # From the address: another control may have changed it in the same run.
            go_to(QueueView.from_url(view.stream), **{field: tuple(chosen) if is_many else chosen})

        is_many = isinstance(value, tuple)
        showing(
            list(value) if is_many else value, widget, label, *options, key=key, on_change=apply, **settings
        )

    def choice(field: str, label: str, known: list[str], anything: str, **settings: Any) -> None:
        options = list(dict.fromkeys(filter(None, [*known, getattr(view, field)])))
        control(st.selectbox, field, label, options, index=None, placeholder=anything, **settings)

    with st.popover("Sort and filter", icon=":material/tune:"), st.container(width=_WIDTH):
        with st.container(horizontal=True):
            one = st.segmented_control
            control(one, "show", "Show", list(_SHOWN), format_func=_SHOWN.get, required=True)
            control(one, "sort", "Sort by", list(Sort), format_func=str.title, required=True, help=_SORT_HINT)
        many = {"selection_mode": "multi"}
        control(st.pills, "statuses", "Status", list(Status), format_func=lambda one: one.label, **many)
        control(st.pills, "filters", "Only", list(FILTERS), format_func=FILTERS.get, **many)
        with st.container(horizontal=True, wrap=False):
            choice("owner", "Owner", people(store), "Anyone")
            choice("checked", "Earlier fact-check", list(_CHECKED), "Either", format_func=_CHECKED.get)
            known = languages(store, view.stream.id)
            choice("language", "Language", known, "Any" if known else "Not in the data")
        with st.container(horizontal=True, wrap=False):
            hint = "Counted back from the stream's last post"
            choice("last", "Time", list(STRETCHES), "Any", format_func="The last {}".format, help=hint)
            days = {"value": None, "min_value": FIRST_DAY, "max_value": LAST_DAY, "format": "YYYY-MM-DD"}
            control(st.date_input, "since", "From (UTC)", **days)
            control(st.date_input, "until", "Until", **days)
        hint = "By people's labels where there are any, and otherwise by the model's reading"
        control(st.slider, "denials", "Replies that deny it, at least", 0, 100, format="%d%%", help=hint)
        hint = "Each card then asks whether its post is worth checking. Labels measure and train the ranker."
        control(st.toggle, "labelling", "Label posts", help=hint)


def active_filters(view: QueueView) -> None:
    """Takes up one slot on the page whatever it shows."""
    with st.container(horizontal=True, vertical_alignment="center", key="active-filters"):
        if said := described(view):
            show_chips(chip(words, outline=True) for words in said)
            plain = QueueView(view.stream, search=view.search)
            st.button("Reset", type="tertiary", size="small", on_click=go_to, args=(plain,))


def described(view: QueueView) -> list[str]:
    statuses = (
        "Any status" if set(view.statuses) == set(Status) else ", ".join(s.label for s in view.statuses)
    )
    every = [
        view.show is not Show.STORIES and _SHOWN[view.show],
        view.sort is not Sort.SCORE and f"Sorted by {'time' if view.sort is Sort.NEWEST else view.sort}",
        view.statuses != NOT_DISMISSED and statuses,
        *(FILTERS[name] for name in view.filters),
        view.owner and f"Owner: {view.owner}",
        view.checked and _CHECKED[view.checked],
        view.language and f"Language: {view.language}",
        view.last and f"The last {view.last}",
        view.since and f"From {view.since}",
        view.until and f"Until {view.until}",
        view.labelling and "Labelling",
        view.denials and f"At least {view.denials}% of replies deny it",
    ]
    return [str(words) for words in every if words]
