from hypothesis import given
from hypothesis import strategies as st

from chtrumor_core.datasets import without
from chtrumor_core.records.posts import Post


def tweet_id(number):
    return None if number is None else str(500000000000000001 + number)


def post(number, text=None, parent=None, thread=None):
    return Post(
        id=tweet_id(number),
        text=text or f"text {number}",
        parent_id=tweet_id(parent),
        conversation_id=tweet_id(thread),
    )


def test_a_source_takes_its_whole_thread():
    shared = [post(1), post(2, parent=1), post(3, parent=2), post(4, parent=99, thread=1)]
    other = [post(5, thread=5), post(6, parent=5, thread=5)]
    assert without(shared + other, [post(1, "another release's text")]) == other
    assert without(shared + other, [post(70, "text 1")]) == other
    assert without(shared + other, [post(71, parent=1, thread=1)]) == other


def test_a_shared_reply_goes_alone():
    posts = [post(1), post(2, parent=1), post(3, parent=1)]
    assert without(posts, [post(2)]) == [posts[0], posts[2]]


def test_text_overlaps_despite_links_escapes_and_case():
    kept = post(2, "Soup & rest cure it in 3 days")
    posts = [post(1, '"Soup &amp; rest"\ncure it in 2 days https://t.co/abc'), kept]
    assert without(posts, [post(9, "“soup & rest” cure it in 2 days https://t.co/xyz")]) == [kept]


def test_a_repost_overlaps_with_its_original_and_with_other_reposts():
    reposts = [post(1, "RT @ann: The dam broke"), post(2, "RT @bo: RT @ann: The dam broke")]
    other = post(3, "Art @ann: the dam broke")
    assert without([*reposts, other], [post(4, "The dam broke")]) == [other]
    assert without(reposts[:1], reposts[1:]) == []


def test_equal_replies_and_wordless_posts_are_no_overlap():
    posts = [post(1, "https://t.co/abc"), post(2, "Source?", parent=1)]
    assert without(posts, [post(8, "😷"), post(9, "Source?", parent=8), post(10, "Source?")]) == posts


def test_row_numbers_of_different_files_are_no_overlap():
    posts = [Post(id="1", text="one thing"), Post(id="2", text="a reply", parent_id="1")]
    assert without(posts, [Post(id="1", text="something else")]) == posts
    assert without(posts, posts) == []


numbers = st.integers(0, 12)
streams = st.lists(
    st.builds(
        post, numbers, st.sampled_from(["a", "b", "c", None]), st.none() | numbers, st.none() | numbers
    ),
    unique_by=lambda post: post.id,
)


@given(streams, streams)
def test_no_held_out_id_survives_and_order_is_kept(posts, held_out):
    kept = without(iter(posts), iter(held_out))
    assert not {post.id for post in kept} & {post.id for post in held_out}
    assert kept == [post for post in posts if post in kept]
    assert without(kept, held_out) == kept
    assert without(posts, []) == posts
