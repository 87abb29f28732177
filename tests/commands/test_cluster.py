"""`--ray`, on a real cluster of two nodes."""

import json
import socket
import socketserver
import subprocess
import sys
import threading
from dataclasses import replace

import psutil
import pyarrow.parquet
import pytest

from chtrumor_core.cluster import connecting
from chtrumor_core.cluster.tasks import WantedModel
from chtrumor_core.errors import ModelError
from tests.ray_cluster import HOST, NODE_VARIABLE, LoopbackCluster
from tests.tiny_models import ranker_posts, thread_posts, write_posts
from tests.workspaces import python, wait_for

pytestmark = pytest.mark.ray

# The real command, but the second node stalls in the middle of the job, so that it can be killed there.
# The head starts only then, and has to do the rest.
STALLING = f"""
import os, pathlib, sys, time
from chtrumor_core.cli import main
from chtrumor_core.cluster import tasks

signs, real_score = pathlib.Path(sys.argv.pop(1)), tasks.score

def score(model, posts, why):
    node = os.environ["{NODE_VARIABLE}"]
    while node == "head" and not (signs / "killed").exists():
        time.sleep(0.05)
    scored = real_score(model, posts, why=why)
    with (signs / node).open("a") as log:
        print(*(post.id for post in posts), file=log)
    if node == "second" and len((signs / node).read_text().splitlines()) == 3:
        (signs / "stalled").touch()
        time.sleep(3600)
    return scored

tasks.score = score
main()
"""


@pytest.fixture(scope="module")
def running(trained):
    with LoopbackCluster() as cluster:
        cluster.start("head", CHTRUMOR_HOME=str(trained.models.parent), HF_HUB_OFFLINE="1")
        yield cluster


@pytest.fixture
def cluster(running, trained, monkeypatch):
    if "second" not in running.nodes:
        running.start("second", CHTRUMOR_HOME=str(trained.models.parent), HF_HUB_OFFLINE="1")
    for name, value in running.environment.items():
        monkeypatch.setenv(name, value)
    return running


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def rounded(value):
    """Far stricter than the fast path's tolerance, which would hide a mix-up of two posts."""
    if isinstance(value, dict):
        return {key: rounded(one) for key, one in value.items()}
    if isinstance(value, list):
        return [rounded(one) for one in value]
    return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value


def test_threads_that_span_files_are_read_as_by_one_process(cluster, models, chtrumor, tmp_path):
    posts = thread_posts(8, seed=7)
    for part in range(3):
        write_posts(tmp_path / "parts" / f"{part}.jsonl", posts[part::3])
    output = tmp_path / "readings.parquet"
    command = ["thread", tmp_path / "parts", "--ray", cluster.address, "-o", output]
    run = subprocess.run(
        [sys.executable, "-m", "chtrumor_core", *command], capture_output=True, text=True, timeout=300
    )
    assert (run.returncode, run.stdout) == (0, ""), run.stderr

    alone = records(chtrumor("thread", tmp_path / "parts", "--importable").out)
    assert [len(one["posts"]) for one in alone] == [5] * 8
    assert pyarrow.parquet.read_table(output).to_pylist() == rounded(alone)
    assert "8 thread readings" in chtrumor("import", output).out

    sockets = [
        one for name in cluster.nodes for process in cluster.processes(name) for one in _sockets(process)
    ]
    hosts = {end.ip.removeprefix("::ffff:") for one in sockets for end in (one.laddr, one.raddr) if end}
    assert hosts == {HOST}


def _sockets(process):
    try:
        return process.net_connections()
    except psutil.NoSuchProcess:
        return []


def test_a_node_killed_half_way_loses_and_repeats_nothing(cluster, models, chtrumor, tmp_path):
    posts = ranker_posts(240, seed=7)
    posts.append(replace(posts[0], id="77000000000000"))
    for part in range(4):
        write_posts(tmp_path / "parts" / f"{part}.jsonl", posts[part::4])
    output = tmp_path / "scores.jsonl"
    command = ["rank", tmp_path / "parts", "--ray", cluster.address, "-o", output]
    with (tmp_path / "log").open("w") as log:
        run = python("-c", STALLING, tmp_path, *command, stdout=log, stderr=log)
    try:
        wait_for(lambda: (tmp_path / "stalled").exists() or run.poll() is not None, 300)
        assert not output.exists()
        cluster.kill("second")
        (tmp_path / "killed").touch()
        assert run.wait(300) == 0, (tmp_path / "log").read_text()
    finally:
        run.kill()

    *finished, lost = (tmp_path / "second").read_text().splitlines()
    assert len(finished) == 2
    assert lost in (tmp_path / "head").read_text().splitlines()
    found = records(output.read_text())
    alone = records(chtrumor("rank", tmp_path / "parts", "--importable").out)
    assert sorted(one["id"] for one in found) == sorted(post.id for post in posts)
    assert {one["id"]: one for one in found} == rounded({one["id"]: one for one in alone})
    assert [one["score"] for one in found] == sorted((one["score"] for one in found), reverse=True)
    assert "241 scores" in chtrumor("import", output).out


def test_a_node_finds_the_model_by_its_id_and_takes_no_other(models, tmp_path):
    ranker = models.ranker
    assert WantedModel(ranker.kind, ranker.id, tmp_path / "elsewhere").find().id == ranker.id
    with pytest.raises(ModelError, match=r"ranker-retrained.*on every node"):
        WantedModel(ranker.kind, "ranker-retrained", ranker.path).find()


@pytest.mark.parametrize("command", ["rank", "thread"])
def test_no_cluster_at_the_address(command, chtrumor, tweets):
    with socket.socket() as reserved:
        reserved.bind((HOST, 0))
        run = chtrumor(command, tweets, "--ray", f"{HOST}:{reserved.getsockname()[1]}")
    assert run.failed
    assert "No Ray cluster answers" in run.err
    assert "ray start --head" in run.err


def test_another_program_at_the_address(chtrumor, tweets):
    class Other(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socketserver.TCPServer((HOST, 0), Other) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        run = chtrumor("rank", tweets, "--ray", f"{HOST}:{server.server_address[1]}")
    assert run.failed
    assert "another program has that port" in run.err


@pytest.mark.parametrize("address", ["", "auto", HOST, f"ray://{HOST}:10001", f"{HOST}:99999", "[::1"])
def test_what_is_no_address(address, chtrumor, tweets):
    run = chtrumor("rank", tweets, "--ray", address)
    assert run.failed
    assert "HOST:PORT" in run.err


def test_without_the_extra(chtrumor, tweets, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setattr(connecting, "_knock", None)
    run = chtrumor("rank", tweets, "--ray", f"{HOST}:6379")
    assert run.failed
    assert "pip install '.[ray]'" in run.err
