"""Loads what each forked server or worker would otherwise load for itself."""

import gc
from importlib import import_module

_MODULES = """
    tests.browser.forked chtrumor_core.models.ranker.model
    chtrumor_core.models.threads.model chtrumor_core.models.encoders.fast
    streamlit.web.cli streamlit.web.bootstrap uvicorn pandas plotly.graph_objects alembic.command
    sqlalchemy.dialects.sqlite sqlalchemy.dialects.postgresql sklearn.metrics scipy.stats
"""
for name in _MODULES.split():
    import_module(name)
gc.freeze()
