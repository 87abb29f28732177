from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.metrics.wording import weight
from chtrumor_core.records.labels import Labels
from chtrumor_core.records.posts import Stance, Thread
from chtrumor_core.ui.thread.charts import stance_timeline, tree_graph, why_not_by_time
from chtrumor_core.ui.thread.plots import post_hover
from chtrumor_core.ui.thread.tree.rows import tree_rows
from tests.thread_page.readings import reading_of
from tests.workspaces import post, tweet_id


@pytest.mark.slow
@given(st.lists(st.none() | st.integers(0, 14), min_size=1, max_size=12))
def test_the_graph_gives_every_post_a_place_of_its_own_whatever_its_parent(parents):
    thread = Thread((post(0), *(post(number, parent) for number, parent in enumerate(parents, 1))))
    graph = tree_graph(thread, reading_of(thread), {thread.id: Stance.SUPPORT})
    marks = [
        xy for trace in graph.data if trace.mode == "markers" for xy in zip(trace.x, trace.y, strict=True)
    ]
    assert len(marks) == len(set(marks)) == len(thread.posts)
    assert sum(trace.x.count(None) for trace in graph.data if trace.mode == "lines") == len(parents)


def test_the_tree_says_what_its_indentation_cannot():
    chain = [post(number, number - 1, author=f"user{number}") for number in range(1, 48)]
    odd = [post(50, 99), post(51, 52), post(52, 51, text=""), post(53, 0)]
    thread = Thread((post(0), *chain, *odd))
    rows = {row["id"]: row for row in tree_rows(thread, reading_of(thread, left_out=1), Labels(()))}
    assert len(rows) == len(thread.replies)
    assert rows[tweet_id(47)]["indent"] == 5 and "47 deep, answers @user46" in rows[tweet_id(47)]["facts"]
    assert [rows[post.id]["number"] for post in thread.replies] == list(range(1, 52))
    assert "parent missing" in rows[tweet_id(50)]["facts"]
    assert "parent unclear" in rows[tweet_id(51)]["facts"]
    assert "(no text)" in rows[tweet_id(52)]["body"]
    assert "not read" in rows[tweet_id(53)]["chip"] and "weight" not in rows[tweet_id(53)]


@pytest.mark.parametrize(
    ("hours", "reason"),
    [([1, 2], None), ([None, None], "no times"), ([1, 2, None], "1 reply has no time"), ([1, 1], "one time")],
)
def test_stances_go_by_reply_order_unless_every_reply_has_a_time(hours, reason):
    times = [hour and datetime(2020, 3, 1, hour, tzinfo=UTC) for hour in hours]
    replies = [post(number, 0, created_at=time) for number, time in enumerate(times, 1)]
    why_not = why_not_by_time(replies)
    assert reason in why_not if reason else not why_not
    chart = stance_timeline(replies, {one.id: Stance.DENY for one in replies}, by_time=not why_not)
    (denials,) = chart.select_traces({"name": f"Deny: {len(replies)}"})
    assert denials.y == tuple(range(1, len(replies) + 1))
    assert list(denials.x) == (list(denials.y) if reason else times)


def test_hovers_hold_no_markup_of_the_post_and_small_weights_are_not_zero():
    assert post_hover(post(1, text="<i>$1</i> %{x}")) == "&lt;i&gt;&#36;1&lt;/i&gt; &#37;{x}"
    assert [weight(one) for one in (0.123, 0.0004, 0.00001)] == ["12.3%", "0.04%", "<0.01%"]
