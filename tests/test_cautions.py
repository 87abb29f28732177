import pytest

from chtrumor_core import datasets
from chtrumor_core.cautions import CautionKind, cautions, debunking_words
from chtrumor_core.conversations import find_threads
from chtrumor_core.posts import Post, Stance, Thread
from chtrumor_core.predictions import PostReading, ThreadReading


def thread(*authors, text="Garlic cures it"):
    replies = (Post(id=str(n), text="Hm", author=author) for n, author in enumerate(authors, 1))
    return Thread((Post(id="0", text=text, author="Origin"), *replies))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("No, 5G does not spread the virus", "No"),
        ("@desk 🚨 FALSE: garlic cures it", "FALSE"),
        ("The story about the ferry is completely false.", "is completely false"),
        ("That voice message is a hoax", "is a hoax"),
        ("Fact check: masks and oxygen", "Fact check"),
        ("It isn’t true that schools close", "isn’t true"),
        ("There is no scientific evidence for steam", "no scientific evidence"),
        ("Ministry denies reports of a curfew", "denies reports"),
        ("No new cases today", None),
        ("No, seriously, garlic cures it", None),
        ("The coronavirus is a hoax", None),
        ("Half of the results were false positives", None),
        ("Nurses denied masks", None),
        ("Garlic cures it https://example.org/fact-check", None),
        ("", None),
    ],
)
def test_debunks_are_told_from_rumours_by_their_wording(text, words):
    assert debunking_words(text) == words
    kinds = [caution.kind for caution in cautions(thread(text=text), None)]
    assert kinds == [CautionKind.SOURCE_DENIES] * bool(words)


@pytest.mark.parametrize("stance", Stance)
def test_the_models_stance_for_the_source_counts_whatever_the_wording(stance):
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


def test_the_figures_in_the_manual(shared):
    copy = shared / "data" / "semeval2017"
    threads = find_threads(
        post for split in ("train", "dev") for post in datasets.load("semeval2017", split, copy=copy)
    )
    stances = [one.source.stance for one in threads]
    assert (len(stances), stances.count(Stance.DENY)) == (297, 9)
    assert [one.source.stance for one in threads if debunking_words(one.source.text)] == [Stance.DENY] * 2
    assert sum(bool(caution.account) for one in threads for caution in cautions(one, None)) == 18
