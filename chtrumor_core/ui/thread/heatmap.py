"""The post-level attention heatmap, after Figure 6 of Yu et al."""

import math
from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
import streamlit as st

from chtrumor_core.metrics.wording import weight
from chtrumor_core.phrasing import LEADING_HANDLES, counted
from chtrumor_core.records.posts import Post, Stance, Thread
from chtrumor_core.records.predictions import PostReading, ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.ui.probe.effects import effects_of
from chtrumor_core.ui.probe.labels import signed
from chtrumor_core.ui.shared.charts import show_chart
from chtrumor_core.ui.shared.labelling import key_of
from chtrumor_core.ui.shared.markup import escape, for_plotly, quiet, show_note
from chtrumor_core.ui.shared.palette import ACCENT, STANCE_COLOURS, TOWARDS, colour_scale, signed_scale
from chtrumor_core.ui.thread.context import stance_chip
from chtrumor_core.ui.thread.plots import blank_figure, font, full_tint, post_hover

TOP = 5
ROWS_PER_PAGE = 25
_ROW_PIXELS, _HEADER_PIXELS = 44, 26
_LONGEST_TEXT = 600
_SMALLEST_FULL_EFFECT = 10.0  # points, so that a trifling effect is pale even when it is the largest

Row = tuple[Post, PostReading]


@st.fragment
def attention_panel(
    thread: Thread, reading: ThreadReading, study: ThreadStudy | None = None, *, measuring: bool = False
) -> None:
    """The Effect column comes from `study`. `measuring` keeps its place until then."""
    posts, key = {post.id: post for post in thread.posts}, key_of(thread.id)
    judged = [reading.posts[0], *reading.judged_replies]
    rows = [(posts[read.id], read) for read in sorted(judged, key=lambda read: -read.attention)]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("The posts that the model weighed most")
        wants_all = len(rows) > TOP and st.toggle(f"Show all {len(rows):,}", key=f"all-posts-{key}")
    first, count = 0, ROWS_PER_PAGE if wants_all else TOP
    if wants_all and len(rows) > count:
        whole = st.container()
        first = count * (st.pagination(math.ceil(len(rows) / count), key=f"heatmap-page-{key}") - 1)
        with whole:
            alt = "Heatmap of every post, in order of attention"
            show_chart(overview_heatmap(rows, reading, first), "attention-overview", alt)

    shown = rows[first : first + count]
    measured = effects_of(thread, reading, study) if study else []
    effects = {one.reply.post.id: one.points for one in measured} if study or measuring else None
    with st.container(horizontal=True, wrap=False, key="heatmap"):
        st.html(_texts(shown, thread, full_tint(reading), effects))
        alt = "Heatmap of these posts' stance probabilities and attention"
        show_chart(attention_heatmap(shown, reading, effects, measuring), "attention", alt)
    show_note(_legend(reading, effects))


def attention_heatmap(
    rows: Sequence[Row],
    reading: ThreadReading,
    effects: Mapping[str, float] | None = None,
    measuring: bool = False,
) -> go.Figure:
    figure, names = blank_figure(_HEADER_PIXELS + _ROW_PIXELS * len(rows)), list[str]()
    hovers = [post_hover(post) for post, _ in rows]

    def add(name: str, colour: str, tints: list[float], texts: list[str], said: Sequence[str] = ()) -> None:
        said = said or [f"{name}: {text}" for text in texts]
        figure.add_heatmap(
            x=[len(names)],  # on a category axis, one-column heatmaps drift away from their ticks
            y=list(range(len(rows))),
            z=[[tint] for tint in tints],
            zmin=0,
            zmax=1,
            text=[[for_plotly(text)] for text in texts],
            texttemplate="%{text}",
            textfont=font(14),
            customdata=[[f"{post}<br><b>{for_plotly(s)}</b>"] for post, s in zip(hovers, said, strict=True)],
            hovertemplate="%{customdata}<extra></extra>",
            colorscale=colour_scale(colour),
            showscale=False,
            xgap=3,
            ygap=3,
        )
        names.append(name)

    for stance in Stance:
        chances = [read.stance[stance] for _, read in rows]
        add(stance.capitalize(), STANCE_COLOURS[stance], chances, [f"{chance:.0%}" for chance in chances])
    weights, full = [read.attention for _, read in rows], full_tint(reading)
    add("Attention", ACCENT, [one / full for one in weights], [weight(one) for one in weights])
    if effects is not None:
        largest = max([_SMALLEST_FULL_EFFECT, *map(abs, effects.values())])
        cells = [_effect_cell(post.id, reading, effects, measuring) for post, _ in rows]
        tints = [0.5 + effects.get(post.id, 0) / largest / 2 for post, _ in rows]
        add("Effect", TOWARDS, tints, [text for text, _ in cells], [said for _, said in cells])
        figure.update_traces(colorscale=signed_scale(), selector=-1)

    # The margins are fixed, so that the rows stay level with the texts beside them.
    figure.update_layout(margin={"t": _HEADER_PIXELS, "autoexpand": False})
    figure.update_xaxes(
        tickvals=list(range(len(names))), ticktext=names, tickangle=0, side="top", showgrid=False
    )
    return figure.update_yaxes(visible=False, range=[len(rows) - 0.5, -0.5])


def overview_heatmap(rows: Sequence[Row], reading: ThreadReading, first: int) -> go.Figure:
    """Every post as a thin column, with a frame around the page that starts at `first`."""
    full, figure = full_tint(reading), blank_figure(210)
    bands = [
        (one.capitalize(), STANCE_COLOURS[one], [read.stance[one] for _, read in rows]) for one in Stance
    ]
    bands.append(("Attention", ACCENT, [read.attention / full for _, read in rows]))
    common = {"x0": 1, "dx": 1, "zmin": 0, "zmax": 1, "showscale": False}
    for place, (_, colour, tints) in enumerate(bands):
        z = [[round(tint, 2) for tint in tints]]
        figure.add_heatmap(z=z, y=[place], colorscale=colour_scale(colour), hoverinfo="skip", **common)
    # One clear sheet over all the bands, so that each text is sent once.
    figure.add_heatmap(
        z=[[0] * len(rows)],
        y=[-0.5, len(bands) - 0.5],
        opacity=0,
        customdata=[
            [f"{post_hover(post)}<br><b>Attention: {for_plotly(weight(r.attention))}</b>" for post, r in rows]
        ],
        hovertemplate="%{customdata}, rank %{x:,}<extra></extra>",
        **common,
    )
    last = min(first + ROWS_PER_PAGE, len(rows))
    outline = {"color": font()["color"], "width": 1.5}
    figure.add_shape(type="rect", x0=first + 0.5, x1=last + 0.5, y0=-0.5, y1=len(bands) - 0.5, line=outline)
    title = "Every post, most attention first. Those in the frame are listed below."
    figure.update_xaxes(title_text=title, showgrid=False, tickformat=",d")
    names = [name for name, _, _ in bands]
    return figure.update_yaxes(
        tickvals=list(range(len(names))), ticktext=names, autorange="reversed", showgrid=False
    )


def _effect_cell(
    post_id: str, reading: ThreadReading, effects: Mapping[str, float], measuring: bool
) -> tuple[str, str]:
    """Its text, and the same in words."""
    if post_id == reading.id:
        return "–", "The source can't be left out"
    if post_id not in effects:
        return ("…", "Being measured") if measuring else ("–", "Effect not measured")
    likeliest, points = reading.likeliest_veracity, effects[post_id]
    now = reading.veracity[likeliest]
    return signed(
        points, 1
    ), f"“{likeliest.capitalize()}” is {now:.1%}, and {now - points / 100:.1%} without it"


def _texts(rows: Sequence[Row], thread: Thread, full: float, effects: Mapping[str, float] | None) -> str:
    """As HTML, which wraps to any width. A phone shows each post's figures here, and hides the heatmap."""
    items, numbers = [], {post.id: number for number, post in enumerate(thread.posts)}
    for post, read in rows:
        text = post.text[:_LONGEST_TEXT]
        words = (LEADING_HANDLES.sub("", text) or text).strip()
        said = "<b>Source:</b> " * (post.id == thread.id) + (escape(words) or quiet("(no text)"))
        hint = escape(f"@{post.author}: {text}" if post.author else text)
        name = quiet(f"Reply {numbers[post.id]:,}" if numbers[post.id] else "")
        figures = _figures(read, full, effects)
        items.append(f'<li title="{hint}">{name}<span class="words">{said}</span>{figures}</li>')
    style = f"--row: {_ROW_PIXELS}px; --header: {_HEADER_PIXELS}px"
    return f'<ol class="weighed" style="{style}">{"".join(items)}</ol>'


def _figures(read: PostReading, full: float, effects: Mapping[str, float] | None) -> str:
    parts = [
        stance_chip(read),
        f'<div class="bar" style="--tint: {ACCENT}"><i style="width: {read.attention / full:.0%}"></i></div>',
        f'<span class="number">{escape(weight(read.attention))}</span>',
    ]
    if effects is not None:
        parts.append(quiet(f"effect {signed(effects[read.id], 1)}" if read.id in effects else ""))
    return f'<div class="figures">{"".join(parts)}</div>'


def _legend(reading: ThreadReading, effects: Mapping[str, float] | None) -> str:
    posts, likeliest = 1 + len(reading.judged_replies), reading.likeliest_veracity
    legend = (
        f"Attention is where the model looked, which need not be what swayed it. It adds up to 100% over "
        f"{counted(posts, 'post')}; an even share is {weight(1 / posts)}."
    )
    if effects is None:
        return legend
    return (
        f"{legend} Effect is measured by leaving the reply out: +3 means that “{likeliest}” is 3 points "
        "likelier with it than without."
    )
