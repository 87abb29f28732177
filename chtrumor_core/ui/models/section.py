"""Everything about one kind of model."""

from pathlib import Path

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.store import Store
from chtrumor_core.ui.models.cards import PLACE, model_in_use, other_models
from chtrumor_core.ui.models.training import ct_bert_panel, learning_panel
from chtrumor_core.ui.shared.roles import allowed
from chtrumor_core.ui.shared.widgets import show_failure

_TITLES = {ModelKind.RANKER: "The ranker", ModelKind.THREAD: "The thread model"}
_PURPOSES = {
    ModelKind.RANKER: "Orders the Queue by how much a post deserves a fact-check, not by its truth.",
    ModelKind.THREAD: "Reads each reply's stance on a claim, and gives a verdict that is a hint at best.",
}
_ABOUT_FIGURES = (
    "1 is perfect. Test posts had no part in making a model. Dev posts were used to tune it, "
    "so their figures flatter it."
)


def show_models(store: Store) -> None:
    st.html(Path(__file__).with_name("models.css"))
    with st.container():
        show_failure(PLACE)
    for kind, tab in zip(_TITLES, st.tabs(list(_TITLES.values())), strict=True):
        with tab:
            st.write(f"{_PURPOSES[kind]} {_ABOUT_FIGURES}")
            existing, new = st.container(key=f"stacks-{kind}").columns(2, gap="medium")
            with existing:
                model_in_use(kind)
                other_models(kind)
            with new:
                if not allowed(Right.TRAIN):
                    continue
                learning_panel(store, kind)
                if kind is ModelKind.RANKER:
                    ct_bert_panel(store)
