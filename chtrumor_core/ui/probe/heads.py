"""Which post looks at which: the stance-aware attention (Yu et al., equation 6), by head."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from numpy.typing import NDArray

from chtrumor_core.metrics.wording import weight
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.records.posts import Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.records.studies import ThreadStudy
from chtrumor_core.store import Store
from chtrumor_core.store.predictions.probes import Probe, ProbeKind
from chtrumor_core.ui.probe.labels import NumberedPost, numbered_posts
from chtrumor_core.ui.probe.phone_bars import Bar, show_phone_bars
from chtrumor_core.ui.probe.waiting import answer_to
from chtrumor_core.ui.shared.charts import show_chart
from chtrumor_core.ui.shared.markup import show_message, show_note
from chtrumor_core.ui.shared.palette import ACCENT, NEUTRAL, colour_scale, text_colour
from chtrumor_core.ui.shell.frame import errors_shown

_MEAN = 0  # heads are numbered from 1
_BARS_ON_A_PHONE = 3
_FIGURES_UP_TO = 12  # posts; beyond that the cells are too narrow for them
_UPRIGHT_UP_TO = 16  # posts whose numbers fit side by side on a tablet
_ROOMY_ROW_PIXELS, _ROW_PIXELS, _HEADER_PIXELS = 38, 19, 60


@st.fragment
@errors_shown()
def heads_panel(store: Store, thread: Thread, reading: ThreadReading, model: ModelFolder) -> None:
    if not thread.replies:
        return
    fold = st.expander("Which post looks at which", key="heads", on_change="rerun")
    if not fold.open:
        return
    with fold:
        probe = Probe(ProbeKind.STUDY, thread, model.id)
        study = answer_to(store, probe, ThreadStudy, "Measuring the attention", "heads")
        if study is None:
            return
        if study.heads is None:
            show_message(
                "info", "This model has no stance-aware attention. Choose another on the Models page."
            )
            return
        by_head = np.array(study.heads.weights)
        head = st.segmented_control(
            "Attention head",
            range(len(by_head) + 1),
            default=_MEAN,
            required=True,
            format_func=lambda number: str(number) if number != _MEAN else "Mean of all",
            help="The stance-aware attention runs several times side by side. Each run is called a head.",
        )
        weights = by_head[head - 1] if head else by_head.mean(axis=0)
        read = numbered_posts(thread, reading)
        listed = [read[post_id] for post_id in study.heads.post_ids]
        others = len(read) - len(listed)
        show_chart(heads_chart(listed, weights, others), "heads-chart", "Heatmap of attention between posts")
        show_phone_bars(heads_bars(listed, weights))
        show_note(_explanation(weights, others))


def heads_bars(
    posts: Sequence[NumberedPost], weights: NDArray[np.float64]
) -> list[tuple[NumberedPost, list[Bar]]]:
    """Each post, with the posts that it looks at most."""

    def bar(row: int, column: int) -> Bar:
        name = "itself" if row == column else posts[column].name.lower()
        share = float(weights[row, column])
        return Bar(f"Looks at {name}", share / weights.max(), weight(share), ACCENT)

    return [
        (post, [bar(row, column) for column in np.argsort(-weights[row])[:_BARS_ON_A_PHONE]])
        for row, post in enumerate(posts)
    ]


def heads_chart(posts: Sequence[NumberedPost], weights: NDArray[np.float64], others: int) -> go.Figure:
    """`weights` is [looking post][post looked at]; `others` counts the posts that are not listed."""
    places, is_roomy = list(range(len(posts))), len(posts) <= _FIGURES_UP_TO
    hovers = [post.hover(3) for post in posts]
    font = {"size": 13 if is_roomy else 11, "color": text_colour()}
    digits = 0 if weights.max() >= 0.1 else 1 if weights.max() >= 0.01 else 2
    cells = {"y": places, "zmin": 0, "textfont": font, "xgap": 1 + is_roomy, "ygap": 1 + is_roomy}
    chart = go.Figure()
    chart.add_heatmap(
        x=places,
        z=weights,
        zmax=weights.max(),
        customdata=[[[row, column] for column in hovers] for row in hovers],
        hovertemplate="%{customdata[0]}<br><br><i>gives <b>%{z:.2%}</b> of its attention to</i><br><br>"
        "%{customdata[1]}<extra></extra>",
        texttemplate=f"%{{z:.{digits}%}}" if is_roomy else "",
        colorscale=colour_scale(ACCENT),
        showscale=not is_roomy,
        colorbar={"tickformat": f".{digits}%", "thickness": 10, "len": 180, "lenmode": "pixels", "nticks": 4},
        **cells,
    )
    chart.update_layout(xaxis={"tickvals": places, "ticktext": [post.short_name for post in posts]})
    if others:
        # On a scale of its own: together they can outweigh any one post a hundred times over.
        chart.add_heatmap(
            x=[0],
            z=_unlisted(weights)[:, None],
            zmax=1,
            customdata=[[row] for row in hovers],
            hovertemplate="%{customdata}<br><br><i>gives <b>%{z:.1%}</b> of its attention to the "
            f"{others:,} posts not listed</i><extra></extra>",
            texttemplate="%{z:.0%}",
            colorscale=colour_scale(NEUTRAL),
            showscale=False,
            xaxis="x2",
            **cells,
        )
        rest = {"domain": [0.94, 1], "tickvals": [0], "ticktext": ["Others"], "anchor": "y"}
        chart.update_layout(xaxis={"domain": [0, 0.93]}, xaxis2=rest)
    plain = {"tickfont": font, "fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True}
    chart.update_xaxes(side="top", tickangle=0 if len(posts) <= _UPRIGHT_UP_TO else -90, **plain)
    ticks = [post.tick(46) for post in posts]
    chart.update_yaxes(tickvals=places, ticktext=ticks, autorange="reversed", **plain)
    return chart.update_layout(
        height=_HEADER_PIXELS + len(posts) * (_ROOMY_ROW_PIXELS if is_roomy else _ROW_PIXELS),
        margin={"t": _HEADER_PIXELS, "b": 0, "l": 0, "r": 0},
        hoverlabel={"align": "left"},
        xaxis_title={"text": "The post looked at", "font": {"size": 13}, "standoff": 6},
    )


def _unlisted(weights: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.clip(1 - weights.sum(axis=1), 0, 1)


def _explanation(weights: NDArray[np.float64], others: int) -> str:
    words = "Each post shares out 100% of its attention over the thread."
    if others:
        words += (
            f" Listed are the source and the {len(weights) - 1} replies with the most post-level attention. "
            f"The {others:,} others get {_unlisted(weights).mean():.0%} on average."
        )
    return words
