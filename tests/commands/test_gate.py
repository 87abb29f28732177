"""A real server, whose look-up of the machine's address is replaced by a recorder."""

import http.client
import os

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from chtrumor_core.store import Store
from chtrumor_core.store.pictures import pictures
from tests.browser.dashboard import Dashboard

pytestmark = pytest.mark.slow

RECORDER = """
import os, sys
if "serve" in sys.orig_argv:
    from streamlit import net_util
    net_util.get_external_ip = net_util.get_internal_ip = lambda: open(os.environ["LOOKED_UP"], "w").close()
"""


@pytest.fixture
def serve(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(RECORDER)
    path = os.pathsep.join([str(tmp_path), *filter(None, [os.environ.get("PYTHONPATH")])])
    variables = {"PYTHONPATH": path, "LOOKED_UP": str(tmp_path / "looked-up"), "HF_HUB_OFFLINE": "1"}
    started = []

    def start(*flags):
        started.append(Dashboard(tmp_path / "server.log", *flags, **variables))
        return started[0].start()

    yield start
    started[0].stop()
    assert not (tmp_path / "looked-up").exists()


def status(server, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request(method, path, headers={name.replace("_", "-"): one for name, one in headers.items()})
    return connection.getresponse().status


def opens(server, origin):
    try:
        connect(f"ws://127.0.0.1:{server.port}/_stcore/stream", origin=origin, proxy=None).close()
    except InvalidStatus:
        return False
    return True


def test_other_origins_and_hosts_are_refused(serve):
    server = serve()
    assert opens(server, server.url)
    for origin in (
        "https://elsewhere.example",
        f"http://127.0.0.1:{server.port + 1}",
        "http://localhost",
        "null",
    ):
        assert not opens(server, origin)
    assert status(server, "/", Host=f"localhost:{server.port}") == 200
    assert status(server, "/", Host="elsewhere.example") == 403


def test_behind_a_proxy_any_host_is_served_but_files_need_a_member(serve, home):
    home.mkdir()
    (home / "team.toml").write_text('admins = ["ann@example.org"]\n')
    with Store.open().writing() as connection:
        pictures.add(connection, "a" * 32, b"RIFF", b"", "")
    picture = f"/pictures/{'a' * 32}.webp"
    server = serve("--behind-proxy", "--user-header", "X-User")
    assert status(server, "/", Host="desk.example") == 200
    assert not opens(server, "https://elsewhere.example")
    for path, method in (("/media/absent.csv", "GET"), ("/_stcore/upload_file/a/b", "PUT"), (picture, "GET")):
        assert status(server, path, method) == status(server, path, method, X_User="eve@example.org") == 403
    assert status(server, "/media/absent.csv", X_User="ann@example.org") == 404
    assert status(server, picture, X_User="ann@example.org") == 200
