import shutil

import pytest

from tests.commands.conftest import chtrumor
from tests.embedders import ExactEmbedder
from tests.workspaces import store

__all__ = ["chtrumor", "store"]


@pytest.fixture(autouse=True)
def tiny_models(trained, home, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    # Their random texts must not count as repeats, here or in a training process.
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "no-encoders"))
    monkeypatch.setattr("chtrumor_core.worker.lessons.Embedder", lambda progress: ExactEmbedder())
    shutil.copytree(trained.models, home / "models")
