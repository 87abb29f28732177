"""Gives each label one colour on every page. They are Okabe and Ito's, and always appear beside a word."""

import streamlit as st

from chtrumor_core.records.posts import Stance, Veracity

ACCENT = "#3a82cc"
CAUTION = "#d99a00"
NEUTRAL = "#8a919a"
TOWARDS, AGAINST = "#8f6bd6", "#e69f00"  # a reply's effect on the likeliest verdict

STANCE_COLOURS = {
    Stance.SUPPORT: "#009e73",
    Stance.DENY: "#d55e00",
    Stance.QUERY: "#cc79a7",
    Stance.COMMENT: NEUTRAL,
}
STANCE_WORDS = {
    Stance.SUPPORT: "✓ supports",
    Stance.DENY: "✕ denies",
    Stance.QUERY: "? questions",
    Stance.COMMENT: "comments",
}
STANCE_SYMBOLS = {  # Plotly's
    Stance.SUPPORT: "triangle-up",
    Stance.DENY: "x",
    Stance.QUERY: "diamond",
    Stance.COMMENT: "circle",
}
VERACITY_COLOURS = {Veracity.TRUE: "#009e73", Veracity.FALSE: "#d55e00", Veracity.UNVERIFIED: NEUTRAL}


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def colour_scale(colour: str) -> list[tuple[float, str]]:
    """From clear to tinted, so that text in the theme's colour can be read on every cell."""
    return [(0, faded(colour, 0.04)), (1, faded(colour, 0.8))]


def signed_scale() -> list[tuple[float, str]]:
    """From AGAINST at 0, through clear at 0.5, to TOWARDS at 1."""
    against = [(0.5 - place / 2, colour) for place, colour in reversed(colour_scale(AGAINST))]
    return against + [(0.5 + place / 2, colour) for place, colour in colour_scale(TOWARDS)]


def text_colour() -> str:
    """Returns the theme's text colour. Plotly's own choice ignores the transparency of a cell's tint."""
    return str(st.get_option(f"theme.{st.context.theme.type or 'light'}.textColor"))
