"""Models: which are in use, how good they are, and making better ones."""

from chtrumor_core.ui.models.section import show_models
from chtrumor_core.ui.shell.frame import page

with page("Models") as store:
    show_models(store)
