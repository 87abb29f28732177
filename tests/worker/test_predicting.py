import json
import math
import shutil
from dataclasses import replace

import pytest

from chtrumor_core import rank
from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.background import Duty, retry
from chtrumor_core.desk.claims.claims import claim_of
from chtrumor_core.desk.posts.conversation import read_next
from chtrumor_core.desk.queue.headline import Headline
from chtrumor_core.desk.queue.queue import listing, provisional_count, queue_page
from chtrumor_core.models.catalog.folder import MANIFEST
from chtrumor_core.records.posts import Question
from chtrumor_core.records.predictions import ScoredPost, Sentence
from chtrumor_core.store import work
from chtrumor_core.store.predictions import predictions
from chtrumor_core.store.queue.query import QueueQuery
from chtrumor_core.worker.tasks import scoring
from tests.embedders import group_all
from tests.tiny_models import ranker_posts
from tests.workspaces import (
    Predictor,
    add,
    assert_sources_are_true,
    only_sqlite,
    post,
    rows,
    stored_posts,
    thread_of,
    tweet_id,
)

THREADS = [one for n in (10, 20, 30) for one in (post(n), post(n + 1, parent=n))]


def finish(predictor):
    assert not all(predictor.step() for _ in range(50)), "it never runs out of work"


def error(store, duty):
    with store.reading() as connection:
        return work.activity_of(connection, duty).error


def done(store):
    return rows(store, "SELECT (SELECT count(*) FROM scores), (SELECT count(*) FROM readings)")[0]


def test_a_failure_is_shown_and_tried_again_on_request_or_after_a_rest(store, install_models, home):
    add(store, "tips", THREADS)
    predictor = Predictor(store)
    finish(predictor)
    assert "no ranker model called 'absent'" in error(store, Duty.SCORING)
    install_models()
    for kind in ("ranker", "thread"):  # choosing other models would end the rest at once
        (home / "models" / kind / "tiny").rename(home / "models" / kind / "absent")
        (home / "models" / f"{kind}-in-use.txt").write_text("absent")
    finish(predictor)
    assert done(store) == (0, 0)

    retry(store, Duty.READING)
    finish(predictor)
    assert done(store) == (0, 3)
    with store.writing() as connection:
        connection.exec_driver_sql("UPDATE activities SET updated_at = '2020-01-01 00:00:00'")
    finish(predictor)
    assert (done(store), error(store, Duty.SCORING), error(store, Duty.READING)) == ((3, 3), None, None)


@pytest.mark.parametrize("fault", [lambda: 1 / 0, lambda: math.nan])
def test_a_failing_post_or_thread_holds_up_no_other(store, install_models, monkeypatch, fault):
    from chtrumor_core.models.ranker.model import Ranker
    from chtrumor_core.models.threads.model import ThreadModel

    def score(ranker, posts, real=Ranker.score):
        return [
            replace(one, score=fault()) if one.post.id == tweet_id(30) else one for one in real(ranker, posts)
        ]

    def read(model, thread, real=ThreadModel.read):
        reading = real(model, thread)
        return replace(reading, veracity={"true": fault()}) if thread.id == tweet_id(20) else reading

    install_models()
    add(store, "tips", THREADS)
    read_next(store, thread_of(store, tweet_id(20)))
    predictor = Predictor(store)
    with monkeypatch.context() as patch:
        patch.setattr(Ranker, "score", score)
        patch.setattr(ThreadModel, "read", read)
        finish(predictor)
    assert done(store) == (2, 2)
    assert f"Skipped the post {tweet_id(30)}" in error(store, Duty.SCORING)
    assert f"Skipped the thread {tweet_id(20)}" in error(store, Duty.READING)

    for duty in (Duty.SCORING, Duty.READING):
        retry(store, duty)
    finish(predictor)
    assert (done(store), error(store, Duty.SCORING), error(store, Duty.READING)) == ((3, 3), None, None)


def test_an_opened_thread_does_not_wait_for_scoring(store, install_models):
    install_models()
    add(store, "tips", THREADS)
    read_next(store, thread_of(store, tweet_id(21)))
    Predictor(store).reader.step()
    assert (done(store), rows(store, "SELECT thread_id FROM readings")) == ((0, 1), [(tweet_id(20),)])


def test_a_large_stream_is_ordered_by_the_fast_ranker_and_then_rescored_from_the_top(
    store, install_models, home, monkeypatch
):
    ranker, _ = install_models()
    fast = (
        shutil.copytree(home / "models" / "ranker" / "tiny", home / "models" / "ranker" / "fast") / MANIFEST
    )
    manifest = json.loads(fast.read_text())
    manifest["settings"]["max_tokens"] = 4
    fast.write_text(json.dumps(manifest | {"id": "fast"}))
    monkeypatch.setattr(scoring, "LARGE_BACKLOG", 10)
    monkeypatch.setattr(scoring, "_POSTS_PER_BATCH", 4)
    posts = ranker_posts(20)
    stream, scorer = add(store, "tips", posts), Predictor(store).scorer

    assert scorer.step()
    first = dict(rows(store, "SELECT post_id, score FROM scores WHERE provisional ORDER BY score DESC"))
    assert (len(first), provisional_count(store, stream.id, ranker.id)) == (20, 20)
    assert Headline(store, stream.id, ranker.id).now()[1].pending == 20
    held = listing(store, QueueQuery(stream_id=stream.id, model_id=ranker.id, scored_up_to=20))

    assert scorer.step()
    rescored = [first[one] for (one,) in rows(store, "SELECT post_id FROM scores WHERE NOT provisional")]
    assert sorted(rescored, reverse=True) == [*first.values()][:4]  # by score, since posts may tie
    assert [one.scored.provisional for one in queue_page(store, held, 1).entries] == [False] * 4 + [True] * 16

    finish(scorer)
    final = {one.post.id: one.score for one in rank(posts)}
    assert dict(rows(store, "SELECT post_id, score FROM scores")) == pytest.approx(final) != first
    assert provisional_count(store, stream.id, ranker.id) == 0
    assert_sources_are_true(store)


def test_new_labels_replies_and_models_bring_new_work(store, install_models, home):
    install_models()
    add(store, "tips", THREADS)
    predictor = Predictor(store)
    finish(predictor)
    for number in (10, 11):
        annotate(store, tweet_id(number), Question.CHECK_WORTHY, "no", "ann")
    add(store, "tips", [post(12, parent=11), post(21, parent=20, likes=1)])
    finish(predictor)
    assert done(store) == (4, 3)
    assert rows(store, "SELECT count(*) FROM readings JOIN threads USING (fingerprint)") == [(3,)]

    for manifest in home.glob(f"models/*/*/{MANIFEST}"):
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"id": "another"}))
    finish(predictor)
    assert done(store) == (8, 6)
    assert rows(store, "SELECT id FROM posts WHERE unscored UNION SELECT id FROM threads WHERE unread") == []


@only_sqlite
def test_a_long_post_is_regrouped_when_its_final_score_names_another_sentence(
    store, install_models, monkeypatch
):
    ranker, _ = install_models()
    chat, claim = (
        "What a lovely morning it is in the garden. " * 15,
        "Every village well was poisoned overnight.",
    )
    long = post(1, text=chat + claim)
    add(store, "tips", [post(0, text=claim), long])

    def scored(one, start, **more):
        return ScoredPost(
            one, 0.9, False, sentence=Sentence(one.text[start:][:42], start, start + 42), **more
        )

    with store.writing() as connection:
        provisional = [scored(one, 0, provisional=True) for one in stored_posts(store)]
        predictions.save_scores(connection, ranker.id, provisional)
    group_all(store)
    assert claim_of(store, long.id) != claim_of(store, tweet_id(0))
    monkeypatch.setattr(
        "chtrumor_core.models.ranker.model.Ranker.score",
        lambda _, posts: [scored(one, one.text.index(claim)) for one in posts],
    )
    finish(Predictor(store).scorer)
    group_all(store)
    assert claim_of(store, long.id) == claim_of(store, tweet_id(0))
