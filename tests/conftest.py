import gc
import socket
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.tiny_models import save_tiny_encoder, train_tiny_models

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def cache(tmp_path_factory, worker_id):
    """The tests of one run share prepared encoders with each other, but not with the user."""
    own = tmp_path_factory.getbasetemp()
    folder = (own if worker_id == "master" else own.parent) / "cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CHTRUMOR_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="session", autouse=True)
def no_real_downloads():
    """A test that asks for a public set by mistake meets a port of our own that refuses it."""
    with socket.socket() as reserved, pytest.MonkeyPatch.context() as patch:
        reserved.bind(("127.0.0.1", 0))
        patch.setenv("CHTRUMOR_DATASETS_MIRROR", f"http://127.0.0.1:{reserved.getsockname()[1]}/")
        yield


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has a workspace of its own."""
    folder = tmp_path / "home"
    monkeypatch.setenv("CHTRUMOR_HOME", str(folder))
    monkeypatch.setenv("CHTRUMOR_NAME", "tester")
    monkeypatch.delenv("CHTRUMOR_DATABASE_URL", raising=False)
    return folder


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """The tiny models and their encoder. Copy `models` into a workspace to put them in use."""
    root = tmp_path_factory.mktemp("trained")
    encoder = save_tiny_encoder(root / "encoder")
    ranker, thread = train_tiny_models(root / "home", encoder)
    return SimpleNamespace(encoder=encoder, models=root / "home" / "models", ranker=ranker, thread=thread)


@pytest.fixture(scope="session")
def shared():
    """Public data that can't be redistributed with the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the public data sets in ../shared")
    return SHARED


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker("browser")
        if {"trained", "encoder_folder"} & set(item.fixturenames):
            item.add_marker("tiny_model")
        if "postgres" in item.nodeid:
            item.add_marker("postgres")


def pytest_collection_finish():
    """Or each full garbage collection walks everything that torch and transformers imported."""
    gc.freeze()
