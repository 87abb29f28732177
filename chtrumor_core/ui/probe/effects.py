"""Each top reply's attention weight, beside what leaving it out does to the verdict."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go
from plotly.subplots import make_subplots

from chtrumor_core.metrics.wording import weight
from chtrumor_core.records.posts import Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import Outcome, ThreadStudy, effect_points
from chtrumor_core.ui.probe.labels import NumberedPost, headline, numbered_posts, signed
from chtrumor_core.ui.probe.phone_bars import Bar, show_phone_bars
from chtrumor_core.ui.shared.charts import show_chart
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.palette import ACCENT, AGAINST, NEUTRAL, TOWARDS, text_colour

_NOTICEABLE_POINTS = 1.0
_FEWEST_TO_COMPARE = 4
_AGREES_FROM, _LOOSELY_FROM = 0.6, 0.3  # Spearman's rank correlation
_ROW_PIXELS, _HEADER_PIXELS = 40, 40


@dataclass(frozen=True, slots=True)
class Effect:
    reply: NumberedPost
    without: Outcome
    points: float  # how much lower the likeliest verdict's probability is without the reply


def effects_of(thread: Thread, reading: ThreadReading, study: ThreadStudy) -> list[Effect]:
    """Most attention first."""
    posts = numbered_posts(thread, reading)
    return [
        Effect(posts[post_id], outcome, effect_points(reading, outcome))
        for post_id, outcome in study.without.items()
    ]


def agreement(weights: Sequence[float], points: Sequence[float]) -> str:
    """Whether more attention goes with a larger effect, in either direction."""
    from scipy.stats import spearmanr  # slow to import, and the panel is usually folded

    sizes = [abs(one) for one in points]
    if max(sizes, default=0) < _NOTICEABLE_POINTS:
        return "None of these replies moves the probability by a whole point on its own, whatever its weight."
    if len(sizes) < _FEWEST_TO_COMPARE:
        return "There are too few replies to say whether weight and effect agree."
    if len(set(weights)) == 1 or len(set(sizes)) == 1:
        return "These replies don't differ in both weight and effect, so the two can't be compared."
    correlation = spearmanr(weights, sizes).statistic
    if correlation >= _AGREES_FROM:
        return "Weight and effect agree here: replies with more attention mostly move the verdict more."
    if correlation >= _LOOSELY_FROM:
        return "Weight and effect agree only loosely here: go by the effect, not by the weight."
    return "Weight and effect don't agree here: more attention doesn't mean more effect on the verdict."


def show_effects(thread: Thread, reading: ThreadReading, study: ThreadStudy) -> None:
    effects, leading = effects_of(thread, reading, study), reading.likeliest_veracity
    weights = [effect.reply.read.attention for effect in effects]
    show_message("info", agreement(weights, [effect.points for effect in effects]))
    alt = "Bar charts of the most attended replies' weights and of their effects on the verdict"
    show_chart(effects_chart(effects, leading), "effects", alt)
    show_phone_bars(effects_bars(effects))
    show_note(
        f"An effect of +3 means that “{leading}” is 3 percentage points likelier with the reply than without "
        "it. Each is left out alone, so replies that say the same thing cover for each other."
    )


def effects_bars(effects: Sequence[Effect]) -> list[tuple[NumberedPost, list[Bar]]]:
    heaviest = max(one.reply.read.attention for one in effects)
    largest = max(2 * _NOTICEABLE_POINTS, *(abs(one.points) for one in effects))

    def bars(attention: float, points: float) -> list[Bar]:
        return [
            Bar("Attention", attention / heaviest, weight(attention), ACCENT),
            Bar("Effect", abs(points) / largest, signed(points, 1), TOWARDS if points > 0 else AGAINST),
        ]

    return [(one.reply, bars(one.reply.read.attention, one.points)) for one in effects]


def effects_chart(effects: Sequence[Effect], leading: Veracity) -> go.Figure:
    rows = list(range(len(effects)))
    weights, points = [one.reply.read.attention for one in effects], [one.points for one in effects]
    hovers = [
        f"{one.reply.hover(6)}<br><b>Without it:</b> {leading} {one.without.veracity[leading]:.1%}. "
        f"{headline(one.without)}."
        for one in effects
    ]
    font = {"size": 13, "color": text_colour()}
    shared = {
        "y": rows,
        "orientation": "h",
        "width": 0.55,
        "customdata": hovers,
        "hovertemplate": "%{customdata}<extra></extra>",
        "textposition": "outside",
        "textfont": font,
        "cliponaxis": False,
    }
    chart = make_subplots(
        cols=2,
        shared_yaxes=True,
        column_widths=[2, 3],
        horizontal_spacing=0.04,
        subplot_titles=["Attention", f"Effect on “{leading}”"],
    )
    digits = 1 if max(weights) >= 0.01 else 2
    chart.add_bar(x=weights, text=[f"{one:.{digits}%}" for one in weights], marker_color=ACCENT, **shared)
    colours = [TOWARDS if one > 0 else AGAINST for one in points]
    chart.add_bar(
        x=points, text=[signed(one, 1) for one in points], marker_color=colours, xaxis="x2", **shared
    )
    chart.update_traces(yaxis="y2", selector=1)
    # Never zoomed in so far that a negligible effect fills the width.
    reach = 1.45 * max(2 * _NOTICEABLE_POINTS, *map(abs, points))
    chart.update_xaxes(fixedrange=True, showticklabels=False, showgrid=False)
    chart.update_yaxes(fixedrange=True, showgrid=False, zeroline=False, range=[len(rows) - 0.5, -0.5])
    chart.update_annotations(font={**font, "size": 14})
    return chart.update_layout(
        height=_HEADER_PIXELS + _ROW_PIXELS * len(rows),
        margin={"t": _HEADER_PIXELS, "b": 0, "l": 0, "r": 0},
        showlegend=False,
        hoverlabel={"align": "left"},
        xaxis={"range": [0, 1.45 * max(weights)]},
        xaxis2={"range": [-reach, reach], "zeroline": True, "zerolinecolor": NEUTRAL},
        yaxis={
            "tickvals": rows,
            "ticktext": [one.reply.tick(56, 2) for one in effects],
            "tickfont": font,
            "automargin": True,
        },
    )
