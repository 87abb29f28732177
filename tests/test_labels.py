from datetime import UTC, datetime

import pytest

from chtrumor_core.records.labels import Annotation, Labels, Origin, answers_in
from chtrumor_core.records.posts import Post, Question, Stance, Veracity


def labels(*answers, question=Question.CHECK_WORTHY):
    return Labels(
        Annotation(
            post_id="1",
            question=question,
            value=value,
            annotator=who,
            origin={"file": Origin.FILE, "ed": Origin.RULING, "chief": Origin.RULING}.get(who, Origin.PERSON),
            created_at=datetime(2020, 3, 1, tzinfo=UTC),
        )
        for who, value in answers
    )


@pytest.mark.parametrize(
    ("answers", "value", "tied"),
    [
        ([], None, False),
        ([("file", "yes")], "yes", False),
        ([("a", "no"), ("file", "yes")], "no", False),
        ([("a", "no"), ("a", "no"), ("a", "yes")], "yes", False),
        ([("a", "no"), ("b", "yes"), ("c", "yes")], "yes", False),
        ([("file", "yes"), ("a", "no"), ("b", "yes")], None, True),
        ([("file", "yes"), ("a", "no"), ("a", None)], "yes", False),
        ([("ed", "yes"), ("a", "no"), ("b", "no"), ("file", "no")], "yes", False),
        ([("a", "no"), ("b", "yes"), ("ed", "yes"), ("chief", "no")], "no", False),
        ([("a", "no"), ("b", "yes"), ("ed", "yes"), ("chief", None)], None, True),
        ([("a", "cant_tell")], None, False),
        ([("a", "cant_tell"), ("b", "yes")], None, True),
        ([("file", "yes"), ("a", "cant_tell")], "yes", False),
        ([("file", "yes"), ("a", "off_topic")], None, False),
        ([("file", "yes"), ("ed", "cant_tell")], None, False),
    ],
)
def test_a_ruling_holds_else_the_majority_else_the_file_and_a_tie_is_never_guessed(answers, value, tied):
    label = labels(*answers).of("1", Question.CHECK_WORTHY)
    assert (label.value, label.tied) == (value, tied)


def test_labels_fill_in_the_field_of_their_question():
    bare = Post(id="1", text="")
    stances = labels(("file", "query"), ("a", "deny"), question=Question.STANCE)
    assert stances.applied(bare) == Post(id="1", text="", stance=Stance.DENY)
    assert labels(("a", "no")).applied(bare).check_worthy is False


def test_no_and_false_are_answers():
    post = Post(id="1", text="", check_worthy=False, veracity=Veracity.FALSE)
    assert answers_in(post) == {Question.CHECK_WORTHY: "no", Question.VERACITY: "false"}
