"""Draws a case just as it is exported."""

from pathlib import Path

import streamlit as st

from chtrumor_core.records.cases import Case
from chtrumor_core.writers.case_study import STYLE, body_html

_FULL_SCREEN = """
.projected { outline: none; }
.leave { display: none; position: sticky; bottom: 0.5rem; margin-left: auto; padding: 0.6rem; font: inherit; }
@media (hover: none) { :fullscreen .leave { display: block; } }
.projected:fullscreen {
  box-sizing: border-box; padding: 2vw 2.5vw; overflow-y: auto; background: light-dark(#fcfcfa, #13171c);
}
"""

_component = st.components.v2.component(
    "case_stage",
    html='<div class="projected" tabindex="-1"></div>',
    js=Path(__file__).with_name("stage.js").read_text(encoding="utf-8"),
    css=STYLE + _FULL_SCREEN,
)


def full_screen_button() -> None:
    """stage.js acts on the click, since a browser goes full screen only during one."""
    st.button("Full screen", icon=":material/fullscreen:", key="full-screen", type="tertiary")


def stage(case: Case, mask_handles: bool) -> None:
    _component(key="case-stage", data={"html": body_html(case, mask_handles=mask_handles)})
