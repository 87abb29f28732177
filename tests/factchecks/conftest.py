import functools

import pytest

from chtrumor_core.factchecks import google as client
from chtrumor_core.live import settings
from tests.commands.conftest import chtrumor  # noqa: F401
from tests.factchecks.fake_google import KEY, FakeGoogle
from tests.workspaces import store  # noqa: F401


@pytest.fixture
def google(monkeypatch, tmp_path):
    with FakeGoogle() as fake:
        monkeypatch.setenv(client.URL, fake.url)
        monkeypatch.setenv(client.KEY, KEY)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(settings, "secrets_files", lambda: [tmp_path / "secrets.toml"])
        yield fake


@functools.cache
def _real_matcher():
    from chtrumor_core.models.claims.matching.matcher import Matcher

    return Matcher()


@pytest.fixture
def loaded(monkeypatch):
    """The real models, loaded once for all the tests."""
    from chtrumor_core.models.claims.matching import files, matcher

    real = _real_matcher()
    for module in (files, matcher):
        monkeypatch.setattr(module, "Matcher", lambda progress: real)
    return real
