import os
import signal
import socket
import subprocess
import threading

import pytest

from chtrumor_core.desk.background import Duty, find_job
from chtrumor_core.desk.predictions import models
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, name_in_use
from chtrumor_core.store import work
from chtrumor_core.worker.tasks.training import Trainer
from chtrumor_core.worker.trainee import run_job
from tests.learning.desks import drifted_posts, stand_in_for_ct_bert
from tests.workspaces import add, only_sqlite, python, wait_for

pytestmark = pytest.mark.slow

RANKER = ModelKind.RANKER


@pytest.fixture
def stalled_job(store, home, monkeypatch):
    """A job whose process waits for a hub that accepts the connection and never answers."""
    add(store, "later", drifted_posts(20))
    manifest = home / "models" / "ranker" / "tiny" / "model.json"
    manifest.write_text(manifest.read_text().replace(find_model(RANKER).encoder_name, "nobody/nothing"))
    with socket.create_server(("127.0.0.1", 0)) as hub:
        hub.settimeout(120)
        monkeypatch.delenv("HF_HUB_OFFLINE")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.getsockname()[1]}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield models.submit_learning(store, RANKER, "ana"), hub


def is_dropped(connection):
    """Reads to its end, which comes when the process at the other one is gone."""
    with connection:
        connection.settimeout(15)  # less than the process would wait by itself
        while connection.recv(4096):
            pass
    return True


@pytest.mark.parametrize(("ending", "message"), [("cancel", "Cancelled by ben."), ("kill", "lack of memory")])
def test_a_job_shows_progress_and_says_how_it_ended(store, stalled_job, monkeypatch, ending, message):
    job_id, hub = stalled_job
    started = []
    popen = subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(popen(*a, **k)) or started[-1])
    trainer = threading.Thread(target=Trainer(store).step)
    trainer.start()
    connection, _ = hub.accept()
    assert models.submit_learning(store, RANKER, "ben") == job_id
    with store.reading() as reading:
        assert work.activity_of(reading, Duty.TRAINING).task.startswith("Downloading the encoder")

    if ending == "cancel":
        models.cancel_training(store, job_id, "ben")
    else:
        os.kill(started[0].pid, signal.SIGKILL)

    assert is_dropped(connection)
    trainer.join()
    assert message in find_job(store, job_id).error
    assert not Trainer(store).step()


@only_sqlite
def test_a_killed_worker_leaves_no_process_and_the_job_is_kept_for_the_next(store, stalled_job):
    job_id, hub = stalled_job
    program = "from chtrumor_core.worker.runner import Store, Trainer; Trainer(Store.open()).step()"
    with python("-c", program) as worker:
        try:
            connection, _ = hub.accept()
        finally:
            worker.kill()
    assert is_dropped(connection)
    assert wait_for(lambda: models.current_training(store)).id == job_id


@only_sqlite
def test_ct_bert_cnn_is_built_beside_the_current_model_or_fails_with_the_next_step(
    store, trained, tmp_path, monkeypatch
):
    def built():
        job_id = models.submit_ct_bert_cnn(store, "ana")
        run_job(store, find_job(store, job_id))
        return find_job(store, job_id)

    encoders = stand_in_for_ct_bert(trained.encoder, tmp_path / "encoders")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "no-cache"))
    assert "Can't download the encoder digitalepidemiologylab" in built().error

    monkeypatch.setenv("CHTRUMOR_ENCODERS", str(encoders))
    job = built()
    assert job.error is None
    assert (
        find_model(RANKER, job.arguments["name"]).training["beside"]["name"] == name_in_use(RANKER) == "tiny"
    )
