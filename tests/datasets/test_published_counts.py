"""The real sets give the counts that their publishers report."""

from collections import Counter
from functools import cache

import pytest

from chtrumor_core import datasets
from chtrumor_core.datasets.catalog import GRADED_SOURCES
from chtrumor_core.paths import APP_ROOT
from chtrumor_core.progress import silent
from chtrumor_core.readers import ReadReport
from chtrumor_core.recipes import graded
from chtrumor_core.recipes.public_texts import public_posts, rows_of

TESTS = APP_ROOT / "benchmarks" / "ranker-tests"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def load(shared):
    """Reads each split once, since PHEME alone has 100,000 files."""
    read, data = datasets.load, shared / "data"
    return cache(lambda name, split: read(name, split, copy=data / name if (data / name).is_dir() else data))


def thread_ids(posts):
    return {post.conversation_id for post in posts}


@pytest.mark.parametrize(
    ("name", "split", "size", "check_worthy"),
    [
        ("checkthat2020", "train", 672, 231),
        ("checkthat2020", "dev", 150, 59),
        ("checkthat2020", "test", 140, 60),
        ("checkthat2022", "train", 2122, 447),
        ("checkthat2022", "dev", 195, 44),
        ("claimbuster", "test", 1031, 238),  # one of the 1,032 sentences comes twice
    ],
)
def test_checkthat(name, split, size, check_worthy, load):
    posts = load(name, split)
    assert (len(posts), sum(post.check_worthy for post in posts)) == (size, check_worthy)


def test_checkthat_extra_labels(shared):
    def labels(kind, split):
        posts = datasets.load_extra_labels("checkthat2022", kind, split, shared / "data")
        return [post.check_worthy for post in posts]

    assert [len(labels("claim", split)) for split in ("train", "dev")] == [3324, 307]
    harmful = [labels("harm", split) for split in ("train", "dev")]
    assert [(len(split), sum(split)) for split in harmful] == [(3323, 292), (307, 31)]


@pytest.mark.parametrize(
    ("name", "split", "threads", "size"),
    [
        ("semeval2017", "train", 272, 4238),
        ("semeval2017", "dev", 25, 281),
        ("semeval2017", "test", 28, 1049),
        ("rumoureval2019", "train", 327, 5217),
        ("rumoureval2019", "dev", 38, 1485),
    ],
)
def test_rumoureval(name, split, threads, size, load):
    posts = load(name, split)
    assert (len(thread_ids(posts)), len(posts)) == (threads, size)
    assert all(post.stance for post in posts)
    assert {post.id for post in posts if post.veracity} == thread_ids(posts)


def test_the_projects_grades_find_their_posts(shared, load, monkeypatch):
    monkeypatch.setattr(datasets, "load", lambda name, split, copy: load(name, split))
    sources = public_posts(GRADED_SOURCES, [shared / "data"], ReadReport(), silent)
    files = sorted((graded.FOLDER / "labels").glob("*.tsv"))
    found = graded.real_posts(files, (post for _, posts in sources for post in posts))
    assert len(found) == len({row["key"] for file in files for row in rows_of(file)})
    tested = {
        row["key"]
        for name in ("covidsenti", "politics", "supermarket")
        for row in rows_of(TESTS / f"{name}.tsv")
    }
    assert tested.isdisjoint(one.post.id for one in found)


def test_covid_rumor(load):
    """The first pair of counts is a partial copy's, and the second the whole repository's."""
    posts = load("covid-rumor", "all")
    claims = sum(post.veracity is not None for post in posts)
    assert (claims, len(posts) - claims) in ((1076, 26785), (1309, 33267))
    assert "About 1,300" in datasets.CATALOG["covid-rumor"].summary


def test_pheme_and_its_overlap_with_the_semeval_test_set(load):
    posts = load("pheme", "all")
    sources = [post for post in posts if post.id == post.conversation_id]
    veracities = Counter(source.veracity for source in sources)
    assert veracities == {"true": 1067, "false": 638, "unverified": 697, None: 4023}
    assert len({source.topic for source in sources} - {None}) == 9

    test = load("semeval2017", "test")
    assert len(thread_ids(posts) & thread_ids(test)) == 20
    kept = datasets.without(posts, test)
    assert not thread_ids(kept) & thread_ids(test)
    assert len(thread_ids(kept)) > 6350


def test_rumoureval_dev_without_the_semeval_test_set_is_reddit(load):
    kept = datasets.without(load("rumoureval2019", "dev"), load("semeval2017", "test"))
    assert (len(thread_ids(kept)), len(kept)) == (10, 1485 - 1049)


def test_a_folder_of_sets_is_recognised(shared):
    assert datasets.recognise(shared / "data") == list(datasets.CATALOG)
    assert datasets.recognise(shared / "data" / "exports") == []
