"""Posts over time."""

from datetime import datetime, timedelta

import plotly.graph_objects as go
import streamlit as st

from chtrumor_core.desk.queue.overview import Volume, volume
from chtrumor_core.desk.queue.time_bins import BinSize
from chtrumor_core.phrasing import counted
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.overview.remembered import remembered
from chtrumor_core.ui.shared.charts import DAY_FIRST, show_chart
from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shared.palette import ACCENT, NEUTRAL, faded, text_colour
from chtrumor_core.ui.shell.frame import errors_shown

_ALL = "All"
_STRETCHES = {"30 days": timedelta(days=30), "7 days": timedelta(days=7), "24 hours": timedelta(days=1)}
_FEWEST_SLOTS = 12


@st.fragment
@errors_shown()
def volume_panel(store: Store, stream: Stream, model_id: str) -> None:
    key = f"stretch-{stream.id}"
    latest = _STRETCHES.get(st.session_state.get(key, _ALL))
    found = remembered(store, volume, stream, model_id, latest)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"Posts per {found.size.name}" if found.size else "Posts over time")
        length = found.span.last - found.span.first if found.span else timedelta()
        if shorter := [name for name, stretch in _STRETCHES.items() if stretch < length]:
            st.segmented_control(
                "Stretch of time",
                [_ALL, *shorter],
                default=_ALL,
                required=True,
                format_func=lambda name: name if name == _ALL else f"Last {name}",
                key=key,
                label_visibility="collapsed",
            )
    if found.size:
        alt = f"Bar chart of all posts and check-worthy posts per {found.size.name}"
        show_chart(volume_chart(found, found.size), "volume", alt)
    show_note(_remarks(found, is_whole=latest is None))


def volume_chart(found: Volume, size: BinSize) -> go.Figure:
    starts = [one.start for one in found.bins]
    milliseconds = size.step.total_seconds() * 1000

    def bars(name: str, counts: list[int], colour: str) -> go.Bar:
        return go.Bar(
            x=starts,
            y=counts,
            name=name,
            # A day's bar stands over its tick; an hour's runs from its start to its end.
            offset=0 if size.step < timedelta(days=1) else -0.43 * milliseconds,
            width=0.86 * milliseconds,
            marker={"color": colour, "line": {"width": 0}},
            hovertemplate="%{y:,}",
        )

    figure = go.Figure(
        [
            bars("All posts", [one.posts for one in found.bins], faded(NEUTRAL, 0.45)),
            bars("Check-worthy", [one.check_worthy for one in found.bins], ACCENT),
        ]
    )
    figure.update_layout(
        barmode="overlay",
        height=230,
        margin={"t": 24, "b": 0, "l": 0, "r": 0},
        hovermode="x unified",
        legend={"orientation": "h", "x": 0, "font": {"color": text_colour()}},
    )
    font = {"color": text_colour()}
    figure.update_xaxes(
        type="date",
        fixedrange=True,
        tickfont=font,
        hoverformat=_hover_format(size),
        tickformatstops=DAY_FIRST,
    )
    if len(starts) < _FEWEST_SLOTS:  # or one bar would fill the page
        figure.update_xaxes(range=_widened(starts, size.step))
    tallest = max(one.posts for one in found.bins)
    figure.update_yaxes(fixedrange=True, tickfont=font, tickformat=",d", dtick=1 if tallest < 6 else None)
    return figure


def _widened(starts: list[datetime], length: timedelta) -> list[float]:
    margin = length.total_seconds() * (_FEWEST_SLOTS - len(starts) + 1) / 2
    return [1000 * (starts[0].timestamp() - margin), 1000 * (starts[-1].timestamp() + margin)]


def _hover_format(size: BinSize) -> str:
    if size.months:
        return "%B %Y" if size.months == 1 else "%Y"
    if size.step < timedelta(days=1):
        return "%-d %b %Y, from %H:%M"
    return "%a %-d %b %Y" if size.step.days == 1 else "Week of %-d %b %Y"


def _remarks(found: Volume, *, is_whole: bool) -> str:
    totals = found.totals
    replies = f", {totals.replies:,} of them replies" * bool(totals.replies)
    worthy = f"The model finds {totals.check_worthy:,} check-worthy."
    remarks = [f"{counted(totals.posts, 'post')}{replies}. {worthy}"]
    if totals.unscored:
        remarks.append(f"Not scored yet: {totals.unscored:,}.")
    if not found.bins:
        return " ".join([*remarks, "None has a time. Import a file with a date column, or with X's own ids."])
    if totals.untimed:
        untimed = f"{totals.untimed:,} ({totals.untimed_check_worthy:,} check-worthy)"
        remarks.append(f"Without a time, and so not drawn: {untimed}.")
    if found.outside and is_whole:
        remarks.append(f"Dated far from the rest, and not drawn: {found.outside:,}.")
    return " ".join([*remarks, "Times are UTC."])
