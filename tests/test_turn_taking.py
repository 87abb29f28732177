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

from chtrumor_core.paths import APP_ROOT

pytestmark = pytest.mark.slow

APP = """
import pathlib, time
import streamlit as st

def wait():
    while not pathlib.Path("go").exists():
        time.sleep(0.01)

@st.fragment
def show(name):
    st.text(f"{name} on page {st.query_params['page']}")
    if name == "card" and st.button("Save"):
        st.session_state.saved = True
    if name == "card" and "saved" in st.session_state:
        st.text("saved")
    if pathlib.Path("news").exists():
        pathlib.Path("news").unlink()
        wait()
        st.rerun()

if st.query_params["page"] == "1":
    st.query_params["page"] = "2"
st.checkbox("Turn", on_change=lambda: st.query_params.update(page="3"))
show("poll")
show("card")
wait()
st.text("end")
"""
SERVER = """
import sys
from streamlit.web import cli
from chtrumor_core.ui.shell.turn_taking import make_fragments_take_turns
make_fragments_take_turns()
cli.main(["run", "app.py", *sys.argv[1:]])
"""


@pytest.fixture
def client(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    (tmp_path / "app.py").write_text(APP)
    shutil.copytree(APP_ROOT / ".streamlit", tmp_path / ".streamlit")
    command = [sys.executable, "-c", SERVER, "--server.headless=true", f"--server.port={port}"]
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


def next_element(client, kind):
    while True:
        delta = ForwardMsg.FromString(client.recv(timeout=60)).delta
        if delta.new_element.HasField(kind):
            return getattr(delta.new_element, kind), delta.fragment_id


def next_text(client):
    text, fragment = next_element(client, "text")
    return text.body, fragment


def finish_the_run(client, folder):
    """Once the server has read all that was sent."""
    client.send(BackMsg(app_heartbeat=True).SerializeToString())
    while not ForwardMsg.FromString(client.recv(timeout=60)).HasField("heartbeat_ack"):
        pass
    (folder / "go").touch()


def test_fragments_follow_the_run_with_its_address_and_a_click_goes_before_polls(client, tmp_path):
    ask(client)
    (_, poll), (_, card) = next_text(client), next_text(client)
    ask(client, fragment_id=poll, is_auto_rerun=True)
    ask(client, fragment_id=card)
    for _ in range(3):
        ask(client, fragment_id=poll, is_auto_rerun=True)
    finish_the_run(client, tmp_path)
    assert [next_text(client)[0] for _ in range(3)] == ["end", "card on page 2", "poll on page 2"]
    ask(client, fragment_id=card)
    assert next_text(client)[0] == "card on page 2"  # and not the two other polls


def test_a_waiting_click_is_kept_when_the_whole_page_is_asked_for(client, tmp_path):
    ask(client)
    button, card = next_element(client, "button")
    ask(client, fragment_id=card, widget_states={"widgets": [{"id": button.id, "trigger_value": True}]})
    ask(client)
    finish_the_run(client, tmp_path)
    shown = set()
    while "saved" not in shown:
        shown.add(next_text(client)[0])
    assert "card on page 1" not in shown


def test_a_new_page_does_not_wait_for_a_slow_one(client):
    ask(client)
    next_element(client, "button")
    ask(client, query_string="page=7")
    assert next_text(client)[0] == "poll on page 7"


def test_a_poll_that_reruns_the_page_does_not_swallow_a_link(client, tmp_path):
    (tmp_path / "go").touch()
    ask(client)
    (_, poll), _, _ = (next_text(client) for _ in range(3))
    (tmp_path / "go").rename(tmp_path / "news")
    ask(client, fragment_id=poll, is_auto_rerun=True)
    assert next_text(client)[0] == "poll on page 2"
    ask(client, query_string="page=7")
    finish_the_run(client, tmp_path)
    while (text := next_text(client)[0]) != "card on page 7":
        assert text in ("poll on page 2", "card on page 2", "end", "poll on page 7")


def test_a_poll_leaves_a_change_to_the_request_that_follows_it(client, tmp_path):
    (tmp_path / "go").touch()
    ask(client)
    turn, _ = next_element(client, "checkbox")
    (_, poll), _, _ = (next_text(client) for _ in range(3))
    turned = {"widgets": [{"id": turn.id, "bool_value": True}]}
    ask(client, fragment_id=poll, is_auto_rerun=True, widget_states=turned)
    assert next_text(client)[0] == "poll on page 2"
    ask(client, widget_states=turned)
    assert next_text(client)[0] == "poll on page 3"


def test_a_button_that_is_sent_with_another_fragment_still_acts(client, tmp_path):
    (tmp_path / "go").touch()
    ask(client)
    _, other = next_text(client)
    button, _ = next_element(client, "button")
    assert next_text(client)[0] == "end"
    ask(client, fragment_id=other, widget_states={"widgets": [{"id": button.id, "trigger_value": True}]})
    assert [next_text(client)[0] for _ in range(3)] == ["poll on page 2", "card on page 2", "saved"]
