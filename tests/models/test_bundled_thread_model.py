"""What the bundled thread model must do. None of these threads was in its training data."""

import json

import pytest

from chtrumor_core.datasets.example_cases import READINGS, example_threads
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, id_in_use
from chtrumor_core.models.threads.local_encoder import LocalEncoder
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import CantJudge, ThreadReading
from chtrumor_core.store.predictions.predictions import readings_of
from chtrumor_core.worker.tasks.reading import Reader
from tests.workspaces import add, post, score, tweet_id

pytestmark = pytest.mark.real_encoder

FERRY = "The morning ferry to Skellow has been cancelled until further notice"


@pytest.fixture(scope="module")
def model():
    return ThreadModel(find_model(ModelKind.THREAD, "default"))


def thread(*texts):
    return Thread(tuple(Post(id=str(n), text=t, parent_id="0" if n else None) for n, t in enumerate(texts)))


def test_the_same_reply_gets_opposite_stances_under_opposite_sources(model):
    reply = "I was there ten minutes ago and the library was open."
    closed, reopened = (
        model.read(thread(f"The town library is {state} today", reply)).posts[1].likeliest_stance
        for state in ("closed", "open")
    )
    assert (closed, reopened) == (Stance.DENY, Stance.SUPPORT)


def test_denials_move_the_verdict_to_false_and_confirmations_to_true(model):
    denials = ("Not true, I am on it right now", "This is made up", "The timetable shows it running as usual")
    confirmations = (
        "Yes, I was turned away at the pier",
        "The operator confirmed it",
        "Got the text too",
    )
    denied, confirmed = (model.read(thread(FERRY, *replies)).veracity for replies in (denials, confirmations))
    assert denied[Veracity.FALSE] - confirmed[Veracity.FALSE] >= 0.1
    assert confirmed[Veracity.TRUE] - denied[Veracity.TRUE] >= 0.1
    assert model.layers.reply_vote is None


def test_a_debunk_is_told_from_the_rumour(model):
    debunk = "Whatever you have been forwarded, the Skellow ferry has not been cancelled. That is a hoax."
    assert [model.read(thread(text, "Thanks")).source_denies for text in (debunk, FERRY)] == [True, False]


@pytest.mark.parametrize("rumour", ["The ferry is cancelled", "Masks don't work", "There are no buses today"])
def test_a_rumour_in_negative_words_turns_no_plain_reply_round(model, rumour):
    replies = model.read(thread(rumour, "Not true", "That's a lie", "Yes, confirmed")).posts[1:]
    assert [one.likeliest_stance for one in replies] == [Stance.DENY, Stance.DENY, Stance.SUPPORT]


def test_the_close_of_a_long_source_is_read(model):
    opening = "We had a lovely weekend at the coast with the children and both of their grandparents. " * 8
    first, second = (
        model.read(thread(opening + close, "The library was open when I went.")).posts[1].stance[Stance.DENY]
        for close in ("The library is closed today.", "The library is open today.")
    )
    assert first - second > 0.1


def test_a_thread_read_without_the_second_encoder_is_read_again_once_it_is_there(store, model, monkeypatch):
    denial = post(1, 0, text="Eso es mentira, yo estuve allí esta mañana y funcionaba", language="es")
    add(store, "tips", [post(0, text=FERRY), denial])

    def reply_after_a_start():
        score(store, {0: 0.9, 1: 0.1})  # or the reader would give way to scoring
        reader = Reader(store)
        while reader.step():
            pass
        with store.reading() as connection:
            (reading,) = readings_of(connection, id_in_use(ModelKind.THREAD), [tweet_id(0)]).values()
        return reading.posts[1]

    with monkeypatch.context() as offline:
        offline.setattr(LocalEncoder, "other_memory", None)
        assert reply_after_a_start().cant_judge is CantJudge.NOT_ENGLISH
    assert model.encoder.other_memory  # this downloads the encoder on a machine that lacks it
    reply = reply_after_a_start()
    assert (reply.cant_judge, reply.likeliest_stance) == (None, Stance.DENY)


def test_the_example_cases_hold_this_models_own_readings(model):
    saved = json.loads(READINGS.read_text(encoding="utf-8"))
    for example in example_threads():
        then, now = ThreadReading.from_record(saved[example.id]["reading"]), model.read(example)
        assert saved[example.id]["reader"]["id"] == model.folder.id
        assert now.verdict == then.verdict
        assert now.veracity == pytest.approx(then.veracity, abs=0.05)  # int8 differs between processors
