import json
import re
from collections import Counter
from datetime import UTC, datetime

import pytest

from chtrumor_core.models.claims.grouping.wording import Wording
from chtrumor_core.paths import ASSETS, SAMPLE
from chtrumor_core.readers import ReadReport, read_posts
from chtrumor_core.records.posts import Stance, Veracity


@pytest.fixture(scope="module")
def posts():
    return {post.id: post for post in read_posts(SAMPLE)}


@pytest.fixture(scope="module")
def top_level(posts):
    return [post for post in posts.values() if post.parent_id is None]


@pytest.fixture(scope="module")
def replies(posts):
    return [post for post in posts.values() if post.parent_id is not None]


def test_every_line_is_read_as_written():
    report = ReadReport()
    posts = list(read_posts(SAMPLE, report=report))
    rows = [json.loads(line) for line in SAMPLE.read_text(encoding="utf-8").splitlines()]

    assert (report.warnings, report.rejected, report.repeated_count) == ([], [], 0)
    for row, post in zip(rows, posts, strict=True):
        row["created_at"] = datetime.fromisoformat(row["created_at"])
        assert {key: getattr(post, key) for key in row} == row


def test_every_post_is_marked_invented_and_points_nowhere_real(posts):
    authors = {post.author for post in posts.values()}
    for post in posts.values():
        assert post.invented
        assert post.url is None
        assert set(re.findall(r"https?://([^/\s]+)", post.text)) <= {"example.org"}
        assert set(re.findall(r"@(\w+)", post.text)) <= authors


def test_posts_are_distinct_tweets_of_the_period(posts):
    assert len({post.text for post in posts.values()}) == len(posts)
    for post in posts.values():
        assert len(post.text) <= 280
        assert datetime(2020, 1, 1, tzinfo=UTC) < post.created_at < datetime(2022, 1, 1, tzinfo=UTC)


def test_only_top_level_posts_are_labelled_for_check_worthiness(top_level, replies):
    labels = Counter(post.check_worthy for post in top_level)
    assert set(labels) == {True, False}
    assert labels[True] < labels[False]
    assert {reply.check_worthy for reply in replies} == {None}


def test_a_reply_follows_its_parent_and_addresses_it(posts, replies):
    for reply in replies:
        parent = posts[reply.parent_id]
        assert reply.conversation_id == parent.conversation_id
        assert reply.created_at > parent.created_at
        assert reply.author == parent.author or reply.text.startswith(f"@{parent.author} ")


def test_a_dozen_threads_have_depth_and_labels(posts, top_level, replies):
    def depth(post):
        return 1 + depth(posts[post.parent_id]) if post.parent_id else 0

    sizes = Counter(reply.conversation_id for reply in replies)
    assert len(sizes) == 12
    assert all(8 <= size <= 25 for size in sizes.values())
    assert {reply.conversation_id for reply in replies if depth(reply) >= 5} == set(sizes)

    assert {post.id for post in posts.values() if post.veracity} == set(sizes)
    assert {post.id for post in top_level if post.stance} == set(sizes)
    assert {posts[source].veracity for source in sizes} == set(Veracity)
    stances = Counter(reply.stance for reply in replies)
    assert set(stances) == set(Stance)
    assert stances.most_common(1)[0][0] == Stance.COMMENT


def test_it_has_repeats_and_other_languages(top_level):
    assert len({Wording.of(post).key for post in top_level}) == len(top_level) - 5
    assert len({post.language for post in top_level} - {None, "en"}) == 8


def test_the_description_gives_the_right_counts(top_level, replies):
    description = (ASSETS / "sample.md").read_text(encoding="utf-8")
    assert f"{len(top_level)} posts" in description
    assert f"{len(replies)} replies" in description
    assert f"({sum(post.check_worthy for post in top_level)} do)" in description
