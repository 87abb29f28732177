"""Leaving events out, the track record that comes of it, and the baselines."""

from dataclasses import asdict, fields, replace

import numpy as np
import pytest

from benchmarks import thread_baselines as baselines
from chtrumor_core.datasets import storage
from chtrumor_core.models.catalog.card import describe_network
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.track_record import Tally, inherited, tallies, track_record
from chtrumor_core.models.threads import events
from chtrumor_core.models.threads.departures import WORDING, departures
from chtrumor_core.models.threads.presets import PRESETS
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import run_recipe
from chtrumor_core.recipes.thread import thread_recipe
from chtrumor_core.recipes.thread_data import pooled, thread_corpora, with_source_stance
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import ThreadReading
from tests.tiny_models import NAME, thread_posts, tiny_presets


def on_events(names, count, seed=0):
    posts = thread_posts(count, seed)
    return [replace(post, topic=names[place // 15 % len(names)]) for place, post in enumerate(posts)]


def test_events_are_dealt_whole_into_even_folds():
    threads = find_threads(on_events("aaabbcd", 21))
    assert events.event_folds(threads, 2) == [{"a", "d"}, {"b", "c"}]
    assert events.event_folds(threads, 9) == [{"a"}, {"b"}, {"c"}, {"d"}]
    assert events.event_folds(find_threads(on_events("ab", 12)), 5) == []


@pytest.mark.slow
def test_a_model_is_calibrated_and_reported_on_what_it_never_met(encoder_folder, tmp_path, monkeypatch):
    test, covid = on_events("a", 3, seed=1), on_events(["covid"], 15, seed=4)
    semeval = {"train": on_events("abc", 9), "dev": on_events("a", 3, seed=2), "test": test}
    storage.save("semeval2017", semeval)
    storage.save("pheme", {"all": [replace(post, stance=None) for post in (*on_events("abc", 9, 3), *test)]})
    storage.save("covid-rumor", {"all": covid})
    taught, train = [], events.train_global_layers

    def watched(settings, schedule, threads, *more):
        taught.append({thread.source.topic for thread in threads})
        return train(settings, schedule, threads, *more)

    monkeypatch.setattr(events, "train_global_layers", watched)
    request = TrainingRequest(kind=ModelKind.THREAD, destination=tmp_path / "model", preset=NAME, seeds=2)
    with tiny_presets(encoder_folder):
        PRESETS[NAME] = replace(PRESETS[NAME], datasets=("semeval2017", "pheme", "covid-rumor"))
        model = run_recipe(thread_recipe(request, ReadReport(), silent), request, silent)

    every = {"a", "b", "c", "covid"}
    assert sorted((every - topics).pop() for topics in taught) == sorted(
        [*every] * 2
    )  # with replies, and without
    assert not any(post in model.seen_posts() for post in test)
    verdicts = {(r["data"], r["count"]) for r in model.training["results"] if "Verdict" in r["metric"]}
    assert verdicts == {("New events", 9 + 9 + 12), ("COVID-19 rumours", 3)}
    assert sum(tally["given"] for tally in model.training["track_record"]) == 30 + 3
    card = (model.path / "README.md").read_text(encoding="utf-8")
    assert track_record(model.training, Veracity.FALSE).partition(". On")[0] in card
    assert "- A post's [CLS] slot also holds the mean" in card
    assert len({line.count("|") for line in card.partition("## How")[0].splitlines() if "|" in line}) == 1


def test_pheme_alone_holds_out_a_whole_event_and_hides_what_its_copies_lack():
    posts = [replace(post, author="ann") for post in on_events(["a", "b", "germanwings-crash"], 18)]
    storage.save("pheme", {"all": posts})
    (corpus,) = thread_corpora(["pheme"], (), ReadReport(), silent)
    assert {post.topic for post in corpus.train} == {"a", "b"}
    assert {post.topic for post in corpus.dev} == {"germanwings-crash"}
    threads = [*pooled([corpus], "train"), *pooled([corpus], "dev")]
    assert len(threads) == 18
    assert all((reply.author, reply.parent_id) == (None, one.id) for one in threads for reply in one.replies)


@pytest.mark.parametrize(
    ("text", "label", "reply", "taught"),
    [
        ("Garlic cures it", None, Stance.DENY, Stance.SUPPORT),
        ("Garlic cures it?", Stance.QUERY, Stance.DENY, Stance.QUERY),
        ("Garlic cures it", None, None, None),
    ],
)
def test_a_source_is_taken_to_support_only_where_its_replies_alone_are_labelled(text, label, reply, taught):
    thread = Thread((Post(id="s", text=text, stance=label), Post(id="r", text="", stance=reply)))
    assert with_source_stance(thread).source.stance is taught


def test_a_model_that_learns_from_a_desk_keeps_its_parents_record_under_that_name():
    parent = {"track_record": [asdict(Tally("new events", "true", 4, 1))]}
    for training in (child := inherited(parent), inherited(child)):
        said = track_record(training, Veracity.TRUE)
        assert said == "On new events, before it learned from this desk, “leans true” was right 1 of 4 times."


def test_a_track_record_counts_only_verdicts_that_were_given():
    threads = find_threads(thread_posts(4))  # true, false, unverified, true
    said = [Veracity.TRUE, Veracity.TRUE, Veracity.FALSE, None]
    readings = [ThreadReading(one.id, {}, verdict, ()) for one, verdict in zip(threads, said, strict=True)]
    assert [(one.given, one.right) for one in tallies("these", threads, readings)] == [(2, 1), (1, 0), (0, 0)]


def test_every_setting_that_departs_from_the_paper_is_named():
    assert set(WORDING) == {field.name for field in fields(ThreadSettings)}
    paper, ablation = PRESETS["paper"], PRESETS["no-post-attention"]
    ours, theirs = (set(departures(one.settings, one.schedule)) for one in (ablation, paper))
    assert ours - theirs == {"There is no post-level attention."}
    assert describe_network(asdict(ablation.settings)).endswith("without post-level attention")
    assert len({describe_network(asdict(preset.settings)) for preset in PRESETS.values()}) == 7
    default = PRESETS["default"].settings
    assert default.tasks == "both" and default.global_layers and default.cross_task and default.post_attention


@pytest.mark.parametrize(
    ("replies", "stances", "verdict"),
    [
        (["Not so?", "FAKE", "why?"], "deny deny query", "false"),
        (["why?", "nothing notable"], "query comment", "unverified"),
        (["why?", *["sad"] * 4], "query comment comment comment comment", "true"),
    ],
)
def test_the_keyword_baseline(replies, stances, verdict):
    source = Post(id="s", text="no?", stance=Stance.DENY, veracity=Veracity.TRUE)
    test = [Thread((source, *(Post(id=str(n), text=t, stance=Stance.DENY) for n, t in enumerate(replies))))]
    assert [one.predicted for one in baselines.keyword_stance(test)] == ["support", *stances.split()]
    assert [one.predicted for one in baselines.keyword_veracity(test)] == [verdict]


def test_the_other_baselines_learn_from_training_alone():
    train, test = find_threads(thread_posts(4)), find_threads(thread_posts(3, seed=1))[1:]
    assert {one.predicted for one in baselines.majority_veracity(train, test)} == {"true"}
    assert {one.predicted for one in baselines.majority_stance(train[1:3], test)} == {"comment"}

    def telling(post):
        assert post.parent_id is None
        return np.array([post.veracity == one for one in Veracity], float)

    assert all(one.is_right for one in baselines.source_only_veracity(train, test, telling))
