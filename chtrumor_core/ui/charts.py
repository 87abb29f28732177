"""Shows a Plotly chart, the same on every page."""

# Plotly uses pandas if it finds it loaded, even while another tab's thread is half-way through loading it.
import pandas  # noqa: F401
import plotly.graph_objects as go
import streamlit as st


def show_chart(chart: go.Figure, key: str, alt: str) -> None:
    st.plotly_chart(chart, key=key, config={"displayModeBar": False}, alt=alt)
