"""What the Thread page's pictures share."""

import textwrap

import plotly.graph_objects as go

from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ThreadReading
from chtrumor_core.ui.shared.markup import for_plotly
from chtrumor_core.ui.shared.palette import text_colour

_HOVER_CHARACTERS, _HOVER_LINES = 46, 8
_EVEN_SHARES_AT_FULL_TINT = 3


def full_tint(reading: ThreadReading) -> float:
    """The attention that gets the strongest tint. Where it is spread evenly, no post should stand out."""
    heaviest = max(post.attention for post in reading.posts)
    return max(heaviest, min(1, _EVEN_SHARES_AT_FULL_TINT / len(reading.posts)))


def post_hover(post: Post) -> str:
    author = f"<b>@{for_plotly(post.author[:_HOVER_CHARACTERS])}</b><br>" if post.author else ""
    start = post.text[: 2 * _HOVER_CHARACTERS * _HOVER_LINES]
    lines = textwrap.wrap(start, _HOVER_CHARACTERS, max_lines=_HOVER_LINES, placeholder=" …")
    return author + ("<br>".join(map(for_plotly, lines)) or "(no text)")


def font(size: int = 13) -> dict[str, object]:
    return {"size": size, "color": text_colour()}


def blank_figure(height: int) -> go.Figure:
    axis = {"fixedrange": True, "zeroline": False, "ticklen": 0, "tickfont": font(), "title_font": font()}
    return go.Figure().update_layout(
        height=height,
        margin={"t": 0, "b": 0, "l": 0, "r": 0, "pad": 2},
        hoverlabel={"align": "left", "font": font()},
        legend={"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "font": font()},
        xaxis=axis,
        yaxis=axis,
    )
