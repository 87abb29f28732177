import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from chtrumor_core.metrics.intervals import Estimate
from chtrumor_core.metrics.ranking import ranking_report, scored_report
from chtrumor_core.metrics.wording import ranking_headline
from chtrumor_core.readers import read_posts
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import ScoredPost


def in_order(labels, topics=None, interval=False):
    return ranking_report(range(len(labels), 0, -1), labels, topics, interval=interval)


def test_the_organisers_ngram_baseline_gets_its_official_score(shared):
    folder = shared / "data" / "checkthat2020"
    train, dev = (pd.read_csv(folder / name, sep="\t") for name in ("training_v2.tsv", "dev_v2.tsv"))
    baseline = make_pipeline(TfidfVectorizer(), SVC(C=1, gamma=0.75))
    baseline.fit(train.tweet_text, train.check_worthiness)
    scores = baseline.decision_function(dev.tweet_text)
    report = ranking_report(scores, dev.check_worthiness)
    assert report.map.value == pytest.approx(0.6926897, abs=1e-7)


# The published n-gram file is another run than the official one above. Its figure is scikit-learn's.
@pytest.mark.parametrize(("run", "expected"), [("random", 0.3466195), ("ngram", 0.6955429)])
def test_the_organisers_run_files(shared, run, expected):
    folder = shared / "data" / "checkthat2020"
    gold = {post.id: post for post in read_posts(folder / "dev_v2.tsv")}
    with (folder / f"task1_{run}_baseline_dev.tsv").open() as file:
        scored = [ScoredPost(gold[row[1]], float(row[2]), False) for row in csv.reader(file, delimiter="\t")]
    assert scored_report(scored).map.value == pytest.approx(expected, abs=1e-7)


@given(st.lists(st.booleans(), min_size=1, max_size=60).filter(any), st.randoms())
def test_average_precision_is_scikit_learns(labels, chance):
    scores = chance.sample(range(len(labels)), len(labels))
    found = ranking_report(scores, labels, interval=False).map.value
    assert found == pytest.approx(average_precision_score(labels, scores))


def test_a_worked_example():
    report = in_order([0, 1, 1, 0, 0, 1])
    assert report.map.value == pytest.approx((1 / 2 + 2 / 3 + 3 / 6) / 3)
    assert (report.r_precision, report.reciprocal_rank) == pytest.approx((2 / 3, 1 / 2))
    assert report.precision_at == {1: 0, 3: 2 / 3, 5: 2 / 5, 10: None, 20: None, 30: None, 50: None}
    assert ranking_headline(report) == "MAP 0.56 · P@5 0.40 · 6 labelled"


def test_equal_scores_keep_their_order():
    assert ranking_report([0.5] * 40, [True] + [False] * 39, interval=False).map.value == 1
    assert ranking_report([0.5] * 40, [False] * 39 + [True], interval=False).map.value == 1 / 40


def test_map_is_the_mean_over_topics_that_have_a_check_worthy_post():
    report = in_order([0, 1, 0, 0, 1], ["masks", "Cures", "cures", "chat", "masks"])
    assert (report.topics, report.map.value) == (2, (1 + 1 / 2) / 2)


@pytest.mark.parametrize("labels", [[], [False, False]])
def test_without_a_check_worthy_post_nothing_is_defined(labels):
    report = in_order(labels, interval=True)
    assert {report.map, report.r_precision, report.reciprocal_rank, *report.precision_at.values()} == {None}
    assert "no MAP" in ranking_headline(report)


def test_one_post_has_a_figure_and_no_interval():
    report = in_order([True], interval=True)
    assert report.map == Estimate(1.0)
    assert ranking_headline(report) == "MAP 1.00 · P@1 1.00 · 1 labelled"


def test_intervals_repeat_and_narrow_with_more_labels():
    few, again, many = (in_order([0, 1, 0, 1, 0] * n, interval=True).map for n in (4, 4, 100))
    assert few == again
    assert few.low < many.low < many.value < many.high < few.high


def test_unlabelled_posts_take_no_part():
    scored = [
        ScoredPost(Post(id=str(score), text="", check_worthy=label), score, trained_on=True)
        for score, label in ((0.9, None), (0.8, True), (0.1, False))
    ]
    report = scored_report(scored, interval=False)
    assert (report.map.value, report.labelled, report.trained_on) == (1, 2, 2)
