"""A real Streamlit server, and a client that sends what a slow browser would."""

import shutil
import socket
import subprocess
import sys
import time

import pytest
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from chtrumor_core.ui.turn_taking import fits_this_streamlit

APP = """
import pathlib, time
import streamlit as st

@st.fragment
def show(name):
    st.text(f"{name} on page {st.query_params['page']}")
    if name == "card" and st.button("Save"):
        st.text("saved")

st.query_params["page"] = "2"
show("poll")
show("card")
while not pathlib.Path("go").exists():
    time.sleep(0.01)
st.text("end")
"""
SERVER = """
import sys
from streamlit.web import cli
from chtrumor_core.ui.turn_taking import make_fragments_take_turns
make_fragments_take_turns()
cli.main(["run", "app.py", *sys.argv[1:]])
"""
FLAGS = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]


@pytest.fixture
def client(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "app.py").write_text(APP)
    command = [sys.executable, "-c", SERVER, *FLAGS, f"--server.port={port}"]
    with subprocess.Popen(command, cwd=tmp_path) as server:
        try:
            wait_for(port, server)
            with connect(f"ws://127.0.0.1:{port}/_stcore/stream", proxy=None) as connection:
                yield connection
        finally:
            server.kill()


def wait_for(port, server):
    while server.poll() is None:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)


def ask(client, **request):
    client.send(BackMsg(rerun_script={"query_string": "page=1", **request}).SerializeToString())


def next_text(client):
    while True:
        delta = ForwardMsg.FromString(client.recv(timeout=60)).delta
        if text := delta.new_element.text.body:
            return text, delta.fragment_id


def test_the_pinned_streamlit_has_what_turn_taking_leans_on():
    assert fits_this_streamlit()


def test_fragments_follow_the_run_with_its_address_and_a_click_goes_before_polls(client, tmp_path):
    ask(client)
    (_, poll), (_, card) = next_text(client), next_text(client)
    ask(client, fragment_id=poll, is_auto_rerun=True)
    ask(client, fragment_id=card)
    for _ in range(3):
        ask(client, fragment_id=poll, is_auto_rerun=True)
    client.send(BackMsg(app_heartbeat=True).SerializeToString())
    while not ForwardMsg.FromString(client.recv(timeout=60)).HasField("heartbeat_ack"):
        pass
    (tmp_path / "go").touch()
    assert [next_text(client)[0] for _ in range(3)] == ["end", "card on page 2", "poll on page 2"]
    ask(client, fragment_id=card)
    assert next_text(client)[0] == "card on page 2"  # and not the two other polls
