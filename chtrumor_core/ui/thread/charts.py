"""Two further pictures of a thread, folded away: its shape, and its stances as they came in."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import plotly.graph_objects as go
import streamlit as st

from chtrumor_core.metrics.wording import weight
from chtrumor_core.phrasing import counted
from chtrumor_core.records.conversations import Branch, reply_tree
from chtrumor_core.records.posts import Post, Stance, Thread
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.ui.shared.charts import DAY_FIRST, show_chart
from chtrumor_core.ui.shared.markup import for_plotly, show_note
from chtrumor_core.ui.shared.palette import NEUTRAL, STANCE_COLOURS, STANCE_SYMBOLS
from chtrumor_core.ui.shell.frame import errors_shown
from chtrumor_core.ui.thread.context import OpenThread
from chtrumor_core.ui.thread.plots import blank_figure, font, full_tint, post_hover

Stances = Mapping[str, Stance]  # by post id, where known

_HOVER = "%{customdata}<extra></extra>"
_CROWDED_FROM = 150
_BY_TIME, _BY_ORDER = "By time", "By reply order"
_WHOSE = "A reply's stance is its label where it has one, and otherwise the model's."


@st.fragment
@errors_shown()
def graph_panel(opened: OpenThread, reading: ThreadReading) -> None:
    section = st.expander("The shape of the thread", key="fold-graph", on_change="rerun")
    if section.open:
        with section:
            graph = tree_graph(opened.conversation.thread, reading, _stances(opened))
            show_chart(graph, "tree-graph", "Graph of the reply tree, with each post's stance")
            show_note(
                "Larger marks got more attention. Where marks overlap, denials are on top: drag to zoom, and "
                f"double-click to go back. {_WHOSE}"
            )


@st.fragment
@errors_shown()
def timeline_panel(opened: OpenThread) -> None:
    section = st.expander("Stance over time", key="fold-stances", on_change="rerun")
    if not section.open:
        return
    replies = opened.conversation.thread.replies
    with section:
        why_not = why_not_by_time(replies)
        by_time = (
            not why_not
            and st.segmented_control(
                "Across", (_BY_TIME, _BY_ORDER), default=_BY_TIME, required=True, label_visibility="collapsed"
            )
            == _BY_TIME
        )
        chart = stance_timeline(replies, _stances(opened), by_time)
        show_chart(chart, "stance-timeline", "Running count of the replies of each stance")
        show_note(f"{why_not} {_WHOSE} Click a stance in the legend to hide it.")


def tree_graph(thread: Thread, reading: ThreadReading, stances: Stances) -> go.Figure:
    branches = list(reply_tree(thread))
    across = _places_across(thread.id, branches)
    down = {thread.id: 0.0} | {branch.post.id: _drop(branch.depth) for branch in branches}
    deepest = max((branch.depth for branch in branches), default=1)
    figure = blank_figure(min(620, max(300, 120 + 45 * deepest)))
    for is_guess, name in ((False, None), (True, "Parent missing")):
        ends = [(one.parent_id, one.post.id, "") for one in branches if one.parent_missing == is_guess]
        figure.add_scatter(
            x=[across.get(end) for edge in ends for end in edge],  # the None after each pair lifts the pen
            y=[down.get(end) for edge in ends for end in edge],
            mode="lines",
            line={"color": NEUTRAL, "width": 1, "dash": "dot" if is_guess else "solid"},
            opacity=0.6 if len(branches) < _CROWDED_FROM else 0.25,
            hoverinfo="skip",
            name=name,
            showlegend=is_guess,
        )

    attention, full = {read.id: read.attention for read in reading.posts}, full_tint(reading)
    smallest = 9 if len(branches) < _CROWDED_FROM else 5
    # Comments first, so that they never cover a denial.
    for stance in (None, Stance.COMMENT, Stance.SUPPORT, Stance.QUERY, Stance.DENY):
        posts = [post for post in thread.posts if stances.get(post.id) is stance]
        name = stance.capitalize() if stance else "Not read"
        weights = [f", attention {weight(attention[p.id])}" if p.id in attention else "" for p in posts]
        figure.add_scatter(
            x=[across[post.id] for post in posts],
            y=[down[post.id] for post in posts],
            mode="markers",
            marker=_marker(stance) | {"size": [smallest + 16 * attention.get(p.id, 0) / full for p in posts]},
            customdata=[_hover(post, name + said) for post, said in zip(posts, weights, strict=True)],
            hovertemplate=_HOVER,
            name=name,
            legendrank=list(Stance).index(stance) if stance else None,
        )
    figure.add_annotation(x=across[thread.id], y=0, text="Source", showarrow=False, yshift=22, font=font())
    figure.update_layout(legend_itemsizing="constant").update_xaxes(visible=False, fixedrange=False)
    bottom, ticks = _drop(deepest), sorted({1, *range(0, deepest + 1, 1 + deepest // 10)})
    return figure.update_yaxes(
        title_text="Replies deep",
        range=[1.07 * bottom, -0.17 * bottom],
        tickvals=[_drop(depth) for depth in ticks],
        ticktext=ticks,
        showgrid=False,
        fixedrange=False,
    )


def why_not_by_time(replies: Sequence[Post]) -> str:
    """Empty when the replies can be laid out on a clock."""
    undated = sum(post.created_at is None for post in replies)
    if undated == len(replies):
        return "The replies have no times, so they are in the order that they came."
    if undated:
        some = counted(undated, "reply has", "replies have")
        return f"In reply order, with the undated last, as {some} no time."
    return "" if len({post.created_at for post in replies}) > 1 else "In reply order, as all have one time."


def stance_timeline(replies: Sequence[Post], stances: Stances, by_time: bool) -> go.Figure:
    figure, highest = blank_figure(320), 1
    places = {post.id: post.created_at if by_time else number for number, post in enumerate(replies, 1)}
    start, end = places[replies[0].id] if by_time else 0, places[replies[-1].id]
    for stance in Stance:
        posts, name = [post for post in replies if stances.get(post.id) is stance], stance.capitalize()
        x, y = [places[post.id] for post in posts], list(range(1, len(posts) + 1))
        highest = max(highest, len(posts))
        figure.add_scatter(
            x=[start, *x, end],
            y=[0, *y, len(posts)],
            mode="lines",
            line={"color": STANCE_COLOURS[stance], "shape": "hv", "width": 2},
            hoverinfo="skip",
            legendgroup=name,
            showlegend=False,
            visible=bool(posts),
        )
        figure.add_scatter(
            x=x,
            y=y,
            mode="markers",
            marker=_marker(stance) | {"size": 9 if len(replies) < _CROWDED_FROM else 5},
            customdata=[_hover(post, name) for post in posts],
            hovertemplate=_HOVER,
            legendgroup=name,
            name=f"{name}: {len(posts):,}",
        )
    figure.update_layout(legend_itemsizing="constant")
    figure.update_xaxes(title_text="Time (UTC)" if by_time else "Reply number", fixedrange=False)
    if by_time:
        figure.update_xaxes(tickformatstops=DAY_FIRST)
    if not by_time and len(replies) < 10:
        figure.update_xaxes(dtick=1)
    return figure.update_yaxes(title_text="Replies so far", dtick=1 if highest < 8 else None)


def _stances(opened: OpenThread) -> dict[str, Stance]:
    return {
        post_id: one.likeliest_stance for post_id, one in opened.readings.items()
    } | opened.stance_labels()


def _places_across(source_id: str, branches: Sequence[Branch]) -> dict[str, float]:
    """Leaves are evenly spaced in reading order, and each parent is centred over its children."""
    children: dict[str, list[str]] = defaultdict(list)
    for branch in branches:
        children[branch.parent_id].append(branch.post.id)
    ids = [source_id, *(branch.post.id for branch in branches)]
    places = {leaf: float(place) for place, leaf in enumerate(one for one in ids if one not in children)}
    for post_id in reversed(ids):
        if below := children.get(post_id):
            places[post_id] = (places[below[0]] + places[below[-1]]) / 2
    return places


def _drop(depth: int) -> float:
    """The first levels hold most replies, so one long chain must not flatten them."""
    return float(depth**0.6)


def _marker(stance: Stance | None) -> dict[str, object]:
    colour, symbol = (STANCE_COLOURS[stance], STANCE_SYMBOLS[stance]) if stance else (NEUTRAL, "circle-open")
    return {"color": colour, "symbol": symbol, "opacity": 1, "line": {"width": 0 if stance else 1}}


def _hover(post: Post, said: str) -> str:
    return f"{post_hover(post)}<br><b>{for_plotly(said)}</b>"
