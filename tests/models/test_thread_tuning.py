"""The default recipe's shape, on a tiny encoder: tuned on stances first, and then the global layers."""

import random
from dataclasses import replace

import pytest
import torch

from chtrumor_core.metrics.threads import thread_report
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.threads.layers import StandardScores
from chtrumor_core.models.threads.local import LocalStates
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.models.threads.presets import PRESETS, LocalTuning, Round
from chtrumor_core.models.threads.resampling import Resampler, event_weights, varied
from chtrumor_core.models.threads.saving import save_thread_model
from chtrumor_core.models.threads.training import train_global_layers
from chtrumor_core.progress import silent
from chtrumor_core.recipes.corpus import OWN, Corpus
from chtrumor_core.recipes.thread_encoders import finished_encoders
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import CantJudge
from tests.tiny_models import thread_posts

UNSEEN = find_threads(thread_posts(12, seed=1))


@pytest.mark.slow
def test_the_default_recipe_learns_both_tasks_and_judges_only_its_encoders_language(encoder_folder, tmp_path):
    encoder = EncoderSettings(str(encoder_folder), tuning="layers", saved_bits=4)
    settings = replace(PRESETS["default"].settings, encoder=encoder, width=16, least_confidence=0)
    posts = thread_posts(36)
    tuning, corpus = LocalTuning((Round(1e-2, {OWN: 40}),)), Corpus(OWN, "", "", posts, [], [])
    finished, without_events = finished_encoders(settings, tuning, [corpus], silent)
    local = finished.encoder
    assert (without_events, local.other_languages) == (None, None)
    schedule = Schedule(6, 6, 1e-2, 0)
    layers = train_global_layers(
        local.settings, schedule, find_threads(posts), local, silent, finished.stance_output
    )
    model = ThreadModel(save_thread_model(tmp_path / "model", layers, local, SeenPosts.of(())))
    report = thread_report(UNSEEN, model.read_all(UNSEEN))
    assert report.reply_stance.macro_f1.value > 0.8  # chance is 0.25
    assert report.veracity.accuracy.value > 0.8  # chance is 0.33

    foreign = Post(id="es", text="Eso es mentira, yo estuve allí esta mañana", language="es")
    source, *replies = UNSEEN[0].posts
    before, after = model.read(UNSEEN[0]), model.read(Thread((source, foreign, *replies)))
    assert (after.posts[1].cant_judge, after.posts[1].attention) == (CantJudge.NOT_ENGLISH, 0)
    assert (after.judged_replies, after.veracity) == (before.judged_replies, before.veracity)


def test_within_an_event_each_verdict_weighs_the_same():
    kinds = [("flood", Veracity.TRUE)] * 8 + [("flood", Veracity.FALSE)] * 2
    kinds += [("fire", Veracity.TRUE)] * 3 + [("fire", Veracity.FALSE)] * 7
    threads = [Thread((Post(id=str(n), text="", topic=e, veracity=v),)) for n, (e, v) in enumerate(kinds)]
    totals = dict.fromkeys(kinds, 0.0)
    for kind, weight in zip(kinds, event_weights(threads).values(), strict=True):
        totals[kind] += weight
    assert list(totals.values()) == pytest.approx([5] * 4)


def test_a_made_thread_keeps_only_comments_and_the_replies_that_tell_its_verdict():
    stances = [*Stance] * 2
    replies = (Post(id=str(n), text="", stance=stance) for n, stance in enumerate(stances))
    resampler = Resampler([Thread((Post(id="s", text=""), *replies))], random.Random(0))
    found = set()
    for thread, places in (resampler.draw() for _ in range(30)):
        (telling,) = {thread.posts[place].stance for place in places[1:]} - {Stance.COMMENT}
        found.add((thread.source.veracity, telling))
    assert found == {("true", "support"), ("false", "deny"), ("unverified", "query")}


def test_standard_scores_ignore_blanked_sources_and_the_dimensions_of_an_unused_encoder():
    scores = StandardScores(3)
    scores.fit([torch.tensor([value, 5.0]) for value in (1.0, 3.0) * 500] + [torch.zeros(2)] * 500)
    found = scores([torch.tensor([3.0, 5.0]), torch.zeros(3)]).flatten().tolist()
    assert found == pytest.approx([1, 0, 0, 0, 0, 0], abs=0.001)


def test_hiding_the_source_leaves_the_cached_states_alone():
    local = LocalStates(torch.ones(6, 2), torch.tensor([2, 2, 2]), torch.zeros(3, 0))
    hidden = varied(local, 1.0, random.Random(0))
    assert not hidden.tokens[:2].any() and hidden.tokens[2:].all() and local.tokens.all()
