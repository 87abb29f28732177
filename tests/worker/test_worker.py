"""The worker as a process of its own."""

import io
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from subprocess import PIPE

import pytest

from chtrumor_core.desk.background import (
    Duty,
    activity,
    find_job,
    submit_dataset,
    submit_upload,
    uploads_folder,
)
from chtrumor_core.desk.factchecks import feeds
from chtrumor_core.desk.queue import views
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.readers import ReadOptions
from chtrumor_core.store.stories import alerts
from chtrumor_core.worker import runner
from chtrumor_core.worker.tasks import alerting
from tests.datasets.conftest import checkthat2020
from tests.tiny_models import ranker_posts, thread_posts
from tests.workspaces import Predictor, add, only_sqlite, post, python, rows, tweet_id, wait_for

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """Serves CheckThat! 2020 while its gate is open. Always on, so that no worker reaches a real address."""
    folder = tmp_path / "mirror" / "checkthat2020"
    folder.mkdir(parents=True)
    for name, content in checkthat2020().items():
        (folder / name).write_bytes(content)

    class Gated(SimpleHTTPRequestHandler):
        def do_GET(self):
            self.server.requests += 1
            self.server.gate.wait()
            super().do_GET()

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Gated, directory=folder.parent)) as server:
        server.gate, server.requests = threading.Event(), 0
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("CHTRUMOR_DATASETS_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.gate.set()
        server.shutdown()


@pytest.fixture
def start_worker():
    workers = []

    def start():
        workers.append(python("-m", "chtrumor_core.worker.runner", stdin=PIPE))
        return workers[-1]

    yield start
    for worker in workers:
        worker.kill()
        worker.wait()
        worker.stdin.close()


def finished(store, job_id):
    wait_for(lambda: find_job(store, job_id).finished)
    return find_job(store, job_id)


def upload(store, name, content, **options):
    return submit_upload(store, {name: io.BytesIO(content)}, "tips", ReadOptions(**options))


def test_jobs_run_failures_show_and_closing_its_input_stops_it(store, start_worker, mirror):
    mirror.gate.set()
    copy = {name: io.BytesIO(content) for name, content in checkthat2020().items()}
    jobs = [
        upload(store, "empty.csv", b""),
        submit_dataset(store, "pheme"),
        upload(
            store, "C:\\Users\\ann\\tips.csv", b"Said,Heard\nA claim,Here\n,There\n", columns={"text": "Said"}
        ),
        submit_dataset(store, "checkthat2020", "dev", copy),
    ]
    assert "Waiting for the background worker" in activity(store, Duty.JOBS).task
    worker = start_worker()
    empty, absent, tips, adopted = (finished(store, job) for job in jobs)
    assert empty.error.startswith("empty.csv is empty.")
    assert "status 404" in absent.error
    assert tips.result["summary"] == "tips: 1 added, 0 already there, 1 rejected."
    assert tips.result["reading"]["rejected"] == [["tips.csv", 3, "no text"]]
    assert (adopted.result["added"], adopted.result["labels"], mirror.requests) == (2, 2, 1)
    wait_for(lambda: not any(uploads_folder().iterdir()))
    assert "no ranker model" in wait_for(lambda: activity(store, Duty.SCORING).error)

    worker.stdin.close()
    assert worker.wait(60) == 0
    assert rows(store, "SELECT * FROM leases") == []


@only_sqlite
def test_a_second_worker_waits_and_then_finishes_a_killed_ones_job(store, start_worker, mirror):
    job = submit_dataset(store, "checkthat2020", "test")
    first = start_worker()
    wait_for(lambda: mirror.requests)
    assert activity(store, Duty.JOBS).task.startswith("Downloading")
    holder = rows(store, "SELECT holder FROM leases")
    start_worker()
    renewals = set()
    wait_for(lambda: renewals.update(rows(store, "SELECT expires_at FROM leases")) or len(renewals) > 2)
    assert (mirror.requests, rows(store, "SELECT holder FROM leases")) == (1, holder)

    first.kill()
    first.wait()
    mirror.gate.set()
    with store.writing() as connection:  # rather than wait for it to expire
        connection.exec_driver_sql("UPDATE leases SET expires_at = '2020-01-01 00:00:00'")
    assert finished(store, job).result["added"] == 2
    assert rows(store, "SELECT holder FROM leases") != holder


@only_sqlite
def test_scoring_resumes_after_a_kill(store, start_worker, install_models):
    install_models()
    add(store, "tips", [*ranker_posts(2900, seed=1), *thread_posts(20, seed=1)])
    worker = start_worker()
    wait_for(lambda: rows(store, "SELECT 1 FROM scores LIMIT 1"))
    worker.kill()
    worker.wait()
    before = rows(store, "SELECT * FROM scores ORDER BY number")
    assert len(before) < 2920

    predictor = Predictor(store)
    wait_for(lambda: not predictor.step())
    after = rows(store, "SELECT * FROM scores ORDER BY number")
    assert (len(after), after[: len(before)]) == (2920, before)
    assert rows(store, "SELECT count(*) FROM readings") == [(20,)]


@only_sqlite
def test_new_posts_are_scored_while_a_long_thread_is_being_read(store, install_models, monkeypatch):
    install_models()
    reading, finish = threading.Event(), threading.Event()

    def read_slowly(model, thread, read=ThreadModel.read):
        reading.set()
        finish.wait()
        return read(model, thread)

    monkeypatch.setattr(ThreadModel, "read", read_slowly)
    monkeypatch.setattr(runner, "_TASKS", (runner.Scorer, runner.Reader))
    add(store, "threads", thread_posts(1, seed=1))
    worker = runner.Worker(store)
    (running := threading.Thread(target=worker.run)).start()
    try:
        wait_for(reading.is_set)
        add(store, "tips", [post(0, text="A new tip")])
        wait_for(lambda: rows(store, f"SELECT 1 FROM scores WHERE post_id = '{tweet_id(0)}'"))
    finally:
        finish.set()
        wait_for(lambda: rows(store, "SELECT 1 FROM readings"))
        worker.stop.set()
        running.join()


@only_sqlite
def test_an_idle_worker_sleeps_and_then_leaves_to_free_its_models(store, monkeypatch):
    steps = []

    class Idle:
        def __init__(self, store):
            pass

        def step(self):
            steps.append(time.monotonic())
            return False

    monkeypatch.setattr(runner, "_TASKS", (Idle,))
    monkeypatch.setattr(runner, "_RENEWAL_SECONDS", 0.2)
    monkeypatch.setattr(runner, "_SHORTEST_PAUSE", 30)
    monkeypatch.setattr(runner, "IDLE_SECONDS_BEFORE_LEAVING", 2)
    worker = runner.Worker(store, leave_when_idle=True)
    worker.run()  # it returns only by leaving
    worker.stop.set()
    assert 1 <= len(steps) <= 2  # renewing the lease woke no task


@only_sqlite
def test_a_feed_and_an_alert_do_not_keep_the_models_in_memory(store, monkeypatch):
    feeds.follow(store, "https://127.0.0.1/feed")  # no task here fetches it
    views.save_view(store, "All", add(store, "tips", [post(1)]), {}, "Ann")
    with store.writing() as connection:
        alerts.add(connection, view_id=1, channel="Slack", secret="none", dashboard="", by="Ann")
    monkeypatch.setattr(runner, "_TASKS", (runner.Alerter,))
    monkeypatch.setattr(alerting, "SECONDS_BETWEEN_ROUNDS", 0.01)
    monkeypatch.setattr(runner, "_RENEWAL_SECONDS", 0.2)
    monkeypatch.setattr(runner, "IDLE_SECONDS_BEFORE_LEAVING", 1.5)
    worker = runner.Worker(store, leave_when_idle=True)
    (running := threading.Thread(target=worker.run)).start()
    try:
        wait_for(lambda: not running.is_alive(), 30)
    finally:
        worker.stop.set()
