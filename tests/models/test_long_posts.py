"""A claim counts wherever it stands, and posts in other languages go to the second network."""

import shutil
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.errors import ChtrumorWarning, DownloadError
from chtrumor_core.models.catalog.folder import ModelKind
from chtrumor_core.models.catalog.library import place_for, use_model
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.models.learning.lessons import Lesson, Lessons
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.learning.weights import save_network
from chtrumor_core.models.ranker.finishing import finished
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.ranker.training import train_ranker
from chtrumor_core.models.text.sentences import LONGEST, passages, sentence_spans
from chtrumor_core.progress import silent
from chtrumor_core.recipes.corrections import learn
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import CantJudge
from chtrumor_core.worker.tasks.scoring import Scorer
from tests.tiny_models import label_sets, ranker_posts, save_tiny_encoder
from tests.workspaces import add, assert_sources_are_true, only_sqlite, rows

CLAIM = "people say this vaccine kills today."
CHAT = [f"{post.text} today." for post in ranker_posts(40, seed=3)[1::2]]


@given(
    st.lists(st.sampled_from(["word", " ", ". ", "\n", "Dr. ", "。", "?!", "x" * 300, "\ud83d"])).map("".join)
)
def test_sentences_and_passages_leave_out_nothing(text):
    spans = sentence_spans(text)
    assert "".join("".join(text[start:end].split()) for start, end in spans) == "".join(text.split())
    assert all(0 < end - start <= LONGEST for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    runs = passages(spans, 320)
    assert {span for run in runs for span in run} == set(spans)
    assert all(run[-1][1] - run[0][0] <= 320 for run in runs)


def test_sentences_end_where_a_reader_would_end_them():
    text = "URGENT! Dr. Lund of the U.S. clinic says 2.5 million are ill. "
    text += "¿Es verdad lo que dicen?\n口罩没有用，医生说的。请转发给大家看看"
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "URGENT! Dr. Lund of the U.S. clinic says 2.5 million are ill.",
        "¿Es verdad lo que dicen?",
        "口罩没有用，医生说的。",
        "请转发给大家看看",
    ]


def trained(encoder, path, posts):
    settings = RankerSettings(
        EncoderSettings(str(encoder)), passage_characters=120, filters=16, outputs=("graded",)
    )
    network = train_ranker(settings, Schedule(10, 12, 2e-2, 0), label_sets(graded=posts))
    return save_network(path, ModelKind.RANKER, network, SeenPosts.of([]))


@pytest.fixture(scope="module")
def english(encoder_folder, tmp_path_factory):
    return trained(encoder_folder, tmp_path_factory.mktemp("english") / "model", ranker_posts(200))


@pytest.mark.parametrize("place", [0, 9, 20])
def test_the_claim_is_found_and_scored_wherever_it_stands(english, place):
    text = " ".join([*CHAT[:place], CLAIM, *CHAT[place:]])
    with_claim, without = Ranker(english).score([Post(id="1", text=text), Post(id="2", text=" ".join(CHAT))])
    assert without.score < 0.5 < with_claim.score
    assert text[with_claim.sentence.start : with_claim.sentence.end] == with_claim.sentence.text == CLAIM
    strongest = max(with_claim.phrases, key=lambda phrase: phrase.contribution)
    assert text[strongest.start : strongest.end] in CLAIM


def foreign(posts):
    """Without the words that would show them to be English."""
    return [
        replace(
            post,
            text=" ".join(w for w in post.text.split() if w not in ("the", "our", "this")),
            language="es",
        )
        for post in posts
    ]


@pytest.fixture(scope="module")
def both(english, tmp_path_factory):
    """The second network has learned the opposite of the first."""
    folder = tmp_path_factory.mktemp("both")
    flipped = [replace(post, check_worthy=not post.check_worthy) for post in ranker_posts(200)]
    second = trained(save_tiny_encoder(folder / "tiny-multilingual", seed=1), folder / "second", flipped)
    return finished(english, [], second, folder / "model", silent)


def test_each_post_goes_to_the_network_for_its_language(both):
    claim = Post(id="1", text="vaccine kills people in town today")
    scored = Ranker(both).score([replace(claim, language=language) for language in ("en", "es", "sw")])
    assert [(one.score > 0.5, one.cant_judge) for one in scored] == [
        (True, None),
        (False, None),
        (False, CantJudge.UNKNOWN_LANGUAGE),
    ]


def test_without_the_second_encoder_english_is_still_ranked(both, monkeypatch):
    def refuse(*_):
        raise DownloadError("The hub can't be reached.")

    ranker = Ranker(both)
    monkeypatch.setattr("chtrumor_core.models.ranker.model.shared_encoder", refuse)
    assert ranker.score([Post(id="1", text=CLAIM)])[0].is_check_worthy
    with pytest.warns(ChtrumorWarning, match="hub can't be reached"):
        assert ranker.score(foreign(ranker_posts(1)))[0].cant_judge is CantJudge.NOT_ENGLISH


def test_a_desks_labels_teach_both_networks(both, tmp_path):
    posts = [*ranker_posts(60, seed=4), *foreign(ranker_posts(120, seed=5))]
    lessons = Lessons(ModelKind.RANKER, [Lesson(Thread((post,)), post.id) for post in posts], len(posts))
    taught = Ranker(learn(both, lessons, tmp_path / "taught", silent))
    for fresh in (ranker_posts(40, seed=6), foreign(ranker_posts(40, seed=7))):
        assert sum(one.is_check_worthy == one.post.check_worthy for one in taught.score(fresh)) >= 32


@only_sqlite
def test_posts_scored_without_the_second_encoder_are_scored_again_once_it_is_there(store, both, monkeypatch):
    shutil.copytree(both.path, place_for(ModelKind.RANKER, "both"))
    use_model(ModelKind.RANKER, "both")
    add(store, "tips", foreign(ranker_posts(2)))

    def unjudged_after_a_start():
        scorer = Scorer(store)
        while scorer.step():
            pass
        return rows(store, "SELECT cant_judge FROM scores")

    with monkeypatch.context() as offline:
        offline.setattr(Ranker, "_other_languages", property(lambda ranker: ranker._main))
        assert unjudged_after_a_start() == [(CantJudge.NOT_ENGLISH,)] * 2
    assert unjudged_after_a_start() == [(None,)] * 2
    assert_sources_are_true(store)
