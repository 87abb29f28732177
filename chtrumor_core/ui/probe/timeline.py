"""The verdict as it would have stood as the replies came in."""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import accumulate, groupby

import plotly.graph_objects as go
import streamlit as st

from chtrumor_core.phrasing import counted
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import Abstention, ThreadReading
from chtrumor_core.records.studies import Outcome, ThreadStudy
from chtrumor_core.ui.probe.labels import headline
from chtrumor_core.ui.shared.charts import show_chart
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.palette import NEUTRAL, VERACITY_COLOURS, faded, text_colour
from chtrumor_core.ui.shared.times import minute

_BY_TIME, _BY_ORDER = "By time", "By reply order"
_STROKES = {
    Veracity.TRUE: ("solid", "circle"),
    Veracity.FALSE: ("dash", "x"),
    Veracity.UNVERIFIED: ("dot", "diamond"),
}
_DAY = 24 * 60
_TICKS = {0: "Source", 1: "1 min", 3: "3 min", 10: "10 min", 30: "30 min", 60: "1 h", 180: "3 h", 480: "8 h"}
_TICKS |= {_DAY: "1 day", 7 * _DAY: "1 week", 30 * _DAY: "1 month", 365 * _DAY: "1 year"}
_TOO_EARLY = f"No verdict: {Abstention.FEW_REPLIES}"


def show_timeline(thread: Thread, reading: ThreadReading, study: ThreadStudy) -> None:
    timeline = study.timeline
    times = arrival_times(thread, timeline)
    with st.container(horizontal=True, vertical_alignment="center"):
        show_message("info", story(timeline))
        if times:
            axis = st.segmented_control(
                "Axis", [_BY_TIME, _BY_ORDER], default=_BY_TIME, required=True, label_visibility="collapsed"
            )
    chart = timeline_chart(timeline, times if times and axis == _BY_TIME else None)
    show_chart(chart, "timeline", "The three verdicts' probabilities as the replies came in")
    notes = ["Each point is a fresh reading of the source and the replies up to then."]
    if len(timeline) < len(reading.posts):
        notes.append(f"There are {len(timeline)} of them, so a brief swing between two would not show.")
    if not times:
        notes.append("The posts' times are missing or all alike, so the replies go by their order.")
    show_note(" ".join(notes))


def arrival_times(thread: Thread, timeline: Sequence[Outcome]) -> list[datetime] | None:
    """When each point's last post came, if that is known of all and time passes between them."""
    posts = [thread.source, *(thread.posts[point.replies] for point in timeline)]
    known = [post.created_at for post in posts if post.created_at]
    if len(known) < len(posts):
        return None
    times = list(accumulate(known, max))[1:]  # a reply may be dated before its source
    return times if times[-1] > times[0] else None


def story(timeline: Sequence[Outcome]) -> str:
    verdicts, last = {point.verdict for point in timeline if point.verdict}, timeline[-1]
    if not verdicts:
        return "At none of these points would the model have given a verdict."
    if last.verdict is None:
        latest = next(point for point in reversed(timeline) if point.verdict)
        earlier = f"It leaned {latest.verdict} after {_replies(latest)}"
        return f"{earlier}, but gives no verdict after {last.replies:,}."
    *_, (_, stretch) = ((verdict, list(run)) for verdict, run in groupby(timeline, lambda one: one.verdict))
    others = " and ".join(sorted(verdicts - {last.verdict}))
    earlier = f" Earlier it leaned {others}." if others else ""
    return f"It has leaned {last.verdict} since it had read {_replies(stretch[0])}.{earlier}"


def _replies(point: Outcome) -> str:
    return counted(point.replies, "reply", "replies")


def timeline_chart(timeline: Sequence[Outcome], times: Sequence[datetime] | None) -> go.Figure:
    chart = go.Figure()
    moments = [f"After {_replies(point)}" if point.replies else "The source alone" for point in timeline]
    if times:
        # Most replies come within the hour and a few come weeks later, so the axis is logarithmic.
        places = [math.log1p((time - times[0]).total_seconds() / 60) for time in times]
        moments = [f"{words}, {minute(at)} UTC" for words, at in zip(moments, times, strict=True)]
        ticks = [math.log1p(minutes) for minutes in _TICKS]
        chart.update_xaxes(title="Time since the source", tickvals=ticks, ticktext=list(_TICKS.values()))
    else:
        places = [point.replies for point in timeline]
        chart.update_xaxes(title="Replies read", tickformat=",d", dtick=1 if places[-1] <= 12 else None)
    edges = [*places, 1.05 * places[-1]]  # the last verdict still stands
    _shade_abstentions(chart, timeline, edges)

    hovers = [
        f"{moment}<br><b>{headline(point)}</b><br>"
        + " · ".join(f"{name} {point.veracity[name]:.0%}" for name in Veracity)
        for moment, point in zip(moments, timeline, strict=True)
    ]
    for name, (dash, symbol) in _STROKES.items():
        chart.add_scatter(
            x=edges,
            y=[point.veracity[name] for point in (*timeline, timeline[-1])],
            name=name.capitalize(),
            mode="lines+markers",
            line={"color": VERACITY_COLOURS[name], "dash": dash, "shape": "hv", "width": 2},
            marker={"symbol": symbol, "size": [7] * len(timeline) + [0], "opacity": 1, "line_width": 0},
            customdata=[*hovers, hovers[-1]],
            hovertemplate="%{customdata}<extra></extra>",
            legendrank=1,
        )
    chart.update_xaxes(range=[-0.01 * edges[-1], edges[-1]], fixedrange=True, showgrid=False, zeroline=False)
    chart.update_yaxes(title="Probability", range=[0, 1.02], tickformat=".0%", fixedrange=True)
    legend = {"orientation": "h", "y": 1, "yanchor": "bottom", "traceorder": "normal"}
    return chart.update_layout(
        height=330,
        margin={"t": 30, "b": 0, "l": 0, "r": 0},
        legend={**legend, "font": {"size": 13, "color": text_colour()}},
        hoverlabel={"align": "left"},
    )


def _shade_abstentions(chart: go.Figure, timeline: Sequence[Outcome], edges: Sequence[float]) -> None:
    """A trace for each reason, so that the legend names it."""
    outlines: dict[str, list[float | None]] = {}
    for (verdict, name), run in groupby(enumerate(timeline), lambda one: _standing(one[1])):
        if verdict is None:
            points = [at for at, _ in run]
            start, end = edges[points[0]], edges[points[-1] + 1]
            outlines.setdefault(name, []).extend([start, start, end, end, None])
    for name, outline in outlines.items():
        is_early = name == _TOO_EARLY
        chart.add_scatter(
            x=outline,
            y=[0, 1.02, 1.02, 0, None] * (len(outline) // 5),
            name=name,
            mode="none",
            fill="toself",
            fillcolor=faded(NEUTRAL, 0 if is_early else 0.16),
            fillpattern={"shape": "/" if is_early else "", "fgcolor": faded(NEUTRAL, 0.5), "solidity": 0.15},
            hoverinfo="skip",
        )


def _standing(point: Outcome) -> tuple[Veracity | None, str]:
    is_early = point.abstention in (Abstention.NO_REPLIES, Abstention.FEW_REPLIES)
    return point.verdict, _TOO_EARLY if is_early else headline(point)
