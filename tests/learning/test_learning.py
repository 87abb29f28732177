import random
import shutil
from dataclasses import replace

import numpy as np
import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.predictions import models
from chtrumor_core.desk.predictions.lessons import gather_lessons
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.metrics.ranking import scored_report
from chtrumor_core.metrics.threads import thread_report
from chtrumor_core.models.catalog.comparison import Comparison
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import find_model, model_names, name_in_use, place_for
from chtrumor_core.models.ranker.correcting import Corrector, Features
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.threads.model import ThreadModel
from chtrumor_core.progress import silent
from chtrumor_core.recipes.corrections import learn
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Question, Veracity
from tests.learning.desks import drifted_posts, drifted_threads
from tests.tiny_models import ranker_posts, thread_posts
from tests.workspaces import add

RANKER, THREAD = ModelKind


def learned(store, name, start="tiny", kind=RANKER):
    return learn(find_model(kind, start), gather_lessons(store, kind), place_for(kind, name), silent)


def scores(model, posts):
    return [one.score for one in Ranker(model).score(posts)]


def test_the_command_makes_a_better_ranker_that_stands_alone(store, chtrumor, tmp_path, monkeypatch):
    add(store, "later", [*drifted_posts(), *ranker_posts(6)])
    old = find_model(RANKER)

    run = chtrumor("learn", "ranker", "--name", "new")

    assert not run.failed and "Better than “tiny”: MAP +" in run.out
    assert "warning: The comparison leaves out 6 of the 66 posts" in run.err
    assert name_in_use(RANKER) == "tiny"
    new, fresh = find_model(RANKER, "new"), drifted_posts(40, seed=2)
    assert new.training["results"][0]["count"] == 60
    assert new.seen_posts().hashes > old.seen_posts().hashes
    assert "Better than" in (new.path / "README.md").read_text(encoding="utf-8")
    assert scored_report(Ranker(old).score(fresh)).map.value < 0.7
    shutil.rmtree(old.path)
    scored = Ranker(new).score(fresh)
    assert scored_report(scored).map.value > 0.9
    strongest = max(scored[0].phrases, key=lambda phrase: phrase.contribution)
    assert "booster" in fresh[0].text[strongest.start : strongest.end]
    assert [one.trained_on for one in Ranker(new).score([drifted_posts()[0], fresh[0]])] == [True, False]
    monkeypatch.setenv("CHTRUMOR_RUNTIME", "torch")
    assert scores(new, fresh) == pytest.approx([one.score for one in scored], abs=0.05)


def test_repeats_of_labels_that_follow_no_rule_show_no_gain(store):
    chance = random.Random(0)
    noise = [replace(post, check_worthy=chance.random() < 0.5) for post in drifted_posts(80)]
    add(store, "noise", [replace(post, id=f"{post.id}{copy}") for post in noise for copy in range(3)])
    model = learned(store, "new")
    assert Comparison.of(model.training).outcome == "unclear"
    assert model.training["results"][0]["value"] < 0.7


def test_held_out_scores_owe_nothing_to_their_own_labels():
    posts, ranker = drifted_posts(), Ranker(find_model(RANKER))
    features = Features.of(ranker.in_steps(posts, silent, ""))

    def corrector(labels):
        return Corrector(features, labels, [post.id for post in posts], [False] * len(posts))

    labels = np.array([post.check_worthy for post in posts])
    honest = corrector(labels)
    flipped = corrector(labels ^ (honest.folds == 0))
    flipped.folds = honest.folds
    assert flipped.held_out(0) == pytest.approx(honest.held_out(0))
    assert flipped.held_out(1) != pytest.approx(honest.held_out(1), abs=0.01)


@pytest.mark.slow
def test_learning_again_compares_on_new_claims_only_and_forgets_changed_labels(store):
    posts = drifted_posts()
    add(store, "later", posts)
    learned(store, "first")
    again = learned(store, "again", "first")
    assert again.training["results"] == []
    assert "could not be compared" in Comparison.of(again.training).findings()[0]

    for post in posts[:10]:
        annotate(store, post.id, Question.CHECK_WORTHY, "no" if post.check_worthy else "yes", "ana")
    add(store, "still later", drifted_posts(12, seed=3))
    second = learned(store, "second", "again")
    assert second.training["results"][0]["count"] == 12
    assert "too few labels" in Comparison.of(second.training).findings()[0]
    assert scores(second, posts) == pytest.approx(scores(learned(store, "direct"), posts), abs=1e-4)


def test_a_thread_model_learns_a_desks_stances(store, chtrumor):
    add(store, "later", [*drifted_threads(), *thread_posts(2)])
    run = chtrumor("learn", "thread", "--name", "new")
    assert "Better than “tiny”: Stance macro-F1" in run.out
    assert "leaves out 2 of the 50 threads" in run.err
    fresh = find_threads(drifted_threads(12, seed=4))
    right = [
        thread_report(fresh, ThreadModel(find_model(THREAD, name)).read_all(fresh)).stance.accuracy.value
        for name in ("tiny", "new")
    ]
    assert right[0] < right[1]


@pytest.mark.parametrize("blanked", [{"stance": None}, {"veracity": None}])
def test_a_thread_model_learns_from_one_kind_of_label_alone(store, blanked):
    posts = [replace(post, **blanked) for post in thread_posts(6, seed=1)]
    add(store, "later", posts)
    model = learned(store, "new", kind=THREAD)
    assert len(model.training["results"]) == 1
    assert sum(
        ThreadModel(model).read(find_threads(posts)[0]).veracity[v] for v in Veracity
    ) == pytest.approx(1)


@pytest.mark.parametrize("kind", ModelKind)
def test_too_few_labels_are_refused_with_the_next_step(store, chtrumor, kind):
    add(store, "few", [*drifted_posts(8), *drifted_threads(4)])
    run = chtrumor("learn", kind)
    assert run.failed and "there are 4" in run.err and "Annotate" in run.err


def test_models_are_switched_and_deleted_by_name_only(store):
    add(store, "later", drifted_posts(20))
    name = models.free_name(RANKER, "learned")
    model = learned(store, name)
    assert models.free_name(RANKER, "learned") == f"{name}-2"
    models.switch_model(RANKER, name, "ana")
    assert (models.last_switch(RANKER).before, models.last_switch(RANKER).by) == ("tiny", "ana")
    for action, target in [
        (models.switch_model, str(model.path)),
        (models.delete_model, str(model.path)),
        (models.delete_model, "../thread/tiny"),
        (models.delete_model, "default"),
        (models.delete_model, name),
    ]:
        with pytest.raises(ChtrumorError):
            action(RANKER, target, "ana")
    models.delete_model(RANKER, "tiny", "ana")
    assert {"tiny", "default", name} & set(model_names(RANKER)) == {"default", name}
