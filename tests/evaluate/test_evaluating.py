from dataclasses import replace

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.predictions.evaluating import (
    Basis,
    evaluate_threads,
    stances_by_verdict,
    threads_read,
)
from chtrumor_core.desk.predictions.yardsticks import FILE
from chtrumor_core.desk.queue.headline import Headline
from chtrumor_core.records.labels import PickedBy
from chtrumor_core.records.posts import Question, Stance, Veracity
from chtrumor_core.store.predictions import predictions
from tests.workspaces import RANKER, READER, add, post, read_thread, score, thread_of, tweet_id


def test_ranking_rests_on_the_posts_that_have_a_label_and_a_score(store):
    gold = {1: False, 2: None, 3: True, 4: None, 5: True, 6: True, 7: True}
    stream = add(store, "tips", [post(number, check_worthy=label) for number, label in gold.items()])
    add(store, "elsewhere", [post(2, check_worthy=True), post(8, check_worthy=True)])
    score(store, {1: 0.9, 2: 0.8, 3: 0.7, 4: 0.6, 5: 0.5, 6: 0.4, 8: 1.0}, trained_on=[3])
    for number, answer, annotator in ((4, "yes", "ann"), (6, "yes", "ann"), (6, "no", "bo")):
        annotate(store, tweet_id(number), Question.CHECK_WORTHY, answer, annotator)

    report, basis = Headline(store, stream.id, RANKER).now()
    assert (report.labelled, report.map.value) == (3, pytest.approx((1 / 2 + 2 / 3) / 2))
    assert basis == Basis(pending=1, trained_on=1, by_people=1)


def test_without_labels_there_are_no_figures(store):
    stream = add(store, "tips", [post(1), post(2, parent=1)])
    ranking, threads = Headline(store, stream.id, RANKER).now()[0], evaluate_threads(store, stream, READER)[0]
    assert (ranking.map, threads.stance, threads.veracity) == (None, None, None)


def test_threads_with_partial_labels(store):
    posts = [
        *(post(10, veracity=Veracity.FALSE), post(11, 10, stance=Stance.COMMENT), post(12, 10)),
        *(post(20), post(21, 20)),
        *(post(30, veracity=Veracity.TRUE), post(31, 30)),
        *(post(40), post(41, 40)),
        post(50, veracity=Veracity.TRUE),
    ]
    stream = add(store, "tips", posts)
    for number in (10, 20, 40):
        read_thread(store, thread_of(store, tweet_id(number)))
    annotate(store, tweet_id(21), Question.STANCE, "deny", "ann", picked_by=PickedBy.UNCERTAIN)

    report, basis = evaluate_threads(store, stream, READER)
    assert (report.threads, report.stance.accuracy.value, report.veracity.accuracy.value) == (2, 0.5, 1)
    assert basis == Basis(pending=1, trained_on=0, by_people=1, picked_by_model=1)
    assert evaluate_threads(store, stream, READER, FILE)[0].stance.accuracy.value == 1
    assert threads_read(store, stream, READER) == (3, 4)


def test_threads_seen_in_training_are_left_out_of_the_figures_unless_asked_for(store):
    sources = [post(10, veracity=Veracity.FALSE), post(20, veracity=Veracity.TRUE), post(30)]
    stream = add(store, "tips", [*sources, post(11, 10), post(12, 10), post(21, 20), post(31, 30)])
    threads = [thread_of(store, source.id) for source in sources]
    _, second, _ = (read_thread(store, thread) for thread in threads)
    denial = replace(second.posts[1], stance={Stance.DENY: 1.0})
    unsure = {Veracity.TRUE: 0.4, Veracity.FALSE: 0.3, Veracity.UNVERIFIED: 0.3}
    seen = replace(second, veracity=unsure, verdict=None, posts=(second.posts[0], denial), trained_on=True)
    with store.writing() as connection:
        predictions.save_reading(connection, READER, threads[1], seen)

    report, basis = evaluate_threads(store, stream, READER)
    assert (report.threads, report.trained_on, basis.trained_on) == (1, 0, 1)
    assert evaluate_threads(store, stream, READER, include_seen=True)[0].without_verdict == 1

    found = stances_by_verdict(store, stream, READER)
    assert (found.threads, found.trained_on) == ({Veracity.FALSE: 2, Veracity.TRUE: 1}, 1)
    assert found.replies == {(Stance.COMMENT, Veracity.FALSE): 3, (Stance.DENY, Veracity.TRUE): 1}
