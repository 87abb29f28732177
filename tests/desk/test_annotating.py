import pytest
from sqlalchemy.exc import DBAPIError

from chtrumor_core.desk.annotation.annotating import annotate, current_labels, remark, undo
from chtrumor_core.desk.posts.streams import delete_stream
from chtrumor_core.errors import InputError, WorkspaceError
from chtrumor_core.records.labels import PickedBy, RemarkKind
from chtrumor_core.records.posts import Question
from chtrumor_core.store import Store
from tests.workspaces import add, post, rows, tweet_id

WORTHY = Question.CHECK_WORTHY


def label(store, stream):
    return current_labels(store, [tweet_id(1)], stream).of(tweet_id(1), WORTHY)


def test_majority_tie_undo_and_the_files_label(store):
    stream = add(store, "tips", [post(1, check_worthy=True)])
    steps = [
        ("ann", "no", "no"),
        ("bo", "yes", None),
        ("cy", "no", "no"),
        ("ann", "yes", "yes"),
        ("bo", None, None),
        ("ann", None, "no"),
        (" cy ", None, "yes"),
    ]
    for annotator, answer, current in steps:
        annotate(store, tweet_id(1), WORTHY, answer, annotator)
        assert (label(store, stream).value, label(store, stream).tied) == (current, current is None)
    assert rows(Store.open(), "SELECT count(*) FROM annotations") == [(1 + len(steps),)]


def test_a_files_label_holds_in_its_stream_and_a_persons_in_all(store):
    streams = [add(store, str(gold), [post(1, check_worthy=gold)]) for gold in (True, False, None)]
    assert [label(store, stream).value for stream in streams] == ["yes", "no", None]
    annotate(store, tweet_id(1), WORTHY, "no", "ann")
    assert [label(store, stream).value for stream in (*streams, None)] == ["no"] * 4


def test_a_corrected_file_replaces_its_label(store):
    add(store, "tips", [post(1, check_worthy=True)])
    assert label(store, add(store, "tips", [post(1, check_worthy=False)])).value == "no"


@pytest.mark.parametrize(
    ("number", "value", "annotator", "message"),
    [
        (1, "maybe", "ann", "Choose one of yes, no"),
        (2, "yes", "ann", "not in the"),
        (1, "yes", " ", "a name"),
    ],
)
def test_a_bad_annotation_is_refused(store, number, value, annotator, message):
    add(store, "tips", [post(1)])
    with pytest.raises(InputError, match=message):
        annotate(store, tweet_id(number), WORTHY, value, annotator)
    assert rows(store, "SELECT * FROM annotations") == []


def test_an_action_that_comes_twice_is_recorded_once(store):
    stream = add(store, "tips", [post(1)])
    for _ in range(2):
        annotate(store, tweet_id(1), WORTHY, "yes", "ann", action="a")
        remark(store, tweet_id(1), WORTHY, RemarkKind.SKIP, "ann", action="b")
        undo(store, "a", "ann", action="c")
        undo(store, "b", "ann", action="d")
    assert rows(store, "SELECT value FROM annotations ORDER BY number") == [("yes",), (None,)]
    assert rows(store, "SELECT kind FROM remarks ORDER BY number") == [("skip",), ("unskip",)]
    assert label(store, stream).votes == {}


def test_undo_brings_back_the_earlier_answer_as_it_was_given(store):
    stream = add(store, "tips", [post(1)])
    annotate(store, tweet_id(1), WORTHY, "no", "ann", picked_by=PickedBy.RANDOM, blind=True)
    annotate(store, tweet_id(1), WORTHY, "yes", "ann", picked_by=PickedBy.MODEL_DISAGREES, action="a")
    annotate(store, tweet_id(1), WORTHY, "yes", "bo")
    undo(store, "a", "ann", action="b")
    assert label(store, stream).votes == {"ann": "no", "bo": "yes"}
    assert rows(store, "SELECT picked_by, blind FROM annotations WHERE action = 'b'") == [("random", True)]


@pytest.mark.parametrize(
    ("undone", "by", "message"),
    [("a", "bo", "no such answer"), ("z", "ann", "no such"), ("a", "ann", "since")],
)
def test_only_ones_own_latest_answer_can_be_undone(store, undone, by, message):
    stream = add(store, "tips", [post(1)])
    annotate(store, tweet_id(1), WORTHY, "yes", "ann", action="a")
    annotate(store, tweet_id(1), WORTHY, "no", "ann")
    with pytest.raises(InputError, match=message):
        undo(store, undone, by, action="b")
    assert label(store, stream).votes == {"ann": "no"}


@pytest.mark.parametrize("text", [" \n", "x" * 2001], ids=["blank", "long"])
def test_a_blank_or_overlong_comment_is_refused(store, text):
    add(store, "tips", [post(1)])
    with pytest.raises(InputError, match="1 to 2,000"):
        remark(store, tweet_id(1), WORTHY, RemarkKind.COMMENT, "ann", text)


def test_a_comment_can_be_neither_changed_nor_lost_with_its_stream(store):
    stream = add(store, "tips", [post(1)])
    remark(store, tweet_id(1), WORTHY, RemarkKind.COMMENT, "ann", "half \ud83d\0 an emoji")
    for sql in ("UPDATE remarks SET comment = 'x'", "DELETE FROM remarks"):
        with pytest.raises((DBAPIError, WorkspaceError), match="append-only"), store.writing() as connection:
            connection.exec_driver_sql(sql)
    delete_stream(store, stream)
    assert rows(store, "SELECT post_id, comment FROM remarks") == [(tweet_id(1), "half \ufffd an emoji")]
