import json

import pytest

from chtrumor_core.errors import InputError
from chtrumor_core.readers import (
    ColumnsError,
    limits,
    post_from_mastodon,
    posts_from_bluesky_thread,
    posts_from_x_page,
    read_posts,
)
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.records.posts import Stance

A, B, C = "1240111222333444555", "1240111222333444666", "1240111222333444777"
ONE, TWO = {"id": "1", "text": "One"}, {"id": "2", "text": "Two"}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    "content",
    [
        lines(ONE, TWO),
        lines(ONE, TWO).replace("\n", ""),
        json.dumps(ONE, indent=2) + "\n" + json.dumps(TWO, indent=2),
        json.dumps([ONE | {"likes": float("nan")}, TWO]),
        lines(ONE, {"limit": {"track": 3}}, {"meta": {"result_count": 0}}, TWO).encode("utf-16"),
        json.dumps([ONE, TWO], indent=2),
        f'{{"status": "ok",\n"results": [\n{json.dumps(ONE)},\n{json.dumps(TWO)}\n]}}',
        {"status": "ok", "results": [ONE, TWO]},
        {"id": {"0": 1, "1": 2}, "text": {"0": "One", "1": "Two"}},
        {"columns": ["id", "text"], "data": [[1, "One"], [2, "Two"]]},
        {"1": {"text": "One"}, "2": {"tweet_text": "Two", "meta": {}}},
    ],
)
def test_wrappings(read, report, content):
    assert [(post.id, post.text) for post in read(content)] == [("1", "One"), ("2", "Two")]
    assert not report.rejected


@pytest.mark.parametrize(
    "bad", ['{"id": "9", "text": "Cut', '{"id": ', "oops", '{"a":' * 5000, '{"id": "9"}']
)
def test_a_bad_line_costs_only_itself(read, report, bad):
    assert [post.id for post in read(lines(ONE) + bad + "\n" + lines(TWO))] == ["1", "2"]
    assert [rejection.line for rejection in report.rejected] == [2]


@pytest.fixture(params=["whole", "streamed"])
def either_parser(request, monkeypatch):
    if request.param == "streamed":
        monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", 0)


@pytest.mark.parametrize("bad", ["oops", "[" * 100_000, '{"a": 1,}'], ids=["word", "deep", "comma"])
@pytest.mark.parametrize("indent", [None, 2])
def test_a_damaged_document_is_refused(read, either_parser, bad, indent):
    rows = [{"id": n, "text": "BAD" if n == 10 else f"Post {n}"} for n in range(50)]
    with pytest.raises(InputError, match="is not valid JSON"):
        read(json.dumps(rows, indent=indent).replace('"BAD"', bad))


@pytest.mark.parametrize("indent", [None, 2])
def test_json_under_a_comment_is_never_read_as_lines_of_text(read, indent):
    with pytest.raises(InputError, match="not valid JSON at line 1"):
        read(f"// saved today\n{json.dumps([ONE, TWO], indent=indent)}")


@pytest.mark.parametrize(
    "dump", [lambda rows: lines(*rows), json.dumps, lambda rows: json.dumps({"posts": rows})]
)
def test_a_file_may_be_larger_than_any_one_record(read, either_parser, monkeypatch, dump):
    monkeypatch.setattr(limits, "JSON_RECORD_CHARACTERS", 2**18)
    rows = [{"id": str(n), "text": f"{n} " + "word " * 2000} for n in range(60)]
    assert [{"id": post.id, "text": post.text} for post in read(dump(rows))] == rows


@pytest.mark.parametrize("wrapping", ["%s", "[%s]", lines(ONE) + "%s\n"])
def test_a_record_past_the_limit_is_refused(read, monkeypatch, wrapping):
    monkeypatch.setattr(limits, "JSON_DOCUMENT_BYTES", 2**18)
    monkeypatch.setattr(limits, "JSON_RECORD_CHARACTERS", 2**18)
    with pytest.raises(LimitError, match="JSON record of over"):
        read(wrapping % json.dumps({"text": "Hello", "more": [{}] * 100_000}))


@pytest.mark.parametrize(
    "record",
    [
        {"title": "A chat", "text": [{"said": "Hello there"}, "again"]},
        {"id": 1, "textExtra": [{"name": "a tag"}], "caption_link_text": "Read more here"},
        {"id": 1, "error_message": "Too many requests today"},
    ],
)
def test_a_field_that_merely_holds_text_is_no_post(read, record):
    with pytest.raises(ColumnsError, match="--column text="):
        read([record])


def test_unknown_keys_can_be_chosen(read):
    with pytest.raises(ColumnsError, match="'said'"):
        read([{"said": "Hello"}])
    assert read([{"said": "Hello"}], columns={"text": "said"})[0].text == "Hello"


def test_half_an_emoji_can_be_stored(read):
    assert read('{"text": "Cut \\ud83d\\u0000"}')[0].text == "Cut \ufffd"


def test_v1_retweet_of_a_long_quote(read):
    original = {
        "truncated": True,
        "text": "Beds…",
        "extended_tweet": {
            "full_text": "Beds &amp;amp; masks &lt;3",
            "entities": {
                "urls": [{"expanded_url": "https://example.org"}, {"expanded_url": "javascript:1"}],
                "media": [{}],
            },
        },
        "quoted_status": {"id_str": C, "text": "Quoted"},
        "favorite_count": 7,
    }
    user = {"screen_name": "ann", "followers_count": 9}
    (post,) = read(
        {"id_str": A, "text": "RT @bo: Beds…", "user": user, "retweeted_status": original, "stance": "deny"}
    )
    assert (post.id, post.text, post.author, post.parent_id) == (A, "Beds &amp; masks <3", "ann", None)
    assert (post.quoted_text, post.has_media, post.links) == ("Quoted", True, ("https://example.org",))
    assert (post.likes, post.followers, post.cut_off, post.stance) == (7, 9, False, Stance.DENY)
    assert post.url == f"https://x.com/ann/status/{A}"


def test_v2_page_brings_parents_but_not_quotes(read):
    references = [{"type": "quoted", "id": C}, {"type": "replied_to", "id": B}]
    page = {
        "data": [
            {
                "id": A,
                "text": "Cut…",
                "note_post": {"text": "Whole"},
                "author_id": "9",
                "referenced_posts": references,
            }
        ],
        "includes": {
            "users": [{"id": "9", "username": "ann"}],
            "posts": [{"id": B, "text": "Parent"}, {"id": C, "text": "Quoted"}],
        },
    }
    reply, parent = posts_from_x_page(page)
    assert (reply.text, reply.author, reply.parent_id, reply.quoted_text) == ("Whole", "ann", B, "Quoted")
    assert (parent.id, parent.text) == (B, "Parent")
    assert read(page) == [reply, parent]
    assert posts_from_x_page({"meta": {"result_count": 0}}) == []


def test_a_parents_own_record_beats_its_embedded_copy(read, report):
    reply = {
        "id": A,
        "text": "Reply",
        "referenced_tweets": [{"type": "replied_to", "id": B, "text": "Parent"}],
    }
    posts = read(lines(reply, {"id": B, "text": "Parent", "public_metrics": {"like_count": 4}}))
    assert [(post.id, post.likes) for post in posts] == [(A, None), (B, 4)]
    assert report.repeated_count == 0


def test_snscrape_and_zeeschuimer(read):
    scraped = {"id": int(A), "rawContent": "One", "user": {"username": "ann"}, "inReplyToTweetId": int(C)}
    captured = {
        "id": 1240111222333444600,
        "rest_id": B,
        "core": {"user_results": {"result": {"core": {"screen_name": "bo"}}}},
        "note_tweet": {"note_tweet_results": {"result": {"text": "Two, whole"}}},
        "legacy": {"full_text": "Two…", "in_reply_to_status_id_str": C},
    }
    posts = read(lines(scraped, {"item_id": B, "data": captured}))
    assert [(post.id, post.text, post.author, post.parent_id) for post in posts] == [
        (A, "One", "ann", C),
        (B, "Two, whole", "bo", C),
    ]


def test_account_archive_leaves_messages_unread(write, tmp_path, report):
    start = "The clinic in the old hall says"
    parts = {
        "tweets": {
            "tweet": {"id_str": A, "full_text": f"{start}…", "created_at": "Wed Mar 18 09:15:00 +0000 2020"}
        },
        "account": {"account": {"username": "ann"}},
        "note_tweet": {
            "noteTweet": {"createdAt": "2020-03-18T09:15:00.000Z", "core": {"text": f"{start} more"}}
        },
        "direct_messages": {"text": "Private"},
    }
    for name, record in parts.items():
        write(f"export/data/{name}.js", f"window.YTD.{name}.part0 = {json.dumps([record], indent=2)}")
    (post,) = read_posts(tmp_path / "export", report=report)
    assert (post.text, post.author, report.warnings) == (f"{start} more", "ann", [])


def test_bluesky_thread(read):
    def uri(key):
        return f"at://did:plc:ann/app.bsky.feed.post/{key}"

    def node(key, parent=None, **more):
        reply = {"reply": {"parent": {"uri": uri(parent)}, "root": {"uri": uri("a")}}} if parent else {}
        return {"post": {"uri": uri(key), "record": {"text": f"{key} &amp;", **reply}}, **more}

    thread = {"thread": node("b", "a", replies=[{"notFound": True}, node("c", "b")]) | {"parent": node("a")}}
    posts = posts_from_bluesky_thread(thread)
    assert [(post.text, post.parent_id) for post in posts] == [
        ("a &amp;", None),
        ("b &amp;", uri("a")),
        ("c &amp;", uri("b")),
    ]
    assert posts[0].url == "https://bsky.app/profile/did:plc:ann/post/a"
    assert read(thread) == posts


def test_mastodon_status(read):
    status = {
        "id": "109294723149683916",
        "in_reply_to_id": "109294719267373593",
        "account": {"acct": "ann@example.org"},
        "spoiler_text": "Health",
        "content": '<p><a class="u-url mention" href="https://example.org/@bo">@bo</a> 1 &lt; 2<br>See</p>'
        '<p><a href="https://example.org/a">this</a></p>',
    }
    post = post_from_mastodon(status)
    assert (post.text, post.links) == ("Health\n\n@bo 1 < 2\nSee\n\nthis", ("https://example.org/a",))
    assert (post.parent_id, post.created_at, post.url) == ("109294719267373593", None, None)
    assert read({"ancestors": [], "descendants": [status]}) == [post]


def test_invented_posts_get_no_link(read):
    (post,) = read({"id": A, "text": "Made up", "invented": True})
    assert (post.invented, post.url) == (True, None)
