"""One thread, from what people paste."""

import io
import random

import pytest

from chtrumor_core.errors import InputError
from chtrumor_core.readers import limits
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.pasted import Split, read_pasted_thread
from chtrumor_core.records.conversations import find_threads
from chtrumor_core.records.posts import Post, Stance, is_distinctive_id
from chtrumor_core.writers.records import post_to_record, write_json_lines


def shape(text, split=None):
    """Each post's author, text, and the place of the one that it answers."""
    posts = read_pasted_thread(text, split).thread.posts
    places = {post.id: place for place, post in enumerate(posts)}
    return [(post.author, post.text, places.get(post.parent_id)) for post in posts]


NESTED = [("ann", "Wells shut", None), ("ben", "Says who?", 0), ("ann", "A friend", 1), ("cy", "No", 0)]


@pytest.mark.parametrize(
    "text",
    [
        "@ann: Wells shut\n@ben: Says who?\n  @ann: A friend\n@cy: No",
        "\ufeff@ann: Wells shut \r\n\t@ben: Says who?\r\n\t\t@ann: A friend\r\n\t@cy: No\r\n\r\n",
        "@ann: Wells shut\n> @ben: Says who?\n> > @ann: A friend\n>@cy: No",
        "@ann: Wells shut\n\n> @ben: Says who?\n>\n>> @ann: A friend\n\n> @cy: No",
        "@ann: Wells shut\n&gt; @ben: Says who?\n&gt;&gt; @ann: A friend\n&gt; @cy: No",
        "- @ann: Wells shut\n- @ben: Says who?\n\xa0\xa0\xa0\xa0- @ann: A friend\n - @cy: No",
        "1. @ann: Wells shut\n2. @ben: Says who?\n   ↳ @ann: A friend\n3) @cy: No",
        "@ann: Wells shut\n├─ @ben: Says who?\n│  └─ @ann: A friend\n└─ @cy: No",
        "@ann:\nWells shut\n@ben:\nSays who?\n  @ann:\n  A friend\n@cy:\nNo",
        "Ann Oak (@ann): Wells shut\nBen (@ben): Says who?\n  Ann Oak (@ann): A friend\n@cy : No",
        "ann: Wells shut\nben: Says who?\n  ann: A friend\ncy: No",
        "id\tauthor\ttext\tparent\n1\tann\tWells shut\t\n2\tben\tSays who?\t1\n"
        "3\tann\tA friend\t2\n4\tcy\tNo\t1",
    ],
)
def test_every_way_of_typing_a_thread_reads_alike(text):
    assert shape(text) == NESTED


def test_what_only_looks_like_a_mark_stays_in_the_text():
    texts = ["BREAKING: wells shut", "@ann is that so?", "Update: no", ">5000 ill", "-5 degrees", "RT @a: b"]
    assert shape("\n".join(texts)) == [(None, text, 0 if at else None) for at, text in enumerate(texts)]
    assert shape("BREAKING: shut\nAnn: So?\nBen: No")[:2] == [
        (None, "BREAKING: shut", None),
        ("Ann", "So?", 0),
    ]


def test_paragraphs_are_posts_unless_they_only_group_lines_or_the_user_says_otherwise():
    prose = "To stay well:\n- gargle\n- eat garlic\n\nSays who?\nReally\n\nNo"
    assert [text for _, text, _ in shape(prose)] == [
        "To stay well:\n- gargle\n- eat garlic",
        "Says who?\nReally",
        "No",
    ]
    assert len(shape(prose, Split.LINES)) == 6
    grouped = "Wells shut\n\nSays who?\nNo\nYes"
    assert (len(shape(grouped)), len(shape(grouped, Split.PARAGRAPHS))) == (4, 2)


@pytest.mark.parametrize(
    "text",
    [
        "@ann: Wells shut.\nShare this!\n@ben: Says who?\n@cy: No",
        "Wells shut.\nShare this!\n@ben: Says who?\n@cy: No",
        "Ann: Wells shut.\nShare this!\nBen: Says who?\nCy: No",
        "Wells shut.\nShare this!\n\nSays who?\nNo",
    ],
)
def test_a_typed_post_of_several_lines_is_one_post(text):
    assert [text for _, text, _ in shape(text)] == ["Wells shut.\nShare this!", "Says who?", "No"]


@pytest.mark.parametrize(
    ("text", "after"),
    [
        ("Deaths so far\n12", "3:45 PM · Mar 14, 2020\n9 Views\n4"),
        ("It began in\n2019", "3\n1.2K"),
        ("Deaths:\n12", "3"),
        ("Deaths so far\n12", "1\n2\n3\n40"),
        ("They paid\n100,000", ""),
    ],
)
def test_a_post_from_x_keeps_a_number_on_its_last_line(text, after):
    header = "Ann\n@ann" if "PM" in after else "Ann\n@ann\n·\n3h"
    assert shape(f"{header}\n{text}\n{after}\nBen\n@ben\n·\n2h\nNo")[0] == ("ann", text, None)


X_PAGE = """Home
Explore
My Name
@me
Post

See new posts
Conversation
Ann Oak

@ann
Wells shut, says
@council
, from today.

Share this!
Image
Quote
The Council
@council
·
Mar 13
Tests are under way
3:45\u202fPM · Mar 14, 2020
·
1.2M
 Views
12
1.4K
Relevant
View quotes
Post your reply
Reply
Ben
@ben
·
Mar 14, 2020
Says who? I asked at the
Show more
3
1,204
Show replies
Soap Shop
@soap
Ad
Buy soap
5K
Cy 🌻 @cy · 2h
Replying to
@ben
 and
@ann
100
7
Di
@di
·
14 Mar
0:14 / 1:02
2
Discover more
Sourced from across X
Ed
@ed
·
1h
Something else
"""


def test_a_page_from_x_loses_its_menus_counts_and_adverts():
    assert shape(X_PAGE) == [
        ("ann", "Wells shut, says @council, from today.\n\nShare this!", None),
        ("ben", "Says who? I asked at the", 0),
        ("cy", "100", 1),
        ("di", "", 0),
    ]
    posts = read_pasted_thread(X_PAGE).thread.posts
    assert posts[0].quoted_text == "Tests are under way"
    assert [(post.has_media, post.cut_off) for post in posts] == [(1, 0), (0, 1), (0, 0), (1, 0)]
    assert shape(X_PAGE[X_PAGE.index("Ann Oak") :]) == shape(X_PAGE[X_PAGE.index("@ann") :]) == shape(X_PAGE)


def test_a_selection_from_x_may_start_anywhere():
    replies = "Ben\n@ben\n·\n2h\nSays who?\n3\nCy\n@cy\n·\n1h\nNo"
    assert shape(replies) == [("ben", "Says who?", None), ("cy", "No", 0)]
    assert shape(f"Wells shut\n{replies}")[:2] == [(None, "Wells shut", None), ("ben", "Says who?", 0)]
    about_a_reply = "Ann\n@ann\n·\n3h\nAsk\n@council\n4\nDi\n@di\nI did\n15:45 · 14 Mar 2020\n9 Views\n"
    assert shape(about_a_reply + replies) == [
        ("ann", "Ask @council", None),
        ("di", "I did", 0),
        ("ben", "Says who?", 1),
        ("cy", "No", 1),
    ]


def test_our_json_lines_keep_their_ids_and_labels_and_the_longest_thread_is_taken():
    source = Post(id="1240000000000000001", text="Wells shut", author="ann")
    reply = Post(id="1240000000000000002", text="No", parent_id=source.id, stance=Stance.DENY)
    out = io.BytesIO()
    write_json_lines(map(post_to_record, [Post(id="7", text="Other"), reply, source]), out)
    pasted = read_pasted_thread(out.getvalue().decode() + '{"id": "9"}')
    assert pasted.thread.posts == (source, reply)
    assert [note[:19] for note in pasted.notes] == ["Line 4 was left out", "There are 2 threads"]
    assert shape('{"text": "Wells shut"}\n{"text": "No"}') == [(None, "Wells shut", None), (None, "No", 0)]


def test_it_says_when_a_reply_stands_in_for_the_source():
    pasted = read_pasted_thread("id,text,parent_id\n1,,\n2,Says who?,1\n3,No,1")
    assert pasted.thread.source.text == "Says who?"
    assert [note[:26] for note in pasted.notes] == [
        "Line 2 was left out: no te",
        "The source post is missing",
    ]


def test_equal_replies_are_different_posts_within_a_thread_and_between_two():
    one, other = (
        read_pasted_thread(f"{source}\nSource?\nSource?").thread for source in ("A claim", "Another")
    )
    assert len({post.id for post in (*one.posts, *other.posts)}) == 6
    assert read_pasted_thread("A claim\r\nSource?\r\nSource?\r\n").thread == one


@pytest.mark.parametrize(
    ("text", "error", "words"),
    [
        (" \n>\n", InputError, "no post"),
        ("https://x.com/ann/status/1240000000000000001", InputError, "fetch the conversation"),
        ("Fine\n" + "a" * 40_000, InputError, "In post 2, the text has 40,000"),
        ('{"id": "1"}', InputError, "^The pasted text"),
        ("id,said,parent_id\n1,Shut,\n2,No,1", InputError, "no column.*'parent_id'. To change that, edit"),
        ("a\n" * (limits.PASTED_POSTS + 1), LimitError, "1,000 posts"),
        ("".join(f'{{"text": "Post {n}"}}\n' for n in range(1001)), LimitError, "1,000 posts"),
        ("\n" * (limits.PASTED_LINES + 1), LimitError, "50,000 lines"),
        ("a" * (limits.PASTED_CHARACTERS + 1), LimitError, "1,000,000 characters"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_refused_with_its_cause(text, error, words):
    with pytest.raises(error, match=words):
        read_pasted_thread(text)


def test_any_jumble_is_one_thread_that_a_stream_would_find_again_or_is_refused():
    pieces, dice, read = [*X_PAGE.splitlines(), "> a", "  @b:", "- c", "\0\ud83d", "{"], random.Random(4), 0
    for _ in range(400):
        try:
            thread = read_pasted_thread("\n".join(dice.choices(pieces, k=dice.randint(1, 40)))).thread
        except InputError:
            continue
        read += 1
        assert find_threads(thread.posts) == [thread]
        assert all(is_distinctive_id(post.id) for post in thread.posts)
    assert read > 350
