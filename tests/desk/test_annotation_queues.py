import pytest

from chtrumor_core.desk.annotation.annotating import annotate, remark
from chtrumor_core.desk.annotation.disputes import rule
from chtrumor_core.desk.annotation.queues import Assignment, next_batch
from chtrumor_core.desk.annotation.suggestions import ModelIds
from chtrumor_core.records.labels import Label, PickedBy, RemarkKind
from chtrumor_core.records.posts import DELETED_TEXT, Question, Stance
from tests.workspaces import RANKER, READER, add, post, read_thread, score, thread_of, tweet_id

WORTHY = Question.CHECK_WORTHY
MODELS = ModelIds(RANKER, READER)


@pytest.fixture
def stream(store):
    """Post 5 has no score yet, 6 is deleted, and 7 and 8 are replies."""
    add(store, "other", [post(99)])
    posts = [post(1, check_worthy=False), post(2), post(3, check_worthy=True), post(4, check_worthy=False)]
    posts += [post(5), post(6, text=DELETED_TEXT), post(7, 2, stance=Stance.DENY), post(8, 7)]
    stream = add(store, "tips", posts)
    score(store, {1: 0.7, 2: 0.45, 3: 0.02, 4: 0.1, 6: 0.5, 99: 0.5})
    return stream


def batch(store, stream, queue, question=WORTHY, annotator="ann", limit=50, held=(), **choices):
    assignment = Assignment(stream=stream, question=question, queue=queue, annotator=annotator, **choices)
    return next_batch(store, assignment, MODELS, limit, held)


def numbers(*arguments, **choices):
    return [int(item.post.id) - int(tweet_id(0)) for item in batch(*arguments, **choices).items]


def test_each_queue_has_its_order(store, stream):
    assert numbers(store, stream, PickedBy.TOP) == [1, 2, 4, 3]
    assert numbers(store, stream, PickedBy.UNCERTAIN) == [2, 1, 4, 3]
    assert numbers(store, stream, PickedBy.MODEL_DISAGREES) == [3, 1]
    assert numbers(store, stream, PickedBy.ANNOTATORS_DISAGREE) == []
    assert sorted(numbers(store, stream, PickedBy.RANDOM)) == [1, 2, 3, 4, 5]
    assert [batch(store, stream, queue).waiting for queue in (PickedBy.TOP, PickedBy.RANDOM)] == [1, 0]


def test_random_is_one_order_for_all_unless_they_split_the_work(store):
    stream = add(store, "tips", [post(number) for number in range(30)])
    ann, bo = (numbers(store, stream, PickedBy.RANDOM, annotator=name) for name in ("ann", "bo"))
    assert ann == bo != sorted(ann)
    annotate(store, tweet_id(0), WORTHY, "yes", "cy")
    ann, bo = (
        numbers(store, stream, PickedBy.RANDOM, annotator=name, unlabelled=True) for name in ("ann", "bo")
    )
    assert ann != bo
    assert sorted(ann) == sorted(bo) == list(range(1, 30))


def test_answered_skipped_and_held_posts_are_not_dealt_again(store, stream):
    annotate(store, tweet_id(1), WORTHY, "cant_tell", "ann")
    remark(store, tweet_id(2), WORTHY, RemarkKind.SKIP, "ann")
    found = batch(store, stream, PickedBy.TOP, annotator=" ann ", limit=1)
    assert (len(found.items), found.beyond, found.answered, found.skipped) == (1, 1, 1, 1)
    assert numbers(store, stream, PickedBy.TOP, held={tweet_id(4)}) == [3]
    assert numbers(store, stream, PickedBy.TOP, skipped=True) == [2]
    assert numbers(store, stream, PickedBy.TOP, annotator="bo") == [1, 2, 4, 3]

    annotate(store, tweet_id(1), WORTHY, None, "ann")
    remark(store, tweet_id(2), WORTHY, RemarkKind.UNSKIP, "ann")
    assert numbers(store, stream, PickedBy.TOP) == [1, 2, 4, 3]


def test_a_disagreement_comes_up_once_more_and_a_ruling_ends_it(store, stream):
    for number, name, answer in [
        (1, "ann", "no"),
        (1, "bo", "no"),
        (1, "cy", "yes"),
        (2, "ann", "no"),
        (2, "bo", "yes"),
    ]:
        annotate(store, tweet_id(number), WORTHY, answer, name, picked_by=PickedBy.TOP)
    queue = PickedBy.ANNOTATORS_DISAGREE
    assert numbers(store, stream, queue) == [2, 1]
    annotate(store, tweet_id(2), WORTHY, "no", "ann", picked_by=queue)
    assert (numbers(store, stream, queue), numbers(store, stream, queue, annotator="bo")) == ([1], [2, 1])
    rule(store, tweet_id(1), WORTHY, "no", "ed")
    assert (numbers(store, stream, queue), numbers(store, stream, PickedBy.MODEL_DISAGREES)) == ([], [3])


def test_stance_comes_with_the_source_and_the_parent(store, stream):
    found = batch(store, stream, PickedBy.TOP, Question.STANCE)
    assert [
        (item.post.text, item.thread.source.text, item.parent and item.parent.text) for item in found.items
    ] == [
        ("Post 2", "Post 2", None),
        ("Post 7", "Post 2", "Post 2"),
        ("Post 8", "Post 2", "Post 7"),
    ]


def test_the_thread_models_queues_wait_only_for_threads_with_replies(store, stream):
    questions = (Question.STANCE, Question.VERACITY)
    assert [batch(store, stream, PickedBy.UNCERTAIN, question).waiting for question in questions] == [3, 1]
    read_thread(store, thread_of(store, tweet_id(2)))
    assert [batch(store, stream, PickedBy.UNCERTAIN, question).waiting for question in questions] == [0, 0]
    assert numbers(store, stream, PickedBy.MODEL_DISAGREES, Question.STANCE) == [7]
    assert batch(store, stream, PickedBy.UNCERTAIN, Question.VERACITY).guesses[tweet_id(2)].value == "false"


def test_a_blind_batch_holds_nothing_from_the_model_or_anyone_else(store, stream):
    annotate(store, tweet_id(1), WORTHY, "yes", "bo")
    rule(store, tweet_id(1), WORTHY, "no", "ed", "Harmless")
    for name in ("ann", "bo"):
        remark(store, tweet_id(1), WORTHY, RemarkKind.FLAG, name)
        remark(store, tweet_id(1), WORTHY, RemarkKind.COMMENT, name, f"From {name}")

    def shown(blind):
        found = batch(store, stream, PickedBy.TOP, limit=1, blind=blind)
        (item,) = found.items
        return len(found.guesses), item.label, item.flagged_by, [one.comment for one in item.comments]

    assert shown(False) == (
        1,
        Label({"bo": "yes"}, "no", "no"),
        ["ann", "bo"],
        ["Harmless", "From ann", "From bo"],
    )
    assert shown(True) == (0, Label(), ["ann"], ["From ann"])
