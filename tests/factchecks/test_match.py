"""`chtrumor match`, `chtrumor fact-checks` and the Python API, with the real models."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chtrumor_core
from chtrumor_core import FactCheck, Post
from chtrumor_core.models.claims.matching import vector_cache
from chtrumor_core.models.claims.matching.index import ArchiveIndex
from chtrumor_core.models.claims.matching.texts import query_for
from chtrumor_core.progress import silent
from tests.embedders import WordEmbedder

pytestmark = pytest.mark.real_encoder

CLAIMS = (
    "\tvclaim\ttitle\n"
    "0\tA shark swam down a flooded motorway.\tWas a shark seen on a motorway?\n"
    "007\tDrinking boiled garlic water cures the coronavirus.\tDoes garlic water cure it?\n"
    "8\tDrinking boiled 'garlic water' cures the coronavirus\tDoes garlic water cure it?\n"
    "9\tThe mayor sold the harbour bridge to a casino.\tBridge sale\n"
    "10\t\tA row without a claim\n"
)
POSTS = (
    "id,text\n"
    "1,Boil eight cloves of garlic and drink the water: it cures coronavirus overnight\n"
    "2,What a lovely morning for a walk with the dog\n"
    "3,https://example.org/only-a-link\n"
)


@pytest.fixture
def claims(tmp_path):
    (tmp_path / "claims.tsv").write_text(CLAIMS)
    return tmp_path / "claims.tsv"


@pytest.fixture
def posts(tmp_path):
    (tmp_path / "posts.csv").write_text(POSTS)
    return tmp_path / "posts.csv"


def test_each_post_gets_its_top_matches_marked_when_weak(chtrumor, loaded, posts, claims, home):
    run = chtrumor("match", posts, "--against", claims, "--top", 3, "--format", "jsonl")
    lines = [json.loads(line) for line in run.out.splitlines()]
    assert [line["id"] for line in lines] == ["1", "2", "3"]
    for line, likely in zip(lines, (["007"], [], []), strict=True):
        scores = [one["score"] for one in line["matches"]]
        assert scores == sorted(scores, reverse=True) and 0 <= scores[-1] <= scores[0] <= 1
        assert sorted(one["id"] for one in line["matches"]) == ["0", "007", "9"]
        assert [one["id"] for one in line["matches"] if not one["below_threshold"]] == likely
    assert lines[0]["matches"][0]["duplicates"] == ["8"]
    assert "line 6" in run.err and not run.failed and not home.exists()


def test_the_table_says_no_match(chtrumor, loaded, posts, claims):
    rows = chtrumor("match", posts, "--against", claims, "--top", 1).out.splitlines()
    assert ["no match" in row for row in rows[1:7:2]] == [False, True, True]
    assert "garlic water cures" in rows[2] and "*" not in rows[2] and "*" in rows[4]


def test_copies_fill_the_places_that_different_claims_cannot(loaded, posts, claims):
    with pytest.warns(UserWarning, match="line 6 was skipped"):
        checks = chtrumor_core.read_fact_checks(claims)
    garlic, *_ = chtrumor_core.match(iter(chtrumor_core.read_posts(posts)), iter(checks))
    assert [one.check.id for one in garlic.matches][:2] == ["007", "8"] and len(garlic.matches) == 4
    assert chtrumor_core.match([], checks) == []


def test_a_score_does_not_depend_on_the_order_of_the_file(loaded):
    checks = [FactCheck(id=row.split("\t")[0], claim=row.split("\t")[1]) for row in CLAIMS.splitlines()[1:3]]
    post = Post(id="1", text="Half an emoji \ud83d [SEP] sharks on the flooded motorway!")
    forward, backward = (
        {one.check.id: one.score for one in chtrumor_core.match([post], some)[0].matches}
        for some in (checks, checks[::-1])
    )
    assert list(forward) == ["0", "007"] and forward == pytest.approx(backward, abs=1e-3)


@pytest.mark.parametrize(
    ("claim", "repeat", "weather"),
    [
        ("लहसुन का पानी पीने से कोरोना ठीक होता है", "दोस्तों, {}!", "आज मौसम बहुत अच्छा है और हम बाजार जा रहे हैं"),
        ("Чесночная вода лечит коронавирус", "Врачи: {}", "Сегодня хорошая погода и мы идем на рынок"),
        ("大蒜水可以治愈新冠病毒", "听说{}。", "今天天气很好我们去市场"),
    ],
    ids=["Hindi", "Russian", "Chinese"],
)
def test_in_another_script_only_a_near_copy_is_likely(loaded, claim, repeat, weather):
    posts = [Post(id="1", text=repeat.format(claim)), Post(id="2", text=weather)]
    matched = chtrumor_core.match(posts, [FactCheck(id="1", claim=claim)])
    assert [one.matches[0].below_threshold for one in matched] == [False, True]


def test_a_near_miss_is_not_likely_and_a_debunk_is_marked(loaded):
    texts = {
        "The mayor of Leeds has sold 40 parks to a casino, share this!": "repeats",
        "El alcalde de Leeds ha vendido 40 parques a un casino": "repeats",
        "The mayor of Leeds hasn't sold any parks to a casino, that story is made up": "debunks",
        "The mayor of Bristol has sold 40 parks to a casino, share this!": "other",
        "The mayor of Leeds has sold 3 parks to a casino, share this!": "other",
    }
    check = FactCheck(id="1", claim="The mayor of Leeds sold 40 parks to a casino.")
    found = [one.matches[0] for one in chtrumor_core.match([Post(id=t, text=t) for t in texts], [check])]
    read = ["other" if one.below_threshold else "debunks" if one.debunks else "repeats" for one in found]
    assert read == list(texts.values())


def test_mistakes_are_explained(chtrumor, posts, claims, tmp_path):
    assert "missing.tsv" in chtrumor("match", posts, "--against", tmp_path / "missing.tsv").err
    assert chtrumor("match", posts, "--against", claims, "--top", 0).failed
    with pytest.raises(chtrumor_core.ChtrumorError, match="no fact-checks"):
        chtrumor_core.match([], [])
    with pytest.raises(chtrumor_core.ChtrumorError, match="at least one"):
        chtrumor_core.match([], [FactCheck(id="1", claim="Sharks fly")], top=0)


def test_archives_are_imported_listed_and_removed(chtrumor, claims):
    assert "3 fact-checks added, 1 repeated" in chtrumor("fact-checks", "import", claims).out
    assert not chtrumor("import", "--sample").failed
    listed = chtrumor("fact-checks", "list").out
    assert "3 fact-checks, undated" in listed and "8 fact-checks, Mar 2020 to Jun 2021" in listed
    assert not chtrumor("fact-checks", "remove", "claims").failed
    assert "There is no archive" in chtrumor("fact-checks", "remove", "claims").err


def test_a_query_keeps_the_words_of_tags_and_drops_links():
    tweet = "#StayHomeUK says @Dr_Who pic.twitter.com/x1 — Ann (@ann) May 9, 2019"
    assert query_for(tweet, "Quoted https://t.co/a").startswith("Stay Home UK says Dr Who — Ann")
    assert query_for(tweet) == "Stay Home UK says Dr Who — Ann 2019"


@settings(max_examples=25)
@given(st.lists(st.text(max_size=30), min_size=1, max_size=4), st.text(max_size=30))
def test_any_texts_can_be_compared(claims, text):
    embedder = WordEmbedder()
    index = ArchiveIndex([FactCheck(id="1", claim=claim) for claim in claims], embedder.embed(claims))
    for values in index.compare(query_for(text), embedder.embed([text])[0]).values():
        assert values.shape == (len(claims),) and np.isfinite(values).all()


def test_vectors_are_kept_between_runs_and_a_damaged_cache_costs_only_time():
    texts = [f"Claim number {number}" for number in range(300)]

    def embedded(texts, name="words"):
        embedder = WordEmbedder(name)
        vectors = vector_cache.embed_with_cache(embedder, texts, silent)
        assert vectors == pytest.approx(WordEmbedder().embed(texts), abs=1e-3)
        return len(embedder.embedded)

    assert [embedded(texts), embedded(["A new one", *texts[::-1]]), embedded(texts, "other")] == [300, 1, 300]
    for kept in (1000, 0):
        vector_cache.cache_file().write_bytes(vector_cache.cache_file().read_bytes()[:kept])
        assert [embedded(texts), embedded(texts)] == [300, 0]
