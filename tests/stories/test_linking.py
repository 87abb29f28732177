"""The clustering, and `chtrumor group`."""

import json
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.models.claims.stories.files import group_posts
from chtrumor_core.models.claims.stories.linking import READINGS_PER_CLAIM, Group, Point, link
from chtrumor_core.models.claims.verifies import Reading
from chtrumor_core.progress import silent
from chtrumor_core.records.posts import Post
from tests.embedders import UnsureVerifier, WordEmbedder
from tests.stories.rumours import BANKS, WELLS, arrive, story
from tests.workspaces import only_sqlite, post


@given(st.lists(st.tuples(st.floats(0, 3), st.booleans()), min_size=1, max_size=12))
def test_each_group_is_in_one_story_and_no_story_has_two_decided_groups(given_groups):
    groups = [
        Group([Point("", None, np.array([np.cos(angle), np.sin(angle)]), 0)], is_decided, is_new=True)
        for angle, is_decided in given_groups
    ]
    stories = link(groups, UnsureVerifier())
    assert sorted(at for one in stories for at in one) == list(range(len(groups)))
    assert all(sum(groups[at].is_decided for at in one) <= 1 for one in stories)


class FirstLetterVerifier(UnsureVerifier):
    def read(self, pairs):
        self.pairs += pairs
        return [Reading(20 if one[0] == other[0] else -20, False) for one, other in pairs]


def at_angle(text, angle, claims=1):
    return Group([Point(text, None, np.array([np.cos(angle), np.sin(angle)]), 0)] * claims, is_new=True)


def test_the_verifier_decides_on_both_sides_of_the_bar():
    apples = at_angle("apple", 0, claims=2)
    groups = [apples, at_angle("berry", -np.arccos(0.57)), at_angle("acorn", np.arccos(0.47))]
    assert link(groups, UnsureVerifier()) == [[0, 1], [2]]
    assert link(groups, FirstLetterVerifier()) == [[0, 2], [1]]


def test_a_story_of_just_two_claims_needs_more_evidence():
    pair = [at_angle("apple", 0), at_angle("acorn", np.arccos(0.57))]
    assert link(pair, UnsureVerifier()) == [[0], [1]]
    assert link(pair, FirstLetterVerifier()) == [[0, 1]]
    assert link([*pair, at_angle("berry", np.arccos(0.57) / 2)], UnsureVerifier()) in (
        [[0, 1, 2]],
        [[0, 2, 1]],
    )


def test_a_pair_far_above_the_bar_is_linked_unread():
    verifier = FirstLetterVerifier()
    assert link([at_angle("apple", 0), at_angle("berry", 0.1)], verifier) == [[0, 1]]
    assert verifier.pairs == []


def test_the_verifiers_work_is_bounded_by_the_new_claims():
    verifier = FirstLetterVerifier()
    vectors = np.hstack([np.full((40, 1), 0.55**0.5), 0.45**0.5 * np.eye(40)])  # every pair is doubtful
    groups = [Group([Point(chr(0x4E00 + n), None, vectors[n], 0)], is_new=n >= 30) for n in range(40)]
    assert len(link(groups, verifier)) == 40
    assert len(verifier.pairs) == 10 * READINGS_PER_CLAIM


def test_posts_that_share_only_the_streams_subject_stay_apart():
    subject = "new virus outbreak news latest today"
    posts = [Post(id=str(n), text=f"{subject} {n} a{n}x {n + 500} {n + 900}") for n in range(120)]
    few, many = (
        group_posts(some, WordEmbedder(), WordEmbedder(), UnsureVerifier(), silent)
        for some in (posts[:4], posts)
    )
    assert len({one.story for one in few}) == 1
    assert len({one.story for one in many}) > 60


@only_sqlite
def test_a_file_is_grouped_as_the_worker_groups_it(store):
    texts = [f"{WELLS} angry soldiers", f"{BANKS} next monday", f"{WELLS} some farmers", "So fake", "So true"]
    texts += [f"RT @ann: {texts[1]}", f"{BANKS} early june"]
    arrive(store, dict(enumerate(texts)))
    grouped = group_posts(
        [post(n, text=text) for n, text in enumerate(texts)],
        WordEmbedder(),
        WordEmbedder(),
        UnsureVerifier(),
        silent,
    )
    assert [one.claim for one in grouped] == ["c1", "c2", "c3", "c4", "c5", "c2", "c7"]
    assert [one.story for one in grouped] == ["s1", "s2", "s1", "s4", "s5", "s2", "s2"]
    assert [one.story for one in grouped] == [f"s{story(store, n).id}" for n in range(len(texts))]


@pytest.mark.real_encoder
def test_the_command_joins_languages_and_stores_nothing(tmp_path, home):
    (tmp_path / "posts.csv").write_text(
        "id,text\na,The government will freeze all bank accounts on Monday\n"
        "b,El gobierno va a congelar todas las cuentas bancarias el lunes\n"
        "c,政府将在周一冻结所有银行账户\nd,Drinking hot lemon water cures the flu\n",
        encoding="utf-8",
    )
    command = [sys.executable, "-m", "chtrumor_core", "group", tmp_path / "posts.csv", "--format", "jsonl"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    found = [tuple(json.loads(line).values()) for line in lines]
    assert found == [("a", "c1", "s1"), ("b", "c2", "s1"), ("c", "c3", "s1"), ("d", "c4", "s4")]
    assert not list(home.glob("*.db"))
