import pytest

from chtrumor_core import datasets
from chtrumor_core.records.cautions import cautions
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, Thread
from chtrumor_core.records.predictions import PostReading, ThreadReading


def thread(*authors, text="Garlic cures it"):
    replies = (Post(id=str(n), text="Hm", author=author) for n, author in enumerate(authors, 1))
    return Thread((Post(id="0", text=text, author="Origin"), *replies))


@pytest.mark.parametrize("stance", Stance)
def test_the_model_tells_whether_the_source_denies_the_rumour(stance):
    reading = ThreadReading("0", {}, None, (PostReading("0", None, {stance: 1.0}, 1.0),))
    assert bool(cautions(thread(), reading)) == (stance is Stance.DENY)


@pytest.mark.parametrize(
    ("authors", "said"),
    [
        (["Bo", "bo", "BO", "bo", *"abcdefgh"], "One account wrote 4 of the 12 replies"),
        (["origin"] * 5 + ["a"], "The source's own author wrote 5 of the 6 replies"),
        (["bo"] * 4 + list("abcdefghi"), None),
        (["bo"] * 3, None),
        ([None] * 9, None),
    ],
)
def test_an_account_that_wrote_a_third_of_the_replies_is_counted_but_not_named(authors, said):
    found = cautions(thread(*authors), None)
    expected = [(said, authors[0])] if said else []
    assert [(caution.message.split(",")[0], caution.account) for caution in found] == expected


@pytest.mark.slow
def test_the_figures_in_the_manual(shared):
    copy = shared / "data" / "semeval2017"
    threads = find_threads(
        post for split in ("train", "dev") for post in datasets.load("semeval2017", split, copy=copy)
    )
    assert len(threads) == 297
    assert sum(bool(caution.account) for one in threads for caution in cautions(one, None)) == 18
