from dataclasses import replace

import pytest

from chtrumor_core.datasets import storage
from chtrumor_core.errors import InputError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.paths import SAMPLE
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes.corpus import gather
from chtrumor_core.recipes.ranker import ranker_recipe
from chtrumor_core.recipes.request import TrainingRequest
from chtrumor_core.recipes.seeds import run_recipe
from chtrumor_core.recipes.thread import thread_recipe
from chtrumor_core.records.posts import Post
from tests.tiny_models import NAME, ranker_posts, thread_posts, tiny_presets, write_posts


@pytest.fixture(autouse=True)
def no_downloads(monkeypatch):
    monkeypatch.setattr("chtrumor_core.datasets.download", lambda *_: pytest.fail("tried to download"))


@pytest.fixture
def asked(encoder_folder, tmp_path):
    def request(kind=ModelKind.RANKER, **more):
        return TrainingRequest(kind=kind, destination=tmp_path / "model", preset=NAME, epochs=1, **more)

    with tiny_presets(encoder_folder):
        yield request


def ids(posts):
    return [post.id for post in posts]


def test_nothing_held_out_by_any_set_is_trained_on():
    p = ranker_posts(12)
    retyped = Post(id="99000000000", text=f"{p[2].text.upper()}! https://example.org", check_worthy=True)
    storage.save("checkthat2020", {"train": [p[0], p[6], p[9]], "dev": [p[1]], "test": [p[2]]})
    later = {
        "train": [p[1], p[2], retyped, p[3]],
        "dev": [p[0], p[2], p[4], p[9]],
        "dev_test": [p[5]],
        "test": [p[6]],
        "claim-train": [p[1], p[3], p[4], p[5], p[6], p[7]],
    }
    storage.save("checkthat2022", later)
    wanted = ("checkthat2020", "checkthat2022", "checkthat2022:claim", "checkthat2022:harm")
    report = ReadReport()
    first, second, claims = gather(wanted, (), report, silent, threads=False)
    assert (ids(first.train), ids(first.dev)) == (ids([p[0], p[9]]), ids([p[1]]))
    assert (ids(second.train), ids(second.dev)) == (ids([p[3]]), ids([p[4]]))
    assert ids(claims.train) == ids([p[3], p[7]])
    assert report.warnings == ["Left out, as missing or unreadable: CheckThat! 2022 (1C, harmful)."]


def test_own_threads_are_split_whole_and_the_same_way_each_time(tmp_path):
    data = [write_posts(tmp_path / "threads.jsonl", thread_posts(20))]
    (corpus,), (again,) = (gather((), data, ReadReport(), silent, threads=True) for _ in range(2))
    train, dev = ({post.id[:-1] for post in part} for part in (corpus.train, corpus.dev))
    assert corpus == again
    assert (len(train), len(dev), train & dev) == (16, 4, set())


def test_a_text_repeated_in_own_data_is_not_on_both_sides(tmp_path):
    posts = ranker_posts(30)
    data = [write_posts(tmp_path / "p.jsonl", [*posts, *(replace(one, id=f"9{one.id}") for one in posts)])]
    (corpus,) = gather((), data, ReadReport(), silent, threads=False)
    assert corpus.train
    assert {post.text for post in corpus.train}.isdisjoint(post.text for post in corpus.dev)


@pytest.mark.parametrize("threads", [False, True])
def test_the_invented_sample_is_never_trained_on(threads, tmp_path):
    with pytest.raises(InputError, match="sample is invented"):
        gather((), [SAMPLE], ReadReport(), silent, threads=threads)
    report = ReadReport()
    (corpus,) = gather(
        (), [SAMPLE, write_posts(tmp_path / "p.jsonl", ranker_posts(10))], report, silent, threads=threads
    )
    assert sorted(ids([*corpus.train, *corpus.dev])) == ids(ranker_posts(10))
    assert "never trained on" in report.warnings[-1]


@pytest.mark.parametrize(
    ("recipe", "posts", "cause"),
    [
        (ranker_recipe, ranker_posts(4), "at least 3 of each"),
        (ranker_recipe, thread_posts(), "at least 3 of each"),
        (thread_recipe, [replace(post, veracity=None) for post in thread_posts()], "veracity label"),
        (thread_recipe, [replace(post, stance=None) for post in thread_posts()], "stance label"),
    ],
)
def test_too_few_labels_are_refused_before_training(asked, tmp_path, recipe, posts, cause):
    with pytest.raises(InputError, match=cause):
        recipe(asked(data=(write_posts(tmp_path / "p.jsonl", posts),)), ReadReport(), silent)


def test_test_labels_decide_nothing(asked, tmp_path):
    test, found = ranker_posts(20, seed=2), []
    for name, labelled in (("a", test), ("b", [replace(p, check_worthy=not p.check_worthy) for p in test])):
        storage.save("checkthat2020", {"train": ranker_posts(), "dev": ranker_posts(20, 1), "test": labelled})
        request = replace(asked(seeds=2), destination=tmp_path / name)
        found.append(run_recipe(ranker_recipe(request, ReadReport(), silent), request, silent))
    assert found[0].id == found[1].id
    assert found[0].training["results"][1]["value"] > found[1].training["results"][1]["value"]
    assert not any(post in found[0].seen_posts() for post in test)


def test_an_interrupted_run_resumes_and_keeps_the_seed_that_is_best_on_dev(asked, tmp_path, home):
    request = asked(data=(write_posts(tmp_path / "p.jsonl", ranker_posts()),), seeds=3)
    recipe = ranker_recipe(request, ReadReport(), silent)
    started = []

    def train(schedule, path, progress):
        started.append(schedule.seed)
        model = recipe.train(schedule, path, progress)
        if started == [0, 1]:
            raise KeyboardInterrupt
        return model

    with pytest.raises(KeyboardInterrupt):
        run_recipe(replace(recipe, train=train), request, silent)
    assert not request.destination.exists()
    model = run_recipe(replace(recipe, train=train), request, silent)

    assert started == [0, 1, 1, 2]
    (dev,) = model.training["results"]
    assert dev["value"] == dev["seeds"][model.training["schedule"]["seed"]] == max(dev["seeds"])
    assert min(dev["seeds"]) < max(dev["seeds"])
    card = (model.path / "README.md").read_text(encoding="utf-8")
    assert "`chtrumor train ranker --preset tiny --data p.jsonl --epochs 1 --seeds 3`" in card
    assert f"| {dev['value']:.3f} (" in card
    assert list((home / "training").iterdir()) == []


def test_a_model_that_took_the_name_meanwhile_is_not_overwritten(asked, tmp_path):
    request = asked(data=(write_posts(tmp_path / "p.jsonl", ranker_posts()),))
    recipe = ranker_recipe(request, ReadReport(), silent)
    theirs = recipe.train(replace(recipe.schedule, seed=5), request.destination, silent)
    with pytest.raises(InputError, match="Another model was saved"):
        run_recipe(recipe, request, silent)
    assert theirs.weights()

    trained = replace(recipe, train=lambda *_: pytest.fail("trained again"))
    assert run_recipe(trained, replace(request, destination=tmp_path / "other"), silent).id != theirs.id
