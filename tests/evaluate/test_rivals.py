"""Two real rankers, in the worker and on the command line."""

import json

import pytest

from chtrumor_core.desk.background import find_job, recent_jobs
from chtrumor_core.desk.predictions.comparing import compare_rankers
from chtrumor_core.desk.predictions.models import model_named
from chtrumor_core.desk.predictions.rivals import (
    request_scores,
    scored_and_labelled,
    stop_scoring,
)
from chtrumor_core.errors import ModelError
from chtrumor_core.models.catalog.folder import WEIGHTS, ModelKind
from chtrumor_core.worker.tasks import comparing
from chtrumor_core.worker.tasks.comparing import Comparer
from tests.evaluate.rivals import CONTRARY, CONTRARY_SEED
from tests.tiny_models import ranker_posts, write_posts
from tests.workspaces import Predictor, add, post, python, rows


@pytest.mark.slow
def test_a_rival_scores_only_the_labelled_and_the_ranker_in_use_still_scores_all(store, rivals):
    tiny, contrary = rivals
    stream = add(store, "a", [*ranker_posts(30, seed=7), post(1)])
    add(store, "b", ranker_posts(4, seed=8))
    predictor, comparer = Predictor(store), Comparer(store)
    predictor.step()
    add(store, "a", ranker_posts(10, seed=9))

    assert (
        request_scores(store, stream, contrary, "Ana").id == request_scores(store, stream, contrary, "Bo").id
    )
    assert (comparer.step(), comparer.step()) == (True, False)
    while predictor.step():
        pass
    counts = dict(rows(store, "select model_id, count(*) from scores group by model_id"))
    assert counts == {tiny.id: 45, contrary.id: 40}
    assert compare_rankers(store, stream, [tiny.id, contrary.id]).results[1].difference.is_worse
    assert recent_jobs(store) == []  # it is no import


def test_stopping_keeps_the_scores_so_far_and_another_try_goes_on(store, rivals, monkeypatch):
    stream, contrary = add(store, "a", ranker_posts(12, seed=7)), rivals[1]
    job = request_scores(store, stream, contrary, "Ana")

    def stop_after_a_step(store, job_id):
        if scored_and_labelled(store, stream.id, contrary.id)[0]:
            stop_scoring(store, job.id, "Bo")
        return find_job(store, job_id)

    monkeypatch.setattr(comparing, "_POSTS_PER_STEP", 5)
    monkeypatch.setattr("chtrumor_core.worker.task.find_job", stop_after_a_step)
    Comparer(store).step()
    assert scored_and_labelled(store, stream.id, contrary.id) == (5, 12)
    assert request_scores(store, stream, contrary, "Ana").error == "Stopped by Bo."
    request_scores(store, stream, contrary, "Ana", again=True)
    Comparer(store).step()
    assert scored_and_labelled(store, stream.id, contrary.id) == (12, 12)


def test_a_damaged_ranker_fails_once_with_its_cause(store, rivals):
    stream, contrary = add(store, "a", ranker_posts(2)), rivals[1]
    (contrary.path / WEIGHTS).write_bytes(b"cut short")
    request_scores(store, stream, contrary, "Ana")
    Comparer(store).step()
    assert "missing or damaged" in request_scores(store, stream, contrary, "Ana").error
    assert not Comparer(store).step()


@pytest.mark.slow
def test_the_worker_survives_loading_the_fast_runtime():
    assert python("-c", "import chtrumor_core.worker.runner, chtrumor_core.models.encoders.fast").wait() == 0


def test_a_page_can_name_a_ranker_but_not_a_folder(rivals):
    with pytest.raises(ModelError, match="no ranker model called"):
        model_named(ModelKind.RANKER, str(rivals[1].path))


def test_the_command_tests_one_ranker_against_another(chtrumor, rivals, tmp_path):
    seen = ranker_posts(6, seed=CONTRARY_SEED)
    path = write_posts(tmp_path / "posts.jsonl", [*ranker_posts(30, seed=7), *seen])
    result = chtrumor("evaluate", "ranker", path, "--against", CONTRARY, "--include-seen")
    assert "contrary: 36 labelled posts" in result.out and "Worse than tiny: MAP -0." in result.out
    assert "warning: contrary: The model was trained or tuned on 6 of these 36" in result.err

    result = chtrumor("evaluate", "ranker", path, "--against", CONTRARY, "--json")
    record = json.loads(result.out)
    (other,) = record["against"]
    assert (record["labelled"], other["labelled"], record["left_out"]) == (30, 30, 6)
    assert other["difference"]["gain"]["value"] == pytest.approx(
        other["map"]["value"] - record["map"]["value"]
    )
    assert "warning" not in result.err

    for arguments, cause in [
        (["ranker", path, "--against", "tiny"], "named twice"),
        (["thread", path, "--against", "tiny"], "named twice"),
        (["ranker", write_posts(tmp_path / "seen.jsonl", seen), "--model", CONTRARY, "--unseen"], "All 6"),
        (["ranker", write_posts(tmp_path / "bare.jsonl", [post(1)]), "--unseen"], "No post has"),
    ]:
        result = chtrumor("evaluate", *arguments)
        assert result.failed and cause in result.err
