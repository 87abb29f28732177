"""Check a tip: is this message worth checking, and have we seen it before?"""

import streamlit as st

from chtrumor_core.ui.shared.markup import show_note
from chtrumor_core.ui.shell.frame import page
from chtrumor_core.ui.tip.box import findings_for, tip_box
from chtrumor_core.ui.tip.findings import show_findings

with page("Check a tip") as store:
    st.header("Check a tip")
    tip = tip_box(store)
    if tip is None:
        show_note(
            "You will see its score, the sentence that carries the claim, its story and any earlier "
            "fact-check. It is read on this machine, and joins no stream unless you keep it."
        )
    elif findings := findings_for(store, tip):
        show_findings(store, tip, findings)
