from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import logit

from chtrumor_core.models.encoders.settings import MULTILINGUAL, EncoderSettings
from chtrumor_core.models.learning.schedule import Schedule
from chtrumor_core.models.ranker.model import Ranker
from chtrumor_core.models.ranker.phrases import strongest_phrases
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.ranker.training import train_ranker
from chtrumor_core.models.text.language import cant_judge, language_of
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.records.posts import Post
from chtrumor_core.records.predictions import CantJudge
from tests.tiny_models import label_sets, ranker_posts

PIECES = [
    "word",
    " ",
    "\n ",
    "#StayHome",
    "@who",
    "50 million",
    "https://example.org/a",
    "😷",
    "𝐁𝐈𝐆",
    "—",
    "\ud83d",
]


def test_a_prepared_stretch_is_found_in_the_original():
    text = "  𝐁𝐈𝐆 news 😷 #StayHome:  50 million\nill https://example.org/x"
    traced = Preprocessing(hashtag="keep").trace(text)
    for prepared, original in {
        "BIG": "𝐁𝐈𝐆",
        "mask": "😷",
        "Home": "#StayHome",
        "<number>": "50 million",
        "ill": "ill",
        "<url>": "https://example.org/x",
    }.items():
        start = traced.text.index(prepared)
        assert text[slice(*traced.origin(start, start + len(prepared)))] == original


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join), st.randoms())
def test_phrases_are_whole_words_of_the_original_in_order(text, chance):
    traced = Preprocessing().trace(text)
    parts = [((at, at + 1), chance.uniform(-1, 1)) for at in range(len(traced.text))]
    phrases = strongest_phrases(text, traced, parts)
    assert all(first.end < second.start for first, second in pairwise(phrases))
    for phrase in phrases:
        assert text[phrase.start : phrase.end] == text[phrase.start : phrase.end].strip() != ""
        assert not (text[phrase.start - 1 : phrase.start] + text[phrase.end : phrase.end + 1]).strip()


@pytest.mark.parametrize("votes", [{}, {"ngram_vote": 0.5}])
def test_the_phrases_are_what_moves_the_score(encoder_folder, save, votes):
    settings = RankerSettings(EncoderSettings(str(encoder_folder)), windows=(2,), filters=16, **votes)
    schedule = Schedule(epochs=8, batch_size=12, learning_rate=2e-2, encoder_learning_rate=0)
    ranker = Ranker(save(train_ranker(settings, schedule, label_sets(check_worthy=ranker_posts(200)))))
    text = " people in our town say  vaccine kills in the town this is a lovely garden today in our town"
    (scored,) = ranker.score([Post(id="1", text=text)])
    up, down = (pick(scored.phrases, key=lambda phrase: phrase.contribution) for pick in (max, min))
    assert {"vaccine", "kills"} & set(text[up.start : up.end].split())
    assert {"lovely", "garden"} & set(text[down.start : down.end].split())
    without = ranker.score([Post(id="2", text=text[: p.start] + text[p.end :]) for p in (up, down)])
    assert logit(without[0].score) < logit(scored.score) < logit(without[1].score)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("https://example.org/story", None, CantJudge.ONLY_A_LINK),
        ("@who #covid19 https://example.org", "en", CantJudge.ONLY_A_LINK),
        ("😷😷 @who", None, CantJudge.NO_WORDS),
        ("", None, CantJudge.NO_WORDS),
        (
            "Las vacunas contra el coronavirus causan infertilidad, según un estudio",
            None,
            CantJudge.NOT_ENGLISH,
        ),
        ("Die Impfung verändert unsere Gene, sagt ein Arzt", "und", CantJudge.NOT_ENGLISH),
        ("口罩没有用 https://example.org", "en", CantJudge.NOT_ENGLISH),
        ("Bon courage", "fr", CantJudge.NOT_ENGLISH),
        ("They say that the vaccine is a trick", "tl", None),
        ("Italy reports 368 new coronavirus deaths, Lombardy worst hit", None, None),
        ("𝐕𝐀𝐂𝐂𝐈𝐍𝐄𝐒 𝐊𝐈𝐋𝐋", None, None),
    ],
)
def test_what_the_ranker_cannot_judge(text, language, expected):
    assert cant_judge(Post(id="1", text=text, language=language)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Die Impfung verändert unsere Gene, sagt ein Arzt", None),
        ("口罩没有用，医生说不要戴", None),
        ("Serikali imetangaza kuwa shule zote zitafungwa kuanzia kesho asubuhi", CantJudge.UNKNOWN_LANGUAGE),
        ("நாளை முதல் அனைத்து பள்ளிகளும் மூடப்படும்", CantJudge.UNKNOWN_LANGUAGE),
    ],
)
def test_a_multilingual_encoder_judges_the_languages_that_it_knows(text, expected):
    assert cant_judge(Post(id="1", text=text), EncoderSettings(MULTILINGUAL).languages) == expected


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("सरकार शुक्रवार को सभी मोबाइल नेटवर्क बंद कर देगी ताकि बाढ़ में मौतों की संख्या छिपाई जा सके", "hi"),
        ("Beber agua caliente con limón mata el coronavirus en la garganta, lo confirman los médicos.", "es"),
    ],
)
def test_a_language_is_told_from_its_neighbours(text, code):
    assert language_of(Post(id="1", text=text)) == code
