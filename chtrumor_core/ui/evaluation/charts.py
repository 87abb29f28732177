"""The rankers' curves. Each ranker has a colour and a dash of its own."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from chtrumor_core.metrics.curves import Calibration, calibration, precision_by_depth, precision_recall
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.ui.shared.markup import for_plotly
from chtrumor_core.ui.shared.palette import ACCENT, NEUTRAL, text_colour

# These differ from the stances' colours.
COLOURS = (ACCENT, "#e69f00", "#8f6bd6", "#3fb5c9")
_DASHES = ("solid", "dash", "dashdot", "longdash")
MOST_RANKERS = len(COLOURS)
_MOST_POINTS = 400
_SHARES = (-0.02, 1.03)

ByRanker = Mapping[str, Sequence[ScoredPost]]


def precision_chart(by_ranker: ByRanker, chance: float) -> go.Figure:
    chart, deepest = _chart("Posts read, from the top (k)", "Share check-worthy (P@k)"), 1
    for place, (name, scored) in enumerate(by_ranker.items()):
        precision = precision_by_depth(*_columns(scored), [one.post.topic for one in scored])
        deepest = len(precision)
        # The top of a ranking matters most, so it gets most of the room and most of the points.
        depths = np.unique(np.geomspace(1, deepest, _MOST_POINTS).round().astype(int))
        chart.add_trace(_line(place, name, depths, precision[depths - 1], "P@%{x:,} %{y:.2f}"))
    chart.add_trace(_reference("Random order", [1, deepest], [chance, chance]))
    ticks = [
        step * 10**power for power in range(len(str(deepest))) for step in (1, 3)[: 1 + (deepest < 2000)]
    ]
    return chart.update_xaxes(type="log", tickvals=ticks, tickformat=",d")


def recall_chart(by_ranker: ByRanker, chance: float) -> go.Figure:
    chart = _chart("Share found (recall)", "Share check-worthy (precision)")
    for place, (name, scored) in enumerate(by_ranker.items()):
        precision, recall = precision_recall(*_columns(scored))
        kept = np.unique(np.linspace(0, len(recall) - 1, _MOST_POINTS).astype(int))
        x, y = [0, *recall[kept]], [precision[0], *precision[kept]]
        # As steps, so that the area beneath is the average precision.
        line = _line(place, name, x, y, "Precision %{y:.2f} at recall %{x:.2f}")
        chart.add_trace(line.update(line_shape="vh"))
    chart.add_trace(_reference("Random order", [0, 1], [chance, chance]))
    return chart.update_xaxes(range=_SHARES)


def calibration_chart(by_ranker: ByRanker) -> go.Figure:
    chart = _chart("Mean score", "Share check-worthy")
    for place, (name, scored) in enumerate(by_ranker.items()):
        bins = calibration_of(scored).bins
        x, y = [one.mean_score for one in bins], [one.check_worthy_share for one in bins]
        line = _line(place, name, x, y, "%{customdata:,} scored about %{x:.2f}: %{y:.0%} check-worthy")
        sizes = [5 + 16 * (one.posts / len(scored)) ** 0.5 for one in bins]
        counts = [one.posts for one in bins]
        chart.add_trace(line.update(mode="lines+markers", marker_size=sizes, customdata=counts))
    chart.add_trace(_reference("Perfect", [0, 1], [0, 1]))
    return chart.update_xaxes(range=_SHARES)


def calibration_of(scored: Sequence[ScoredPost]) -> Calibration:
    return calibration(*_columns(scored))


def _columns(scored: Sequence[ScoredPost]) -> tuple[list[float], list[bool]]:
    return [one.score for one in scored], [bool(one.post.check_worthy) for one in scored]


def _line(place: int, name: str, x: object, y: object, hover: str) -> go.Scatter:
    style = {"color": COLOURS[place], "dash": _DASHES[place], "width": 2}
    return go.Scatter(x=x, y=y, name=for_plotly(name), mode="lines", line=style, hovertemplate=hover)


def _reference(name: str, x: Sequence[float], y: Sequence[float]) -> go.Scatter:
    style = {"color": NEUTRAL, "dash": "dot", "width": 1.5}
    return go.Scatter(x=x, y=y, name=name, mode="lines", line=style, hoverinfo="skip")


def _chart(across: str, up: str) -> go.Figure:
    font = {"color": text_colour(), "size": 12}
    axis = {"fixedrange": True, "tickfont": font, "title_font": font, "zeroline": False}
    return go.Figure().update_layout(
        height=310,
        margin={"t": 0, "b": 0, "l": 0, "r": 8},
        legend={"orientation": "h", "x": 0, "font": font},
        xaxis={**axis, "title_text": across},
        yaxis={**axis, "title_text": up, "range": _SHARES},
    )
