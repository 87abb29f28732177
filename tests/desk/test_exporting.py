import csv
import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from chtrumor_core.cli import app
from chtrumor_core.desk.annotation.annotating import annotate, remark
from chtrumor_core.desk.annotation.disputes import rule
from chtrumor_core.desk.posts import exporting
from chtrumor_core.desk.posts.exporting import (
    ExportFormat,
    GoldFormat,
    export_annotations,
    export_gold,
    export_posts,
    export_remarks,
)
from chtrumor_core.desk.posts.importing import import_files
from chtrumor_core.readers import read_posts
from chtrumor_core.records.labels import RemarkKind
from chtrumor_core.records.posts import Post, Question, Stance, Veracity
from chtrumor_core.store import Store
from tests.workspaces import RANKER, add, post, score, stored_posts, tweet_id

AWKWARD = [
    "It was $5, now $9",
    "**so** :blue[true] [a](https://example.org)",
    '<script>"x"</script> &amp; <i>',
    "=1+1, experts say",
    "+1 for masks",
    "@ann really?",
    "'-2 degrees\r\nand\ta second line 😷",
]
POSTS = [
    *(post(number, text=text, check_worthy=bool(number % 2)) for number, text in enumerate(AWKWARD)),
    post(10, veracity=Veracity.TRUE, context=True, created_at=datetime(2020, 3, 1, 9, 30, 5, tzinfo=UTC)),
    post(11, 10, stance=Stance.DENY, author="ann", links=("https://example.org/a",), likes=0, invented=True),
    Post(id="007~2", text="Numbered"),
]


def exported(export, store, stream, format, folder):
    path = folder / f"export.{format}"
    with path.open("wb") as out:
        export(store, stream, format, out)
    return path


def records(path):
    if path.suffix == ".xlsx":
        headers, *rows = load_workbook(path).active.values
        return [dict(zip(headers, row, strict=True)) for row in rows]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


@pytest.mark.parametrize("format", ExportFormat)
def test_an_export_reads_back_to_the_same_posts_and_labels(store, tmp_path, monkeypatch, format):
    monkeypatch.setattr(exporting, "_POSTS_PER_READ", 3)
    monkeypatch.setattr(exporting, "id_in_use", lambda kind: RANKER)
    add(store, "other", [post(99), post(3, text=AWKWARD[3], check_worthy=False)])
    stream = add(store, "tips", POSTS)
    score(store, {0: 0.25})
    annotate(store, tweet_id(0), Question.CHECK_WORTHY, "yes", "ann")
    expected = [replace(POSTS[0], check_worthy=True), *POSTS[1:]]

    path = exported(export_posts, store, stream, format, tmp_path)
    assert list(read_posts(path)) == expected
    assert (float(records(path)[0]["score"]), records(path)[0]["model_id"]) == (0.25, RANKER)
    assert import_files(store, [path], "tips").added == 0

    monkeypatch.setenv("CHTRUMOR_HOME", str(tmp_path / "elsewhere"))
    monkeypatch.delenv("CHTRUMOR_DATABASE_URL", raising=False)
    elsewhere = Store.open()
    import_files(elsewhere, [path])
    assert stored_posts(elsewhere) == stored_posts(store, stream)
    assert list(read_posts(exported(export_posts, elsewhere, None, format, tmp_path))) == expected


def test_posts_are_exported_when_the_ranker_is_missing(store, home, tmp_path):
    add(store, "tips", POSTS)
    (home / "models").mkdir(parents=True)
    (home / "models" / "ranker-in-use.txt").write_text("absent")
    assert list(read_posts(exported(export_posts, store, None, ExportFormat.JSONL, tmp_path))) == POSTS


@pytest.mark.parametrize("format", ExportFormat)
def test_the_annotations_export_holds_the_streams_whole_history(store, tmp_path, format):
    add(store, "other", [post(2, check_worthy=True)])
    stream = add(store, "tips", [post(1, text="=1+1", check_worthy=False)])
    annotate(store, tweet_id(1), Question.CHECK_WORTHY, "yes", "ann", "no", RANKER)
    annotate(store, tweet_id(1), Question.CHECK_WORTHY, None, "ann")

    history = records(exported(export_annotations, store, stream, format, tmp_path))
    assert [
        tuple(row[key] or None for key in ("annotator", "origin", "value", "suggestion")) for row in history
    ] == [
        ("tips.csv", "file", "no", None),
        ("ann", "person", "yes", "no"),
        ("ann", "person", None, None),
    ]
    guard = "'" if format is ExportFormat.CSV else ""
    assert {(row["post_id"], row["text"]) for row in history} == {(guard + tweet_id(1), f"{guard}=1+1")}
    assert len(records(exported(export_annotations, store, None, format, tmp_path))) == 4


@pytest.mark.parametrize("format", ExportFormat)
def test_comments_and_flags_are_exported(store, tmp_path, format):
    add(store, "other", [post(2)])
    stream = add(store, "tips", [post(1)])
    remark(store, tweet_id(1), Question.STANCE, RemarkKind.COMMENT, "ann", "Sarcasm?")
    remark(store, tweet_id(2), Question.STANCE, RemarkKind.FLAG, "ann")
    (row,) = records(exported(export_remarks, store, stream, format, tmp_path))
    assert [row[key] for key in ("kind", "comment", "annotator", "text")] == [
        "comment",
        "Sarcasm?",
        "ann",
        "Post 1",
    ]
    assert len(records(exported(export_remarks, store, None, format, tmp_path))) == 2


@pytest.mark.parametrize(
    "text", [*AWKWARD[:2], *AWKWARD[3:], '"All quoted"', '"Open', 'a "b" c', "@bo said 'hoax'"]
)
def test_a_checkthat_file_has_a_line_per_label_and_reads_back(store, tmp_path, text):
    url = f"https://twitter.com/ann/status/{tweet_id(0)}"
    first = post(0, text=text, check_worthy=False, topic="masks", url=url)
    stream = add(store, "tips", [first, post(1, check_worthy=False), post(2), post(3, check_worthy=True)])
    add(store, "tips", [post(4, check_worthy=True, invented=True)])
    rule(store, tweet_id(0), Question.CHECK_WORTHY, "yes", "ed")
    annotate(store, tweet_id(3), Question.CHECK_WORTHY, "off_topic", "ann")

    path = exported(export_gold, store, stream, GoldFormat.CHECKTHAT, tmp_path).rename(tmp_path / "gold.tsv")
    header, *lines = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines())
    assert header == ["topic", "tweet_id", "tweet_url", "tweet_text", "class_label"]
    assert [(*line[:3], *line[4:]) for line in lines] == [
        ("masks", tweet_id(0), url, "1"),
        ("tips", tweet_id(1), "", "0"),
    ]
    assert lines[0][3][0] not in "=+-@"
    assert [(one.id, one.text, one.check_worthy) for one in read_posts(path)] == [
        (tweet_id(0), " ".join(text.split()), True),
        (tweet_id(1), "Post 1", False),
    ]


@pytest.mark.parametrize("stance", [Stance.DENY, None])
def test_a_rumoureval_key_reads_back_beside_its_posts(store, tmp_path, stance):
    posts = [post(0), post(1, 0, stance=stance), post(2, 0)]
    add(store, "tips", posts)
    annotate(store, tweet_id(0), Question.VERACITY, "false", "ann")
    annotate(store, tweet_id(2), Question.STANCE, "cant_tell", "ann")
    key, bare = tmp_path / "key.json", tmp_path / "bare.csv"
    assert (
        CliRunner().invoke(app, ["export", "posts", "--format", "rumoureval", "-o", str(key)]).exit_code == 0
    )
    assert json.loads(key.read_text()) == {
        "subtaskaenglish": {tweet_id(1): "deny"} if stance else {},
        "subtaskbenglish": {tweet_id(0): "false"},
    }
    bare.write_text("id,text\n" + "".join(f"{one.id},{one.text}\n" for one in posts))
    labels = [(one.veracity, one.stance) for one in read_posts([bare, key])]
    assert labels == [(Veracity.FALSE, None), (None, stance), (None, None)]


def test_the_command_warns_when_a_gold_file_would_be_empty(store):
    add(store, "tips", [post(0)])
    result = CliRunner().invoke(app, ["export", "posts", "--format", "checkthat"])
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 1)
    assert "warning: No real post has a check-worthiness label" in result.stderr
