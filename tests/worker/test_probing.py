"""Pages' questions to the thread model, through the database and the worker."""

import json
import math
from dataclasses import replace

import pytest

from chtrumor_core.desk.posts import streams
from chtrumor_core.desk.posts.conversation import read_next
from chtrumor_core.desk.predictions.studies import ask, ask_again, ask_for_study, stored_study
from chtrumor_core.records.posts import Thread
from chtrumor_core.store.live import origins
from chtrumor_core.store.predictions import probes
from chtrumor_core.store.predictions.probes import Probe, ProbeKind, Standing
from chtrumor_core.worker.tasks import scoring
from tests.workspaces import Predictor, add, only_sqlite, post, rows, thread_of, tweet_id

POSTS = (post(0, text="The wells are shut"), *(post(n, parent=0) for n in range(1, 7)))
THREAD = Thread(POSTS)


@pytest.fixture
def folder(install_models):
    return install_models()[1]


def finish(predictor):
    assert not all(predictor.step() for _ in range(80)), "it never runs out of work"


def holds_text(store):
    return "wells" in json.dumps(rows(store, "SELECT * FROM probes"), default=str)


def age(store):
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE probes SET asked_at = '2020-01-01 00:00:00'")


def test_a_study_does_not_wait_for_scoring_lasts_and_goes_stale_with_a_new_reply(store, folder):
    from chtrumor_core.models.threads.model import ThreadModel

    stream = add(store, "tips", POSTS)
    assert ask_for_study(store, THREAD, folder.id) == ask_for_study(store, THREAD, folder.id) == Standing()
    assert (stored_study(store, THREAD, folder.id), holds_text(store)) == (None, False)
    Predictor(store).reader.step()
    study = stored_study(store, THREAD, folder.id)
    assert study == ThreadModel(folder).study(THREAD) == ask_for_study(store, THREAD, folder.id).answer
    assert rows(store, "SELECT (SELECT count(*) FROM scores), count(*) FROM probes") == [(0, 1)]
    assert stored_study(store, THREAD, "another model") is None

    add(store, "tips", [post(9, parent=1)])
    assert stored_study(store, thread_of(store, THREAD.id), folder.id) is None
    streams.delete_stream(store, stream)
    assert rows(store, "SELECT key FROM probes") == []


def test_a_pasted_thread_is_answered_without_being_stored_and_its_text_goes_at_once(store, folder):
    from chtrumor_core.models.threads.model import ThreadModel

    model, left_out = ThreadModel(folder), frozenset({tweet_id(2), tweet_id(5)})
    asked = Probe(ProbeKind.READING, THREAD, folder.id), Probe(ProbeKind.WITHOUT, THREAD, folder.id, left_out)
    assert ([ask(store, probe) for probe in asked], holds_text(store)) == ([Standing()] * 2, True)
    finish(Predictor(store))
    reading, outcome = (ask(store, probe).answer for probe in asked)
    assert reading.veracity == pytest.approx(model.read(THREAD).veracity, abs=1e-4)
    assert outcome.veracity == pytest.approx(model.without(THREAD, left_out).veracity, abs=1e-4)
    assert (outcome.replies, holds_text(store), rows(store, "SELECT id FROM posts")) == (4, False, [])


def test_an_unanswered_text_expires_even_without_a_model_and_goes_when_a_post_is_blanked(store):
    ask_for_study(store, THREAD, "absent")
    finish(Predictor(store))
    assert holds_text(store)
    age(store)
    finish(Predictor(store))
    assert not holds_text(store)

    add(store, "tips", POSTS[:3])
    ask_for_study(store, THREAD, "absent")
    with store.writing() as connection:
        origins.blank(connection, POSTS[:1])
    assert not holds_text(store)


def test_only_the_latest_questions_are_kept(store, monkeypatch):
    monkeypatch.setattr(probes, "MOST_ROWS", 3)
    for number in range(5):
        ask_for_study(store, THREAD, f"model {number}")
    assert sorted(rows(store, "SELECT model_id FROM probes")) == [("model 2",), ("model 3",), ("model 4",)]


@only_sqlite
@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: math.nan])
def test_a_failure_reaches_whoever_asked_and_holds_up_nothing(store, folder, monkeypatch, fault):
    from chtrumor_core.models.threads.model import ThreadModel

    def without(model, thread, ids, real=ThreadModel.without):
        return replace(real(model, thread, ids), veracity={"true": fault()})

    add(store, "tips", POSTS)
    probe, predictor = Probe(ProbeKind.WITHOUT, THREAD, folder.id, frozenset({tweet_id(1)})), Predictor(store)
    ask(store, probe)
    ask_for_study(store, THREAD, "an earlier model")
    with monkeypatch.context() as patch:
        patch.setattr(ThreadModel, "without", without)
        finish(predictor)
    assert "failed unexpectedly" in ask(store, probe).error
    assert "Another thread model" in ask_for_study(store, THREAD, "an earlier model").error
    assert rows(store, "SELECT thread_id FROM readings") == [(THREAD.id,)]
    ask_again(store, probe)
    finish(predictor)
    assert ask(store, probe).answer.replies == 5


@only_sqlite
def test_an_opened_thread_is_read_before_studies_and_an_outdated_question_is_dropped(store, folder):
    add(store, "tips", POSTS)
    ask_for_study(store, THREAD, folder.id)
    add(store, "tips", [post(9, parent=1)])
    read_next(store, THREAD)
    predictor = Predictor(store).reader
    counts = "SELECT (SELECT count(*) FROM readings), count(*) FROM probes"
    predictor.step()
    assert rows(store, counts) == [(1, 1)]
    predictor.step()
    assert rows(store, counts) == [(1, 0)]


def test_the_best_threads_so_far_are_read_while_a_long_import_is_being_scored(store, folder, monkeypatch):
    monkeypatch.setattr(scoring, "_POSTS_PER_BATCH", 10)
    add(store, "tips", [one for n in range(0, 60, 2) for one in (post(n), post(n + 1, parent=n))])
    predictor = Predictor(store)
    assert predictor.scorer.step() and not predictor.reader.step()  # scoring has a head start
    monkeypatch.setattr("chtrumor_core.worker.task.HEAD_START_SECONDS", 0)
    assert Predictor(store).reader.step()
    read = rows(store, "SELECT score FROM readings JOIN scores ON post_id = thread_id")
    assert read == rows(store, "SELECT max(score) FROM scores")  # by score, since posts may tie
