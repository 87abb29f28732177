"""Shows a Plotly chart, the same on every page."""

# Plotly uses pandas if it finds it loaded, even while another tab's thread is half-way through loading it.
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
    st.plotly_chart(chart, key=key, config={"displayModeBar": False}, alt=alt)
