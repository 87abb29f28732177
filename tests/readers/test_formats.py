"""One invented record for each declared format. Flat ones are also read as a table."""
# ruff: noqa: E501

import csv
import io
import json
from datetime import UTC, datetime

import pytest
import pyzstd
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from chtrumor_core.errors import InputError
from chtrumor_core.readers import ReadOptions, preview_table, read_posts
from chtrumor_core.readers.reading import read_start
from chtrumor_core.records.posts import Stance

TEXT, ISO, UNIX = "The bridge is shut, they say", "2023-11-25T21:05:00Z", 1700946300
TWEET, PARENT = "1728520266232627200", "1728520266232620001"
LINK, PARENT_LINK = f"https://twitter.com/ann/status/{TWEET}", f"https://twitter.com/bo/status/{PARENT}"


def row(headers, *cells):
    return dict(zip(headers.split(","), cells, strict=True))


# The format's name, a record by ann at the time above, and the post's further fields.
SAMPLES = [
    ("Reddit", row("id,subreddit,title,selftext,author,created_utc,permalink", "abc123", "town", TEXT, "[removed]", "ann", UNIX, "/r/town/comments/abc123/x/"), {"url": "https://www.reddit.com/r/town/comments/abc123/x/"}),
    ("Reddit", {"kind": "t1", "data": row("id,body,link_id,parent_id,author,created_utc,score", "c2", TEXT, "t3_s", "t1_c1", "ann", UNIX, 4)}, {"parent_id": "c1", "conversation_id": "s", "likes": 4}),
    ("Reddit", row("comment_url,author,id,parent,points,published_date,comment", "https://old.reddit.com/r/a/comments/s/x/c2", "ann", "c2", "c1", 3, ISO, TEXT), {"parent_id": "c1"}),
    ("YouTube comments", {"id": "Ug1.2", "snippet": row("videoId,textDisplay,authorDisplayName,publishedAt,parentId", "v", f"<b>{TEXT}</b>", "@ann", ISO, "Ug1")}, {"parent_id": "Ug1", "url": "https://www.youtube.com/watch?v=v&lc=Ug1.2"}),
    ("YouTube comments", row("video_id,comment_id,author_name,author_channel_id,text,published_at,parent_comment_id", "v", "Ug1.2", "@ann", "UC1", TEXT, ISO, "Ug1"), {"parent_id": "Ug1"}),
    ("YouTube comments", row("id,parent,text,author,author_is_uploader,timestamp", "Ug1", "root", TEXT, "@ann", False, UNIX), {"parent_id": None}),
    ("YouTube videos", {"id": {"videoId": "v"}, "snippet": row("title,description,channelTitle,publishedAt", TEXT, "Film at six", "ann", ISO)}, {"text": f"{TEXT}\n\nFilm at six", "url": "https://www.youtube.com/watch?v=v"}),
    ("TikTok videos", {"id": "73", "desc": TEXT, "createTime": str(UNIX), "author": "ann", "stats": {"shareCount": 2}}, {"url": "https://www.tiktok.com/@ann/video/73", "reposts": 2}),
    ("TikTok videos", row("id,video_description,create_time,username,like_count", 73, TEXT, UNIX, "ann", 5), {"likes": 5}),
    ("TikTok comments", row("cid,aweme_id,text,create_time,reply_id,reply_to_reply_id,user.unique_id", "3", "73", TEXT, UNIX, "1", "2", "ann"), {"parent_id": "2", "conversation_id": "1"}),
    ("Meta Content Library", {"id": "1100000000000099", "text": TEXT, "creation_time": ISO, "post_owner": {"id": "9", "username": "ann"}, "statistics": {"share_count": 3}}, {"reposts": 3, "url": None, "platform": "meta"}),
    ("CrowdTangle", row("Account,User Name,Post Created,Total Interactions,URL,Description,Followers at Posting", "Ann", "ann", "2023-11-25 22:05:00 CET", 4, "https://example.org/p/1", TEXT, "1,200"), {"followers": 1200, "url": "https://example.org/p/1"}),
    ("CrowdTangle", {"platformId": "1_2", "postUrl": "https://example.org/p/1", "message": TEXT, "date": "2023-11-25 21:05:00", "account": {"handle": "ann"}}, {}),
    ("Instagram", {"code": "Cx", "taken_at": UNIX, "caption": {"text": TEXT}, "user": {"username": "ann"}}, {"url": "https://www.instagram.com/p/Cx/"}),
    ("Telegram API", {"id": 3, "peer_id": {"channel_id": 7}, "date": UNIX, "message": TEXT, "post_author": "ann", "reply_to": {"reply_to_msg_id": 2}}, {"id": "7-3", "parent_id": "7-2"}),
    ("Discord API", {"id": "12", "type": 19, "channel_id": "2", "content": TEXT, "timestamp": ISO, "author": {"username": "ann"}, "message_reference": {"message_id": "11"}}, {"parent_id": "11"}),
    ("DiscordChatExporter", row("AuthorID,Author,Date,Content,Attachments,Reactions", "9", "ann", "2023-11-25T21:05:00.0000000+00:00", TEXT, "", ""), {}),
    ("4CAT (Telegram)", row("id,thread_id,chat,author,author_username,body,reply_to,unix_timestamp", "3", "town", "town", "9", "ann", TEXT, "2", UNIX), {"id": "town-3", "parent_id": "town-2", "conversation_id": None}),
    ("4CAT (Reddit)", row("id,thread_id,subreddit,subject,body,author,timestamp,unix_timestamp", "s", "s", "town", TEXT, "", "ann", "2023-11-25 22:05:00", UNIX), {}),
    ("4CAT (TikTok comments)", row("id,thread_id,author,body,unix_timestamp,likes,post_id,post_url,post_body,comment_url", "7302", "7301", "ann", TEXT, UNIX, 2, "73", "https://example.org/v/73", "Film", "https://example.org/v/73?c=7302"), {"parent_id": "7301", "url": "https://example.org/v/73?c=7302", "platform": "tiktok"}),
    ("4CAT (TikTok comments)", row("id,thread_id,author,body,unix_timestamp,post_id,post_url,post_body", "7301", "73", "ann", TEXT, UNIX, "73", "https://example.org/v/73", "Film"), {"parent_id": None, "conversation_id": None}),
    ("4CAT", row("id,thread_id,author,body,unix_timestamp,tiktok_url", "73", "73", "ann", TEXT, UNIX, "https://example.org/v/73"), {"platform": "tiktok"}),
    ("4CAT", row("id,thread_id,body,author,unix_timestamp,is_retweet,reply_to,link", TWEET, PARENT, TEXT, "ann", UNIX, "no", "bo", LINK), {"parent_id": None, "conversation_id": PARENT, "platform": "x"}),
    ("minet (Bluesky)", row("uri,text,timestamp_utc,user_handle,to_post_uri", "at://a/2", TEXT, UNIX, "ann", "at://a/1"), {"parent_id": "at://a/1"}),
    ("twint", row("id,conversation_id,date,time,timezone,username,tweet,reply_to", TWEET, TWEET, "2023-11-25", "18:05:00", "-0300", "ann", TEXT, "[{'id': '9'}]"), {"parent_id": None, "platform": "x"}),
    ("NodeXL", row("Vertex 1,Vertex 2,ID,Label,Tweet,Tweet Date (UTC),Imported ID,In Reply To Tweet ID", "ann", "bo", 3, "1", TEXT, ISO, TWEET, PARENT), {"id": TWEET, "parent_id": PARENT, "check_worthy": None}),
    ("Brandwatch", row("Query Name,Date,Title,Snippet,Full Text,Url,Page Type,Author,X Reply to,Thread Id", "q", ISO, "Ann: The…", "The…", TEXT, LINK, "twitter", "ann", PARENT_LINK, "0"), {"id": TWEET, "parent_id": PARENT, "conversation_id": None, "platform": "x"}),
    ("Meltwater", row("Date,Time,Document ID,URL,Author Handle,Title,Opening Text,Hit Sentence", "2023-11-25", "21:05", "d1", "https://example.org/a", "@ann", "Bridge", TEXT, f"... {TEXT[4:]}"), {"text": f"Bridge\n\n{TEXT}"}),
]  # fmt: skip


def table(*records):
    out = io.StringIO()
    csv.writer(out).writerows([records[0], *(record.values() for record in records)])
    return out.getvalue()


@pytest.mark.parametrize(("name", "record", "fields"), SAMPLES, ids=[sample[0] for sample in SAMPLES])
def test_each_format(read, report, name, record, fields):
    is_flat = not any(isinstance(value, dict) for value in record.values())
    expected = {"text": TEXT, "author": "ann", "created_at": datetime.fromtimestamp(UNIX, UTC)} | fields
    for content in (json.dumps([record]), table(record))[: 1 + is_flat]:
        (post,) = read(content)
        assert {field: getattr(post, field) for field in expected} == expected
    assert (report.formats, report.warnings, report.rejected) == ([name], [], [])


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "text"]), inner),
    max_leaves=4,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.data(), ANY_JSON)
def test_no_value_in_one_record_harms_its_neighbour(read, data, value):
    record = data.draw(st.sampled_from([sample[1] for sample in SAMPLES] + [PRODIGY, STUDIO]))
    damaged = record | {data.draw(st.sampled_from(list(record))): value}
    assert "Last" in [post.text for post in read([damaged, {"text": "Last"}])]


def test_chosen_and_added_columns_overrule_a_format(read, write):
    record = row("Hit Sentence,URL,Influencer,Ours,label", TEXT, LINK, "ann", "Reworded", "deny")
    (post,) = read(table(record), columns={"text": "Ours", "created_at": ""})
    assert (post.text, post.id, post.stance) == ("Reworded", TWEET, Stance.DENY)
    assert preview_table(write("a.csv", table(record)), ReadOptions()).columns["text"] == "Hit Sentence"


def test_a_pushshift_dump_with_its_long_window(read, report):
    comments = [
        row("id,body,link_id", f"c{n}", body, "t3_s") for n, body in enumerate(["&gt; Yes", "[deleted]"])
    ]
    packer = pyzstd.ZstdCompressor({pyzstd.CParameter.windowLog: 28})
    content = packer.compress("\n".join(map(json.dumps, comments)).encode()) + packer.flush()
    assert [post.text for post in read(content)] == ["> Yes"]
    assert report.left_out == {"deleted posts": 1}


PRODIGY = {"text": TEXT, "_task_hash": 1, "label": "CHECK_WORTHY", "answer": "accept", "_annotator_id": "ann"}
STUDIO = {"id": 1, "data": {"tweet": TEXT, "tweet_id": TWEET}, "annotations": []}


def votes(post):
    return {vote.annotator: vote.value for vote in post.votes}


def test_prodigys_time_of_labelling_is_not_the_posts(read):
    assert read([PRODIGY | {"_timestamp": UNIX}])[0].created_at is None


def test_prodigy_gives_one_post_with_each_annotators_vote(read):
    answers = {"ann": "accept", "bo": "reject", "cy": "reject", "di": "ignore"}
    (post,) = read([PRODIGY | {"_annotator_id": name, "answer": answer} for name, answer in answers.items()])
    assert votes(post) == {"ann (Prodigy)": "yes", "bo (Prodigy)": "no", "cy (Prodigy)": "no"}
    assert post.check_worthy is False


@pytest.mark.parametrize(
    "changes",
    [
        {"answer": "reject", "label": "NOT_CHECKWORTHY"},
        {"answer": "reject", "label": "DENY"},
        {"answer": "reject", "options": [{"id": "checkworthy"}], "accept": ["checkworthy"]},
        {"answer": "ignore", "options": [{"id": "checkworthy"}], "accept": ["checkworthy"]},
        {"label": "SPAM"},
    ],
)
def test_prodigy_labels_only_what_was_accepted_and_is_known(read, changes):
    (post,) = read([PRODIGY | changes])
    assert (post.check_worthy, post.stance, post.votes) == (None, None, ())


def test_a_label_of_another_name_can_be_chosen(read, report):
    assert read([PRODIGY | {"label": "CLAIM"}])[0].check_worthy is None
    assert "--column check_worthy=CLAIM" in report.warnings[0]
    assert read([PRODIGY | {"label": "CLAIM"}], columns={"check_worthy": "CLAIM"})[0].check_worthy is True


def test_label_studio_leaves_out_cancelled_work_and_predictions(read):
    def annotation(by, choice, **more):
        return {"completed_by": by, "result": [{"from_name": "q", "value": {"choices": [choice]}}], **more}

    done = [
        annotation({"email": "ann@example.org"}, "Deny"),
        annotation(2, "Check-worthy", was_cancelled=True),
    ]
    (post,) = read([STUDIO | {"annotations": done, "predictions": [annotation(3, "Check-worthy")]}])
    assert (post.id, post.stance, post.check_worthy) == (TWEET, Stance.DENY, None)
    assert votes(post) == {"ann@example.org (Label Studio)": "deny"}
    with pytest.raises(InputError, match="--column text="):
        read([STUDIO | {"data": {"said": TEXT}}])
    assert read([STUDIO | {"data": {"said": TEXT}}], columns={"text": "said"})[0].text == TEXT


@pytest.mark.parametrize("dump", [lambda *rows: json.dumps(rows), table])
def test_label_studios_flat_exports(read, dump):
    headers = "id,text,sentiment,annotator,annotation_id,created_at,lead_time"
    rows = [
        row(headers, 1, TEXT, label, n, n, ISO, 1.5)
        for n, label in enumerate(["Check-worthy", "Not check-worthy", ""], 1)
    ]
    (post,) = read(dump(*rows))
    assert votes(post) == {"1 (Label Studio)": "yes", "2 (Label Studio)": "no"}
    assert (post.check_worthy, post.created_at) == (None, None)


def test_doccano_has_a_file_for_each_annotator(write, tmp_path):
    write("export/ann.jsonl", row("id,text,label,Comments", 1, TEXT, ["check-worthy", "deny"], []))
    write("export/bo.csv", table(row("id,text,label,Comments", 1, TEXT, "check-worthy#query", "[]")))
    (post,) = read_posts(tmp_path / "export")
    assert (post.check_worthy, post.stance, len(post.votes)) == (True, None, 4)
    assert votes(post).keys() == {"ann (doccano)", "bo (doccano)"}


@pytest.mark.parametrize(
    ("above", "below", "left_out"),
    [("```csv\n", "```\n", {}), ("", "Total,1 200,,\n", {"rows of totals": 1})],
)
def test_what_surrounds_a_table_is_no_post(read, report, above, below, left_out):
    posts = read(f'{above}title,score,comms_num,body\n"{TEXT}",3,0,\nTotal,4,0,Chaos at the bridge\n{below}')
    assert [post.text for post in posts] == [TEXT, "Total\n\nChaos at the bridge"]
    assert (report.left_out, report.rejected) == (left_out, [])


def test_a_fence_around_pasted_lines_is_no_post(read):
    assert [post.text for post in read(f"```\n{TEXT}\n```\n")] == [TEXT]


def test_only_the_messages_of_a_discord_package_are_read(write, tmp_path, report):
    sent = {"ID": int(TWEET), "Timestamp": "2023-11-25 21:05:00", "Contents": TEXT, "Attachments": ""}
    files = {
        "Nachrichten/c1/messages.json": [sent, sent | {"ID": 2, "Contents": "", "Attachments": "https://example.org/a.png"}],
        "Nachrichten/2/messages.csv": table(sent | {"ID": PARENT, "Timestamp": "2023-11-25 21:05:00.000000+00:00"}),
        "Nachrichten/c1/channel.json": {"id": "1", "type": "DM", "recipients": ["8", "9"]},
        "Nachrichten/2/channel.json": {"id": "2", "type": 0, "name": "general"},
        "Nachrichten/index.json": {"1": "Direct Message with bo", "2": "general"},
        "Account/user.json": {"id": "8", "username": "ann", "email": "ann@example.org"},
        "Activity/reporting/events-2023-00000-of-00001.json": {"event_type": "notice_shown", "text": "Try Nitro"},
    }  # fmt: skip
    for name, content in files.items():
        write(f"package/{name}", content)
    posts = read_posts(tmp_path / "package", report=report)
    assert {(post.id, post.text, post.created_at, post.platform) for post in posts} == {
        (number, TEXT, datetime.fromtimestamp(UNIX, UTC), "discord") for number in (TWEET, PARENT)
    }
    assert (report.formats, report.warnings, report.rejected) == (["Discord data package"], [], [])
    assert report.left_out == {"files of a Discord package without messages": 5, "media without text": 1}


def test_a_preview_reads_neither_the_end_of_a_table_nor_the_next_file(write, tmp_path, report):
    write(
        "large/a.csv",
        "id,text\n" + "".join(f"{n},Post {n}\n" for n in range(10_500)) + '0,"never closed\n\n1,',
    )
    write("large/b.json", [SAMPLES[0][1]])
    first = next(read_start([tmp_path / "large"], options=ReadOptions(), report=report))
    assert (first.id, report.formats, report.warnings) == ("0", ["a table with the text in 'text'"], [])


def test_two_exports_of_a_whatsapp_chat_hold_the_same_posts_from_whatsapp(write):
    lines = [f"25/11/2023, 21:0{n} - Ann: {TEXT}\n" for n in range(3)]
    posts = read_posts([write("a.txt", "".join(lines[:2])), write("b.txt", "".join(lines[1:]))])
    assert [post.platform for post in posts] == ["whatsapp"] * 3
