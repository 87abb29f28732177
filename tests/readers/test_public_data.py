import pytest

from chtrumor_core.readers import read_posts

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("name", "posts", "check_worthy", "stances", "verdicts"),
    [
        ("checkthat2020/v2.zip", 822, 290, 0, 0),
        ("checkthat2020/test-gold.tsv", 140, 60, 0, 0),
        ("checkthat2022/CT22_english_1A_checkworthy_train.tsv", 2122, 447, 0, 0),
        ("semeval2017", 5568, 0, 5568, 325),
        ("semeval2017/rumoureval2017-test.tar.gz", 1049, 0, 1049, 28),
        ("rumoureval2019", 6702, 0, 6702, 365),
        ("twitter15-16/twitter16", 818, 0, 0, 613),
        ("exports/kaggle-corona-nlp.csv", 3798, 0, 0, 0),
        ("exports/mastodon-context.json", 59, 0, 0, 0),
        ("exports/minet-twitter.csv", 4, 0, 0, 0),
        ("exports/tags.csv", 10, 0, 0, 0),
        ("exports/twarc-csv.csv", 4, 0, 0, 0),
        ("exports/twarc-v1.jsonl", 100, 0, 0, 0),
        # These hold 100, 100 and 7 tweets, and the rest are their embedded parents.
        ("exports/twarc2-flat.jsonl", 129, 0, 0, 0),
        ("exports/twarc2-pages.jsonl", 110, 0, 0, 0),
        ("exports/twarc2-stream-with-error.jsonl", 10, 0, 0, 0),
    ],
)
def test_counts(shared, name, posts, check_worthy, stances, verdicts):
    read = list(read_posts(shared / "data" / name))
    labelled = [
        sum(bool(getattr(post, field)) for post in read) for field in ("check_worthy", "stance", "veracity")
    ]
    assert [len(read), *labelled] == [posts, check_worthy, stances, verdicts]
