"""`chtrumor collect run` with its worker, which is a process of its own."""

import pytest

from chtrumor_core.desk.posts.streams import find_stream
from chtrumor_core.desk.queue.queue import scoring_state
from tests.commands.conftest import models  # noqa: F401

pytestmark = pytest.mark.slow


def test_it_ends_once_the_last_posts_are_scored(store, x, chtrumor, models):  # noqa: F811
    x.posts(12)
    chtrumor("collect", "add", "x-search", "covid", "--cap", 12)
    ran = chtrumor("collect", "run")
    assert "Collector 1 is finished: 12 of 12 posts" in ran.out
    assert "warning" not in ran.err
    assert scoring_state(store, find_stream(store, "X: covid"), models.ranker.id, 0).scored == 12


def test_a_ranker_that_fails_is_reported_and_the_posts_are_kept(store, x, chtrumor, home):
    (home / "models").mkdir()
    (home / "models" / "ranker-in-use.txt").write_text("missing")
    x.posts(10)
    chtrumor("collect", "add", "x-search", "covid", "--cap", 10)
    ran = chtrumor("collect", "run")
    assert "10 of 10 posts" in ran.out
    assert "warning: The posts are stored, but not all are scored yet" in ran.err


def test_without_a_started_collector_it_says_what_to_do(chtrumor):
    ran = chtrumor("collect", "run")
    assert ran.failed
    assert "chtrumor collect add" in ran.err
