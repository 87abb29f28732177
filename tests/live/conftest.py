import socket
from contextlib import closing

import pytest

from chtrumor_core.live import settings
from tests.commands.conftest import chtrumor  # noqa: F401
from tests.live.fakes import FakeBluesky, FakeMastodon, FakeX
from tests.workspaces import blank_sqlite_store

OPTIONAL = (
    settings.BLUESKY_HANDLE,
    settings.BLUESKY_PASSWORD,
    settings.MASTODON_TOKEN,
    settings.TRUSTED_SERVERS,
)


@pytest.fixture(autouse=True)
def fakes(monkeypatch, tmp_path):
    """Every client points at a fake, no real secret is read, and no socket reaches anything else."""
    with FakeX() as x, FakeBluesky() as bluesky, FakeMastodon() as mastodon:
        for name, value in (x.environment | bluesky.environment | mastodon.environment).items():
            monkeypatch.setenv(name, value)
        for name in OPTIONAL:
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("no_proxy", "*")
        monkeypatch.setattr(settings, "secrets_files", lambda: [tmp_path / "secrets.toml"])

        servers, strays = [x, bluesky, mastodon], []
        connect = socket.socket.connect

        def resolve(host, port, *_, **__):
            if host not in ("127.0.0.1", "localhost", "social.test"):
                strays.append(host)
                raise socket.gaierror(host)
            return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", ("127.0.0.1", int(port)))]

        def connect_to_a_fake(self, address):
            if address not in [("127.0.0.1", server.port) for server in servers]:
                strays.append(address)
                raise ConnectionRefusedError(address)
            connect(self, address)

        monkeypatch.setattr(socket, "getaddrinfo", resolve)
        monkeypatch.setattr(socket.socket, "connect", connect_to_a_fake)
        yield servers
    assert not strays


@pytest.fixture
def store():
    with closing(blank_sqlite_store()) as opened:
        yield opened


@pytest.fixture
def x(fakes):
    return fakes[0]


@pytest.fixture
def bluesky(fakes):
    return fakes[1]


@pytest.fixture
def mastodon(fakes):
    return fakes[2]
