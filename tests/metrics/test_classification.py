import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics

from chtrumor_core.metrics.classification import ClassScores, classification_report
from chtrumor_core.metrics.threads import thread_report
from chtrumor_core.records.posts import Post, Stance, Thread, Veracity
from chtrumor_core.records.predictions import PostReading, ThreadReading

CLASSES = ["support", "deny", "query", "comment"]


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(CLASSES), st.sampled_from(CLASSES)), min_size=1, max_size=30))
def test_every_figure_is_scikit_learns(pairs):
    gold, guesses = zip(*pairs, strict=True)
    report = classification_report(gold, guesses, CLASSES)
    assert report.accuracy.value == pytest.approx(metrics.accuracy_score(gold, guesses))
    assert report.macro_f1.value == pytest.approx(metrics.f1_score(gold, guesses, average="macro"))
    assert report.confusion == metrics.confusion_matrix(gold, guesses, labels=CLASSES).tolist()
    theirs = metrics.precision_recall_fscore_support(gold, guesses, labels=CLASSES, zero_division=np.nan)
    ours = [[one.precision, one.recall, one.f1, one.count] for one in report.classes.values()]
    np.testing.assert_allclose(np.array(ours, dtype=float).T, theirs)


def test_what_is_undefined_is_not_zero():
    assert classification_report([], [], CLASSES) is None
    classes = classification_report(["deny"], ["query"], CLASSES).classes
    assert classes["deny"] == ClassScores(precision=None, recall=0, f1=0, count=1)
    assert classes["comment"] == ClassScores(None, None, None, 0)


def test_posts_of_one_thread_count_as_one_draw():
    gold, guesses = ["deny"] * 100, ["deny"] * 50 + ["query"] * 50
    by_post = classification_report(gold, guesses, CLASSES).accuracy
    by_thread = classification_report(gold, guesses, CLASSES, [n // 50 for n in range(100)]).accuracy
    assert (by_post.low, by_post.high) == pytest.approx((0.4, 0.6), abs=0.02)
    assert (by_thread.low, by_thread.high) == (0, 1)


def test_threads_report_replies_alone_and_count_abstentions():
    source = Post(id="s", text="", stance=Stance.SUPPORT, veracity=Veracity.FALSE)
    replies = Post(id="a", text="", stance=Stance.DENY), Post(id="b", text="")
    threads = [Thread((source, *replies)), Thread((Post(id="t", text="", veracity=Veracity.TRUE),))]
    readings = [
        ThreadReading(
            thread.id,
            {Veracity.FALSE: 1.0},
            Veracity.FALSE if thread.replies else None,
            tuple(PostReading(post.id, None, {Stance.SUPPORT: 1.0}, 0) for post in thread.posts),
        )
        for thread in threads
    ]
    report = thread_report(threads, readings)
    assert (report.stance.labelled, report.stance.accuracy.value) == (2, 0.5)
    assert (report.reply_stance.labelled, report.reply_stance.accuracy.value) == (1, 0)
    assert (report.veracity.labelled, report.veracity.accuracy.value, report.without_verdict) == (1, 1, 1)
