import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.cues import thread_cues
from chtrumor_core.records.posts import Post, Thread


@pytest.mark.parametrize(
    ("text", "prepared"),
    [
        ("Mayor orders 50 million masks @cityhall #Masks", "Mayor orders <number> masks <account> <hashtag>"),
        ("Up 3.5% from 1,200, or 12 per cent", "Up <number> from <number>, or <number>"),
        ("It cost £5k, $ 20bn or 9$", "It cost <number>, <number> or <number>"),
        ("Corona 19, COVID-19, SARS-CoV-2, 2019-nCoV", "Corona 19, COVID-19, SARS-CoV-2, 2019-nCoV"),
        ("5G did not cause H1N1", "5G did not cause H1N1"),
        ("#COVID-19 #Corona_virus #covid19 #covidiots", "coronavirus coronavirus coronavirus <hashtag>"),
        ("Read https://example.org/2020#top or www.example.org", "Read <url> or <url>"),
        ("Write to desk@example.org, not @desk@example.social.", "Write to desk@example.org, not <account>."),
        ("𝐔𝐑𝐆𝐄𝐍𝐓\n\nit’s “over”😷", 'URGENT it\'s "over" face with medical mask'),
        ("👩\u200d⚕️ says so", "woman health worker says so"),
        (" \n", ""),
    ],
)
def test_segment_to_token(text, prepared):
    assert Preprocessing().apply(text) == prepared


def test_each_kind_can_be_kept_or_removed():
    choices = Preprocessing(url="remove", hashtag="keep", number="keep", virus_root=False)
    text = "@who: 12 ill https://example.org #NHSStayHome_now #Covid19"
    assert choices.apply(text) == "<account>: 12 ill NHS Stay Home now Covid19"
    assert choices.added_tokens == ("<account>",)


@given(st.text(st.characters() | st.sampled_from("#@1.,%$ \u200d\ufe0f👩🏽🇩")))
def test_any_text_becomes_one_line(text):
    prepared = Preprocessing(hashtag="keep").apply(text)
    assert prepared == " ".join(prepared.split())


def test_cues_keep_the_order_that_saved_models_rely_on():
    posts = (
        Post(id="s", text="Garlic cures flu https://example.org", author="ann"),
        Post(id="a", text="Garlic? Not true", parent_id="s"),
        Post(id="b", text="My source agrees", parent_id="a", author="ann"),
    )
    source, denial, defence = thread_cues(Thread(posts))
    assert source == [1, 0, 0, 0, 0, 1, 0, 0, 0]
    assert denial[:3] + denial[4:] == [0, 1, 0, 1, 0, 1, 1, 0]
    assert 0 < denial[3] < 1
    assert defence == [0, 0, 1, 0, 0, 0, 0, 0, 1]


_LONG_RUNS = r"""
from chtrumor_core.models.catalog.seen import SeenPosts
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.models.text.segments import Preprocessing
from chtrumor_core.models.threads.cues import thread_cues

for unit in ("1", "@", "#", "1,", "#1", "@a.", " ", "1k", "$ ", "\u200d", "\U0001f600\u200d"):
    post = Post(id="1", text=unit * 32_000 + "x")
    Preprocessing(hashtag="keep").apply(post.text)
    thread_cues(Thread((post,)))
    SeenPosts.of([post])
print("done")
"""


def test_long_runs_of_one_character_do_not_hang():
    # In a process of its own, as nothing else can stop a regular expression.
    assert subprocess.check_output([sys.executable, "-c", _LONG_RUNS], text=True, timeout=60) == "done\n"
