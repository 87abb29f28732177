"""A list of posts with bars, which a phone shows in place of a wide chart."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import streamlit as st

from chtrumor_core.ui.probe.labels import NumberedPost
from chtrumor_core.ui.shared.markup import escape, quiet

_LONGEST_TEXT = 300


@dataclass(frozen=True, slots=True)
class Bar:
    label: str
    length: float  # from 0 to 1
    figure: str
    colour: str

    def markup(self) -> str:
        return (
            f'<span>{escape(self.label)}</span><div class="bar" style="--tint: {self.colour}">'
            f'<i style="width: {self.length:.0%}"></i></div><span>{escape(self.figure)}</span>'
        )


def show_phone_bars(rows: Iterable[tuple[NumberedPost, Sequence[Bar]]]) -> None:
    items = (
        f'<li><div class="said">{quiet(post.name)} <bdi>{escape(post.words[:_LONGEST_TEXT])}</bdi></div>'
        f'<div class="bars">{"".join(bar.markup() for bar in bars)}</div></li>'
        for post, bars in rows
    )
    st.html(f'<ol class="phone-bars">{"".join(items)}</ol>')
