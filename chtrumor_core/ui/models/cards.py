"""A card for each model: what it is for, how good it is, and the switch."""

import streamlit as st

from chtrumor_core.desk.access import Right
from chtrumor_core.desk.predictions.models import delete_model, last_switch, model_named, switch_model
from chtrumor_core.models.catalog.folder import ModelFolder, ModelKind
from chtrumor_core.models.catalog.library import DEFAULT, is_bundled, model_names, name_in_use
from chtrumor_core.ui.models.figures import show_details, show_quality
from chtrumor_core.ui.shared.annotator import annotator
from chtrumor_core.ui.shared.markup import chip, escape, show_note
from chtrumor_core.ui.shared.palette import ACCENT
from chtrumor_core.ui.shared.roles import lock
from chtrumor_core.ui.shared.widgets import attempt
from chtrumor_core.ui.shell.frame import errors_shown

PLACE = "models"  # where the page shows a button's failure


def switch_button(kind: ModelKind, name: str, label: str, key: str, *, primary: bool = False) -> None:
    st.button(
        label,
        key=key,
        type="primary" if primary else "secondary",
        on_click=attempt,
        args=(PLACE, switch_model, kind, name, annotator()),
        **lock(Right.TRAIN),
    )


def model_in_use(kind: ModelKind) -> None:
    with st.container(border=True, key=f"in-use-{kind}"):
        with errors_shown():
            _model(kind, name_in_use(kind))
        if switch := last_switch(kind):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                show_note(f"{switch.by} switched from “{switch.before}” on {switch.day}.")
                if switch.before in model_names(kind):
                    switch_button(kind, switch.before, "Switch back", f"back-{kind}")


def other_models(kind: ModelKind) -> None:
    if others := [name for name in model_names(kind) if name != name_in_use(kind)]:
        st.subheader("Other models")
        show_note("A switch is for the whole desk. Scores are worked out again; labels and decisions stay.")
    for name in sorted(others, key=lambda name: name != DEFAULT):
        with st.container(border=True), errors_shown():
            _model(kind, name)


def _model(kind: ModelKind, name: str) -> None:
    model, in_use = model_named(kind, name), name == name_in_use(kind)
    with st.container(horizontal=True, vertical_alignment="center"):
        badges = chip("in use", tint=ACCENT) * in_use + " " + chip("bundled") * is_bundled(model)
        st.html(f'<span class="model-name">{escape(name)}</span> {badges}')
        if not in_use:
            switch_button(kind, name, "Use this model", f"use-{kind}-{name}")
    if about := _about(model):
        st.html(f"<div>{escape(about)}</div>")
    show_quality(model)
    with st.expander("Details"):
        show_details(model)
        if not (in_use or is_bundled(model)):
            with st.popover("Delete this model"):
                show_note(f"“{name}” will be gone for good. Labels, and models that learned from it, stay.")
                arguments = PLACE, delete_model, kind, name, annotator()
                st.button(
                    "Delete",
                    key=f"delete-{kind}-{name}",
                    on_click=attempt,
                    args=arguments,
                    **lock(Right.DELETE),
                )


def _about(model: ModelFolder) -> str:
    """Returns the recipe's description of the model, or else a list of its training sets."""
    titles = [row["title"] for row in model.training.get("data", ())]
    sets = " and ".join(filter(None, [", ".join(titles[:-1]), *titles[-1:]]))
    return str(model.training.get("about") or (sets and f"Trained on {sets}."))
