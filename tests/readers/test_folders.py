import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile

import pytest
import pyzstd

from chtrumor_core.errors import InputError
from chtrumor_core.readers import read_posts

A, B, C = "552783667052167168", "552785374507175936", "552786226546495488"
TABLE = b"id,text\n1,One\n"


def zipped(files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(out := io.BytesIO()), mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return out.getvalue()


def thread(folder, source="source-tweet", replies="replies", **more):
    files = {
        f"{replies}/{C}.json": {"id_str": C, "text": "Says who?"},
        f"{replies}/{B}.json": {"id_str": B, "text": "No", "in_reply_to_status_id_str": A},
        f"{replies}/{A}.json": {"id_str": A, "text": "The bridge is shut"},
        f"{replies}/._{B}.json": "Finder's",
        f"{source}/{A}.json": {"id_str": A, "text": "The bridge is shut"},
        "structure.json": {A: {B: {C: []}}},
        **{f"{name}.json": content for name, content in more.items()},
    }
    return {f"{folder}/{A}/{name}": json.dumps(content).encode() for name, content in files.items()}


@pytest.mark.parametrize(
    "pack",
    [
        zipped,
        tarred,
        lambda files: gzip.compress(tarred(files)),
        lambda files: bz2.compress(tarred(files)),
        lambda files: lzma.compress(tarred(files)),
        lambda files: bz2.compress(tarred({"inner.zip": zipped(files)})),
    ],
)
def test_semeval_in_any_archive_under_any_name(read, report, pack):
    labels = {
        "set/traindev/a.json": {A: "support", B: "deny", C: "query"},
        "set/traindev/b.json": {A: "false"},
    }
    files = thread("set/rumoureval-data/bridge") | {
        name: json.dumps(key).encode() for name, key in labels.items()
    }
    posts = read(pack(files | {"set/README": b"About this set"}), "set.tar.bz2")
    assert [(post.id, post.parent_id, post.stance, post.veracity) for post in posts] == [
        (A, None, "support", "false"),
        (B, A, "deny", None),
        (C, B, "query", None),
    ]
    assert {(post.conversation_id, post.topic) for post in posts} == {(A, "bridge")}
    assert (report.warnings, report.rejected) == ([], [])


def test_labels_beside_or_passed(write):
    archive = write("set/test.zip", zipped(thread("test")))
    key = {"subtaskaenglish": {B: "deny"}, "subtaskbenglish": {A: "true"}}
    assert [post.stance for post in read_posts(archive)] == [None] * 3
    assert [post.stance for post in read_posts([write("other/labels.json", key), archive])] == [
        None,
        "deny",
        None,
    ]
    with pytest.raises(InputError, match="only labels"):
        list(read_posts(write("set/final-eval-key.json", key)))
    assert next(read_posts(archive)).veracity == "true"


@pytest.mark.parametrize(
    ("annotation", "veracity"),
    [
        ({"misinformation": 1}, "false"),
        ({"misinformation": "0", "true": "1"}, "true"),
        ({"misinformation": 0, "true": 0}, "unverified"),
        ({"misinformation": 1, "true": 1}, None),
        ({"is_rumour": "nonrumour"}, None),
    ],
)
def test_pheme_folder(write, tmp_path, annotation, veracity):
    for name, content in thread(
        "pheme/bridge-all-rnr-threads/rumours", "source-tweets", "reactions", annotation=annotation
    ).items():
        write(name, content)
    source, *replies = read_posts(tmp_path / "pheme")
    assert (source.veracity, source.topic, len(replies)) == (veracity, "bridge", 2)


def test_reddit_thread_with_a_removed_and_a_broken_reply(read, report):
    files = {
        "source-tweet/ab1.json": {
            "data": {"children": [{"data": {"id": "ab1", "title": "Is it so?", "selftext": "I heard it"}}]}
        },
        "replies/cd2.json": {"kind": "more", "data": {"id": "cd2", "parent_id": "t3_ab1"}},
        "replies/ef3.json": [],
    }
    posts = read(
        zipped({f"reddit-dev-data/ab1/{name}": json.dumps(record) for name, record in files.items()})
    )
    assert [(post.text, post.parent_id) for post in posts] == [
        ("Is it so?\n\nI heard it", None),
        ("[deleted]", "ab1"),
    ]
    assert report.rejected[0].file.endswith("ef3.json")


def test_a_table_is_joined_with_its_json(read, report):
    tweet = {"id_str": A, "full_text": "From JSON", "user": {"screen_name": "ann", "followers_count": 5}}
    (post,) = read(
        zipped(
            {
                "dev.json": json.dumps(tweet),
                "dev.tsv": f"tweet_id\ttweet_text\tclass_label\n{A}\tFrom TSV\t1\n",
            }
        )
    )
    assert (post.text, post.check_worthy, post.author, post.followers) == ("From TSV", True, "ann", 5)
    assert report.repeated_count == 0


def test_files_that_number_their_own_rows(write):
    posts = list(
        read_posts([write("a.csv", TABLE), write("b.csv", "id,text,parent_id\n1,Two,\n2,Reply,1\n")])
    )
    assert [post.text for post in posts] == ["One", "Two", "Reply"]
    assert posts[2].parent_id == posts[1].id != posts[0].id


def test_stray_files_are_skipped_unless_named(read, write, report):
    files = {"notices.csv": TABLE, "notes.txt": b"Call the clinic", "a.bin": bytes(range(256)), "a.png": b""}
    assert [post.text for post in read(zipped(files))] == ["One"]
    assert (len(report.warnings), report.rejected_count) == (2, 1)
    with pytest.raises(InputError, match="binary"):
        list(read_posts([write(name, files[name]) for name in ("notices.csv", "a.bin")]))


def test_member_names_write_nothing(read, tmp_path):
    assert len(read(tarred({str(tmp_path / "escaped.csv"): TABLE}))) == 1
    assert not (tmp_path / "escaped.csv").exists()


def nested(content, depth):
    return nested(zipped({"inner.zip": content}), depth - 1) if depth else content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (bytes(range(256)), "binary"),
        (bytes(999), "binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<!DOCTYPE html><html>Not found</html>", "web page"),
        (b"id,text\n", "no posts"),
        (b"[]", "no posts"),
        (b"city,cases\nOslo,3\nBergen,4\n", "'city', 'cases'"),
        (b"text," + b"a," * 2000, "2,000 columns"),
        (zipped({}), "no posts"),
        (zipped({"[Content_Types].xml": "<a/>"}), "not an xlsx"),
        (zipped({"a.csv": TABLE})[:-30], "damaged"),
        (gzip.compress(TABLE)[:-9], "damaged"),
        (pyzstd.compress(TABLE * 9)[:-5], "damaged"),
        (pyzstd.compress(bytes(2**20)) * 80, "unpacks to more than 64 MB"),
        (nested(TABLE, 9), "archives deep"),
        (gzip.compress(bytes(2**20)) * 80, "unpacks to more than 64 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_zip_of_too_many_files_is_refused_before_it_is_listed(read, monkeypatch):
    monkeypatch.setattr(zipfile, "ZIP_FILECOUNT_LIMIT", 2)  # so that it gets a large zip's end record
    content = zipped({f"{n}.csv": TABLE for n in range(6)})
    assert len(read(content)) == 1
    monkeypatch.setattr("chtrumor_core.readers.limits.ARCHIVE_MEMBERS", 5)
    monkeypatch.delattr(zipfile, "ZipFile")
    with pytest.raises(InputError, match="holds over 5 files"):
        read(content)


def test_missing_path(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        list(read_posts(tmp_path / "gone.csv"))
