"""Shows a Plotly chart, the same on every page."""

# Import pandas first. Plotly would otherwise use it while another thread is still importing it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st

DAY_FIRST = (  # a time axis's formats, by the milliseconds or months between its ticks
    {"dtickrange": [None, 59_999], "value": "%H:%M:%S\n%-d %b %Y"},
    {"dtickrange": [60_000, 86_399_999], "value": "%H:%M\n%-d %b %Y"},
    {"dtickrange": [86_400_000, 2_000_000_000], "value": "%-d %b\n%Y"},
    {"dtickrange": ["M1", None], "value": "%b %Y"},
)


def show_chart(chart: go.Figure, key: str, alt: str) -> None:
    # At the very top, a legend that wraps pushes the plot down. Just above the plot, it could cover it.
    chart.update_layout(legend={"yref": "container", "y": 1, "yanchor": "top"})
    st.plotly_chart(chart, key=key, config={"displayModeBar": False}, alt=alt)
