"""The Queue's running figures equal those worked out afresh."""

import random

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.queue import headline
from chtrumor_core.records.posts import Question
from tests.workspaces import RANKER, add, post, score, tweet_id


def test_labels_scores_and_posts_are_taken_in_without_reading_the_rest(store, monkeypatch):
    monkeypatch.setattr(headline, "_SHARE_FOR_REREADING", 1e-9)
    chance, every = random.Random(0), range(20)
    add(store, "other", [post(n, topic="ab"[n % 2]) for n in every])
    stream = add(store, "tips", [post(0, check_worthy=True)])
    running = headline.Headline(store, stream.id, RANKER)
    for _ in range(30):
        add(store, "tips", [post(chance.choice(every), check_worthy=chance.choice([True, False, None]))])
        assert running.now() == headline.Headline(store, stream.id, RANKER).now()
        score(store, {chance.choice(every): chance.choice([0.2, 0.5, 0.8])})
        answer = chance.choice(["yes", "no", None])
        annotate(store, tweet_id(chance.choice(every)), Question.CHECK_WORTHY, answer, chance.choice("xy"))
        assert running.now() == headline.Headline(store, stream.id, RANKER).now()
    assert running.now()[0].labelled > 5

    read, scores_of = [], headline.predictions.scores_of
    monkeypatch.setattr(
        headline.predictions, "scores_of", lambda *asked: read.extend(asked[2]) or scores_of(*asked)
    )
    annotate(store, tweet_id(0), Question.CHECK_WORTHY, "yes", "z")
    running.now()
    assert set(read) == {tweet_id(0)}
