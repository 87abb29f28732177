"""A thread model that a release saved still says what it said then. This downloads roberta-base."""

from pathlib import Path

import pytest

from chtrumor_core import Post, read_threads

pytestmark = pytest.mark.real_encoder

TEXTS = (
    "Officials close the bridge after a crack is found",
    "Is there a source for this?",
    "Fake, I just drove over it",
    "Stay safe everyone",
)


def test_a_folder_of_format_1_reads_as_it_did():
    posts = [Post(id=str(n), text=text, parent_id="0" if n else None) for n, text in enumerate(TEXTS)]
    (reading,) = read_threads(posts, model=Path(__file__).parent / "released" / "thread")
    assert reading.verdict == "true"
    for found, then in (
        (reading.veracity.values(), [0.423, 0.265, 0.312]),
        ((post.attention for post in reading.posts), [0.147, 0.303, 0.376, 0.174]),
        ((post.stance["deny"] for post in reading.posts), [0.013, 0.007, 0.619, 0.015]),
    ):
        assert list(found) == pytest.approx(then, abs=2e-3)
