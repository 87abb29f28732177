import io

import pytest

from chtrumor_core.desk.annotation.annotating import annotate
from chtrumor_core.desk.predictions.comparing import compare_rankers, export_run
from chtrumor_core.desk.predictions.evaluating import Basis
from chtrumor_core.desk.predictions.yardsticks import CURRENT, FILE, RANDOM, yardsticks
from chtrumor_core.records.labels import CANT_TELL, OFF_TOPIC, PickedBy
from chtrumor_core.records.posts import DELETED_TEXT, Question
from chtrumor_core.records.predictions import ScoredPost
from chtrumor_core.store.predictions import predictions
from tests.workspaces import add, post, stored_posts, tweet_id


def score_with(store, model_id, values, trained_on=()):
    """The posts in the order that they were stored, for as far as `values` go."""
    pairs = enumerate(zip(stored_posts(store), values, strict=False))
    scored = [ScoredPost(one, value, place in trained_on) for place, (one, value) in pairs]
    with store.writing() as connection:
        predictions.save_scores(connection, model_id, scored)


def label(store, number, answer, by, picked_by=None):
    annotate(store, tweet_id(number), Question.CHECK_WORTHY, answer, by, picked_by=picked_by)


def labels_in(found):
    return {int(one.post.text.split()[1]): one.post.check_worthy for one in found.results[0].scored}


def test_what_either_ranker_was_trained_on_is_left_out_for_both(store):
    stream = add(store, "a", [post(n, check_worthy=n < 3) for n in range(6)])
    score_with(store, "old", [0.9, 0.1, 0.8, 0.7, 0.2, 0.3], trained_on=[0])
    score_with(store, "new", [0.1, 0.9, 0.8, 0.7, 0.2, 0.3], trained_on=[0, 1])

    found = compare_rankers(store, stream, ["old", "new"])
    assert list(labels_in(found)) == [2, 3, 4, 5] and found.basis.trained_on == 2
    assert [(one.report.map.value, one.trained_on) for one in found.results] == [(1, 1), (1, 2)]
    assert list(labels_in(compare_rankers(store, stream, ["old"]))) == [1, 2, 3, 4, 5]

    old, new = compare_rankers(store, stream, ["old", "new"], include_seen=True).results
    assert (old.report.map.value, old.difference) == (pytest.approx((1 + 1 + 3 / 6) / 3), None)
    assert new.difference.gain.value == 0
    misses = [[(miss.scored.post.id, miss.rank) for miss in side] for side in old.misses()]
    assert misses == [[(tweet_id(1), 6)], [(tweet_id(3), 3)]]


def test_a_ranker_takes_part_once_it_has_nearly_caught_up(store):
    stream = add(store, "a", [post(n, check_worthy=n % 2 == 0) for n in range(20)])
    assert compare_rankers(store, stream, ["old"]).results == []
    score_with(store, "old", [0.5] * 20)
    score_with(store, "new", [0.5] * 5)
    found = compare_rankers(store, stream, ["new", "old"])
    assert [(one.model_id, one.report.labelled) for one in found.results] == [("old", 20)]
    score_with(store, "new", [0.5] * 19)
    found = compare_rankers(store, stream, ["new", "old"])
    assert [one.report.labelled for one in found.results] == [19, 19] and found.basis.pending == 1


def test_each_choice_of_labels(store):
    stream = add(
        store, "a", [post(0, check_worthy=True), post(1, check_worthy=True), *map(post, range(2, 7))]
    )
    add(store, "other", [post(6, check_worthy=True)])
    score_with(store, "m", [0.5] * 7)
    label(store, 0, "no", "Ana", PickedBy.MODEL_DISAGREES)
    label(store, 1, CANT_TELL, "file", PickedBy.THREAD)
    label(store, 2, "yes", "Ana", PickedBy.RANDOM)
    label(store, 2, "yes", "file", PickedBy.TOP)
    label(store, 3, "yes", "Ana", PickedBy.QUEUE)
    label(store, 3, "no", "file", PickedBy.THREAD)
    label(store, 4, OFF_TOPIC, "Ana", PickedBy.TOP)
    label(store, 5, "yes", "Gone", PickedBy.TOP)
    label(store, 5, None, "Gone")

    expected = {
        CURRENT: ({0: False, 1: True, 2: True}, 1),
        FILE: ({0: True, 1: True}, 0),
        RANDOM: ({2: True}, 0),
        "by:Ana": ({0: False, 2: True, 3: True}, 2),
        "by:file": ({2: True, 3: False}, 0),
    }
    assert yardsticks(store, stream, [Question.CHECK_WORTHY]) == list(expected)
    assert yardsticks(store, stream, [Question.STANCE]) == [CURRENT]
    for yardstick, (labels, picked) in expected.items():
        found = compare_rankers(store, stream, ["m"], yardstick)
        assert (labels_in(found), found.basis.picked_by_model) == (labels, picked), yardstick


def test_a_blanked_post_is_not_measured(store):
    stream = add(store, "a", [post(0, check_worthy=True), post(1, check_worthy=True, text=DELETED_TEXT)])
    score_with(store, "m", [0.5, 0.1])
    found = compare_rankers(store, stream, ["m"])
    assert (labels_in(found), found.basis) == ({0: True}, Basis(0, 0, 0))


def test_a_run_file_has_a_line_for_every_labelled_post(store):
    posts = [post(0, check_worthy=False), post(1, check_worthy=True, topic="two\twords"), post(2)]
    stream = add(store, "a", posts)
    score_with(store, "m", [0.25, 0.123456789 + 0.5, 0.9], trained_on=[0])
    out = io.BytesIO()
    export_run(store, stream, "m", CURRENT, out)
    assert [line.split("\t") for line in out.getvalue().decode().splitlines()] == [
        ["two words", tweet_id(1), "0.623456789", "m"],
        ["a", tweet_id(0), "0.25", "m"],
    ]
