"""Agreement, disputes, rulings and history."""

import pytest

from chtrumor_core.desk.annotation.agreement import measure_agreement
from chtrumor_core.desk.annotation.annotating import annotate, current_labels, remark
from chtrumor_core.desk.annotation.disputes import Docket, dockets, history_of, latest_answers, rule
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.errors import InputError
from chtrumor_core.records.labels import RemarkKind
from chtrumor_core.records.posts import Question
from chtrumor_core.store.annotation.annotations import has_answer
from chtrumor_core.store.posts.posts import posts_where
from chtrumor_core.store.tables import posts
from tests.workspaces import RANKER, READER, add, post, rows, score, tweet_id

WORTHY = Question.CHECK_WORTHY
MODELS = ModelIds(RANKER, READER)


def answer(store, name, letters, **details):
    words = {"y": "yes", "n": "no", "?": "cant_tell"}
    for number, letter in enumerate(letters):
        if letter in words:
            annotate(store, tweet_id(number), WORTHY, words[letter], name, **details)


def tables(agreement):
    return {
        (pair.first.name, pair.second.name or pair.second.kind): pair.confusion for pair in agreement.pairs
    }


def test_alpha_rests_on_each_persons_latest_answers_in_the_stream(store):
    stream = add(store, "tips", [post(number, check_worthy=True) for number in range(10)])
    add(store, "other", [post(10)])
    answer(store, "meg", "yyyy")
    answer(store, "meg", "nynnnnnnyny")
    answer(store, "owen", "yyynnynnnny")
    rule(store, tweet_id(0), WORTHY, "yes", "ed")
    agreement = measure_agreement(store, stream, WORTHY, MODELS)
    assert (round(agreement.alpha.value, 3), agreement.shared, agreement.unanimous) == (0.095, 10, 6)
    assert agreement.answers == {"meg": {"yes": 2, "no": 8}, "owen": {"yes": 4, "no": 6}}
    assert measure_agreement(store, stream, Question.STANCE, MODELS).answers == {}


def test_people_are_compared_with_each_other_the_file_and_the_model(store):
    stream = add(store, "tips", [post(0, check_worthy=False), post(1, check_worthy=True), post(2), post(3)])
    score(store, {0: 0.9, 1: 0.9, 2: 0.1, 3: 0.1}, trained_on={3})
    answer(store, "ann", "y?nn")
    answer(store, "bo", "ny")
    agreement = measure_agreement(store, stream, WORTHY, MODELS)
    assert tables(agreement) == {
        ("ann", "bo"): ((0, 1, 0), (0, 0, 0), (1, 0, 0)),
        ("ann", "file"): ((0, 1), (0, 0)),
        ("ann", "model"): ((1, 0), (0, 1)),
        ("bo", "file"): ((1, 0), (0, 1)),
        ("bo", "model"): ((1, 0), (1, 0)),
    }
    assert agreement.trained_on == 1


def test_blind_answers_still_count_after_people_have_talked(store):
    stream = add(store, "tips", [post(0), post(1)])
    answer(store, "ann", "yn", blind=True)
    answer(store, "bo", "nn", blind=True)
    answer(store, "bo", "y")
    every, blind = (
        measure_agreement(store, stream, WORTHY, MODELS, blind_only=only) for only in (False, True)
    )
    assert (every.unanimous, every.blind, blind.unanimous, blind.blind) == (2, 3, 1, 4)


def test_a_ruling_settles_disputes_and_flags_until_it_is_taken_back(store):
    stream = add(store, "tips", [post(0), post(1), post(2, check_worthy=True), post(3, check_worthy=True)])

    def listed():
        found = dockets(store, stream, WORTHY)
        return [[int(post_id) - int(tweet_id(0)) for post_id in found[docket]] for docket in Docket]

    for name, letters in {"ann": "yyny", "bo": "yn", "cy": "n"}.items():
        answer(store, name, letters)
    for number, kind in [(1, RemarkKind.FLAG), (3, RemarkKind.FLAG), (3, RemarkKind.UNFLAG)]:
        remark(store, tweet_id(number), WORTHY, kind, "ann")
    assert listed() == [[1, 0], [1], [2], []]
    rule(store, tweet_id(1), WORTHY, "no", "ed")
    assert listed() == [[0], [], [2], [1]]
    assert current_labels(store, [tweet_id(1)], stream).of(tweet_id(1), WORTHY).value == "no"
    rule(store, tweet_id(1), WORTHY, None, "chief")
    assert listed() == [[1, 0], [1], [2], []]
    rule(store, tweet_id(1), WORTHY, "no", "ed")
    remark(store, tweet_id(1), WORTHY, RemarkKind.FLAG, "bo")
    assert listed() == [[0], [1], [2], [1]]


def test_a_post_is_unlabelled_again_when_another_editor_takes_its_ruling_back(store):
    stream = add(store, "tips", [post(0), post(1)])
    for number, value, name in [(0, "yes", "ed"), (1, "yes", "ed"), (0, None, "chief")]:
        rule(store, tweet_id(number), WORTHY, value, name)
    with store.reading() as connection:
        assert posts_where(connection, has_answer(posts.c.id, WORTHY, stream.id)) == [post(1)]


@pytest.mark.parametrize(
    ("number", "value", "reason"),
    [(1, "yes", "Why"), (0, "deny", "Why"), (0, "yes", "x" * 2001)],
    ids=range(3),
)
def test_a_refused_ruling_leaves_nothing_behind(store, number, value, reason):
    add(store, "tips", [post(0)])
    with pytest.raises(InputError):
        rule(store, tweet_id(number), WORTHY, value, "ed", reason)
    assert rows(store, "SELECT * FROM annotations") == rows(store, "SELECT * FROM remarks") == []


def test_the_history_holds_every_step_on_every_question(store):
    stream = add(store, "tips", [post(0, check_worthy=True)])
    answer(store, "ann", "n")
    remark(store, tweet_id(0), Question.VERACITY, RemarkKind.SKIP, "bo")
    annotate(store, tweet_id(0), WORTHY, None, "ann")
    rule(store, tweet_id(0), WORTHY, "off_topic", "ed", "Spam")
    events = history_of(store, stream, tweet_id(0)).events
    assert [(one.annotator, getattr(one, "kind", None) or one.value) for one in events] == [
        ("tips.csv", "yes"),
        ("ann", "no"),
        ("bo", "skip"),
        ("ann", None),
        ("ed", "off_topic"),
        ("ed", "comment"),
    ]
    assert [one.picked_by for one, _ in latest_answers(store, stream.id, 9)] == ["ruling", None, None]
    assert history_of(store, stream, "absent") is None
