import shutil

import pytest

from chtrumor_core.models.catalog.folder import ModelKind
from tests.tiny_models import save_tiny_encoder, train_tiny_models
from tests.workspaces import store

__all__ = ["store"]


@pytest.fixture(autouse=True)
def no_models(home, monkeypatch):
    """So that no worker here loads the bundled models, or asks the hub for their encoder."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (home / "models").mkdir(parents=True)
    for kind in ModelKind:
        (home / "models" / f"{kind}-in-use.txt").write_text("absent")


@pytest.fixture(scope="session")
def trained_models(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    return folder / "models", train_tiny_models(folder, save_tiny_encoder(folder / "encoder"))


@pytest.fixture
def install_models(trained_models, home):
    """Returns the ranker and the thread model."""

    def install():
        shutil.copytree(trained_models[0], home / "models", dirs_exist_ok=True)
        return trained_models[1]

    return install
