"""Against a hub of our own on loopback. The client reads its address on import, hence the subprocesses."""

import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.settings import EncoderSettings

COMMIT = "a" * 40
UNWANTED = {"pytorch_model.bin": b"the same weights again", "modeling.py": b"remote code"}
LOCATE = """
import json, sys
from chtrumor_core.models.encoders.hub import locate_undamaged as locate
from chtrumor_core.errors import ChtrumorError

for name in sys.argv[1:]:
    steps = []
    try:
        outcome = {"folder": str(locate(name, lambda *step: steps.append(step)))}
    except ChtrumorError as error:
        outcome = {"error": str(error)}
    print(json.dumps({"steps": steps, **outcome}))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.asked.append(self.path)
        path = self.path.partition("?")[0]
        files, name = self.server.files, path.rpartition("/")[2]
        if "/gated" in path:
            status, body = 403, b"{}"
        elif path.startswith("/api/models/desk/"):
            siblings = [{"rfilename": file} for file in (["config.json"] if name == "bare" else files)]
            status, body = 200, json.dumps({"id": name, "sha": COMMIT, "siblings": siblings}).encode()
        else:
            status, body = (200, files[name]) if name in files else (404, b"{}")
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(encoder_folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked = []
        server.files = {file.name: file.read_bytes() for file in encoder_folder.iterdir()}
        server.files |= UNWANTED
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def locate(tmp_path):
    def run(port, *names, **variables):
        kept = {k: v for k, v in os.environ.items() if not k.startswith("HF_") and "proxy" not in k.lower()}
        environment = kept | {
            "HF_ENDPOINT": f"http://127.0.0.1:{port}",
            "HF_HOME": str(tmp_path / "cache"),
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "1",
            **variables,
        }
        command = [sys.executable, "-c", LOCATE, *names]
        printed = subprocess.check_output(command, env=environment, text=True, timeout=120)
        return [json.loads(line) for line in printed.splitlines()]

    return run


def test_one_download_with_progress_and_then_no_network(hub, locate, encoder_folder):
    (first,) = locate(hub.server_port, "desk/tiny")
    size = len(hub.files["model.safetensors"])
    assert first["steps"][-1] == ["Downloading the encoder desk/tiny (first use only)", size, size]
    assert {file.name for file in Path(first["folder"]).iterdir()} == hub.files.keys() - UNWANTED.keys()
    downloaded, original = (Encoder(EncoderSettings(str(path))) for path in (first["folder"], encoder_folder))
    assert downloaded.fingerprint == original.fingerprint

    hub.asked.clear()
    assert locate(hub.server_port, "desk/tiny") == [{"steps": [], "folder": first["folder"]}]
    assert hub.asked == []


def test_a_damaged_download_is_fetched_again(hub, locate):
    (first,) = locate(hub.server_port, "desk/tiny")
    for name in ("model.safetensors", "tokenizer.json"):
        file = Path(first["folder"]) / name
        file.write_bytes(hub.files[name][:-100] + bytes(100))
        assert locate(hub.server_port, "desk/tiny")[0]["folder"] == first["folder"]
        assert file.read_bytes() == hub.files[name]


def test_refusals_name_the_cause(hub, locate):
    names = {
        "desk/gated": "refused it (HTTP 403)",
        "other/absent": "refused it (HTTP 404)",
        "desk/bare": "no PyTorch weights",
        "~typo/bert": "neither a folder nor an encoder's name",
        "not a/valid/name": "neither a folder nor an encoder's name",
    }
    for outcome, cause in zip(locate(hub.server_port, *names), names.values(), strict=True):
        assert cause in outcome["error"]


def test_without_the_hub_a_chosen_folder_serves(locate, encoder_folder, tmp_path):
    chosen = shutil.copytree(encoder_folder, tmp_path / "encoders" / "tiny")
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        port = unanswered.getsockname()[1]
        absent, found = locate(port, "desk/other", "desk/tiny", CHTRUMOR_ENCODERS=str(chosen.parent))
    assert "can't be reached" in absent["error"]
    assert "CHTRUMOR_ENCODERS" in absent["error"]
    assert Path(found["folder"]) == chosen
