import shutil

import pytest

from chtrumor_core.models.catalog.folder import ModelKind
from tests.workspaces import store

__all__ = ["store"]


@pytest.fixture(autouse=True)
def no_models(home, monkeypatch):
    """So that no worker here loads the bundled models, or asks the hub for their encoder."""
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    (home / "models").mkdir(parents=True)
    for kind in ModelKind:
        (home / "models" / f"{kind}-in-use.txt").write_text("absent")


@pytest.fixture
def install_models(trained, home):
    """Returns the ranker and the thread model."""

    def install():
        shutil.copytree(trained.models, home / "models", dirs_exist_ok=True)
        return trained.ranker, trained.thread

    return install
