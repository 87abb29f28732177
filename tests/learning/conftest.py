import shutil

import pytest

from tests.commands.conftest import chtrumor
from tests.embedders import ExactEmbedder
from tests.tiny_models import save_tiny_encoder, train_tiny_models
from tests.workspaces import store

__all__ = ["chtrumor", "store"]


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learning")
    train_tiny_models(folder, save_tiny_encoder(folder / "encoder"))
    return folder


@pytest.fixture(autouse=True)
def tiny_models(trained, home, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    # Their random texts must not count as repeats, here or in a training process.
    monkeypatch.setenv("HF_HUB_CACHE", str(home / "no-encoders"))
    monkeypatch.setattr("chtrumor_core.worker.lessons.Embedder", lambda progress: ExactEmbedder())
    shutil.copytree(trained / "models", home / "models")
