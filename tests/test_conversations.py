from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.records.conversations import find_threads, is_reply, reply_tree
from chtrumor_core.records.posts import Post


def post(name, parent=None, conversation=None, minute=None):
    time = None if minute is None else datetime(2020, 3, 1, tzinfo=UTC) + timedelta(minutes=minute)
    return Post(id=name, text=name, parent_id=parent, conversation_id=conversation, created_at=time)


def ids(posts):
    return [[one.id for one in thread.posts] for thread in find_threads(posts)]


def tree(*posts):
    (thread,) = find_threads(posts)
    return [(b.post.id, b.parent_id, b.depth, b.parent_missing) for b in reply_tree(thread)]


def test_the_source_comes_first_then_replies_by_time_then_undated_ones():
    posts = [post("u", "s"), post("b", "a", minute=3), post("lone"), post("a", "s", minute=1)]
    assert ids([*posts, post("s", minute=9)]) == [["s", "a", "b", "u"], ["lone"]]


def test_the_tree_is_in_reading_order():
    posts = post("s"), post("a", "s"), post("b", None, "s"), post("a1", "a"), post("a2", "a")
    assert tree(*posts) == [
        ("a", "s", 1, False),
        ("a1", "a", 2, False),
        ("a2", "a", 2, False),
        ("b", "s", 1, False),
    ]


def test_a_reply_whose_parent_is_missing_hangs_under_the_source_and_keeps_its_replies():
    assert tree(post("b", "a", "s"), post("a", "gone", "s"), post("s")) == [
        ("a", "s", 1, True),
        ("b", "a", 2, False),
    ]


def test_replies_to_a_missing_source_stay_together():
    (thread,) = find_threads([post("b", "gone", minute=2), post("a", "gone", minute=1)])
    assert thread.id == "a"
    assert is_reply(thread.source)
    assert not is_reply(post("s", "s", "s"))


def test_a_cycle_loses_no_post():
    assert tree(post("s"), post("a", "b", "s"), post("b", "a", "s")) == [
        ("a", "s", 1, True),
        ("b", "a", 2, False),
    ]
    assert tree(post("a", "b"), post("b", "a")) == [("b", "a", 1, False)]


def test_a_chain_deeper_than_functions_can_nest():
    chain = [post("0"), *(post(str(n), str(n - 1)) for n in range(1, 5001))]
    assert tree(*reversed(chain))[-1] == ("5000", "4999", 5000, False)


def test_tweets_of_one_second_are_in_the_order_of_their_ids():
    posts = [post("s"), post("100000000000", "s", minute=1), post("99999999999", "s", minute=1)]
    assert ids(posts) == ids(reversed(posts)) == [["s", "99999999999", "100000000000"]]


LINK = st.none() | st.integers(0, 11).map(str)


@given(st.lists(st.tuples(LINK, LINK), max_size=9), st.randoms())
def test_any_links_in_any_order_give_the_same_whole_threads(links, chance):
    posts = [post(str(n), parent, conversation, n) for n, (parent, conversation) in enumerate(links)]
    found = ids(posts)
    assert sorted(name for thread in found for name in thread) == [one.id for one in posts]
    assert sorted(ids(chance.sample(posts, len(posts)))) == sorted(found)
    for thread in find_threads(posts):
        depths = {thread.id: 0}
        for branch in reply_tree(thread):
            assert branch.post.id not in depths
            assert branch.depth == depths[branch.parent_id] + 1
            depths[branch.post.id] = branch.depth
        assert len(depths) == len(thread.posts)
