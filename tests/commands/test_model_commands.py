import csv
import io
import json
import re
from dataclasses import replace

import pytest

from chtrumor_core.paths import SAMPLE
from chtrumor_core.records.posts import Post
from tests.tiny_models import ranker_posts, thread_posts, write_posts

pytestmark = pytest.mark.usefixtures("models")


def records(run):
    assert not run.failed, run.err
    return [json.loads(line) for line in run.out.splitlines()]


def test_rank_gives_the_same_order_in_every_format(chtrumor, tweets, models, home):
    run = chtrumor("rank", tweets, "--format", "jsonl")
    ranked = records(run)
    order, scores = [one["id"] for one in ranked], [one["score"] for one in ranked]
    assert set(ranked[0]) == {"id", "score", "text", "trained_on", "claim", "harm", "cant_judge", "sentence"}
    assert {one["id"]: one["text"] for one in ranked} == {p.id: p.text for p in ranker_posts(12, seed=7)}
    assert scores == sorted(scores, reverse=True)
    assert "MAP 1.00 · P@5 1.00 · P@10 0.60 · 12 labelled" in run.err
    assert f"on the encoder {models.encoder}" in run.err
    assert "warning:" not in run.err

    rows = list(csv.DictReader(io.StringIO(chtrumor("rank", tweets, "--format", "csv").out.lstrip("\ufeff"))))
    assert [row["id"].lstrip("'") for row in rows] == order
    assert [float(row["score"]) for row in rows] == pytest.approx(scores, abs=1e-6)
    assert chtrumor("rank", tweets, "--format", "clef").out.splitlines() == [
        f"covid-19\t{one['id']}\t{one['score']}\t{models.ranker.id}" for one in ranked
    ]
    header, *lines = chtrumor("rank", tweets).out.splitlines()
    assert header.split() == ["rank", "score", "id", "text"]
    assert [line.split()[2] for line in lines] == order
    assert [path.name for path in home.iterdir()] == ["models"]


def test_equal_texts_tie_in_file_order_and_no_labels_give_no_map(chtrumor, tmp_path):
    path = write_posts(tmp_path / "p.jsonl", [Post(id=name, text="wow") for name in ("b", "007", "a")])
    run = chtrumor("rank", path, "--format", "jsonl")
    assert [one["id"] for one in records(run)] == ["b", "007", "a"]
    assert "MAP" not in run.err


def test_a_posts_text_stays_text(chtrumor, tmp_path):
    posts = [Post(id="1", text="=1+1 \x1b[2J\nsecond\u2028line \ud83d")]
    path = write_posts(tmp_path / "p.jsonl", posts)
    assert ",'=1+1" in chtrumor("rank", path, "--format", "csv").out.replace('"', "")
    assert len(records(chtrumor("rank", path, "--format", "jsonl"))) == 1
    for command in ("rank", "thread"):
        table = chtrumor(command, path).out
        assert "\x1b" not in table
        assert "second line" in table


def test_trained_on_posts_and_the_invented_sample_are_marked(chtrumor, tmp_path):
    tweets = write_posts(tmp_path / "p.jsonl", ranker_posts()[:4])
    run = chtrumor("rank", tweets)
    assert run.out.count("*") == 5
    assert "warning: The model was trained or tuned on 4 of the labelled" in run.err and "MAP" not in run.err
    assert "tuned on 4 of these 4 posts" in chtrumor("evaluate", "ranker", tweets, "--include-seen").err
    assert "All 4 labelled posts were seen" in chtrumor("evaluate", "ranker", tweets).err
    threads = write_posts(tmp_path / "t.jsonl", thread_posts(2))
    assert "tuned on this thread" in chtrumor("thread", threads).out
    assert "tuned on 2 of these 2 threads" in chtrumor("evaluate", "thread", threads, "--include-seen").err
    assert "invented" in chtrumor("rank", SAMPLE).err


def test_thread_as_json_lines(chtrumor, tmp_path):
    posts = thread_posts(2, seed=7)
    replies = write_posts(tmp_path / "replies.jsonl", [post for post in posts if post.parent_id])
    sources = write_posts(tmp_path / "sources.jsonl", [posts[0], posts[5], Post(id="lone", text="wow")])
    first, _, lone = found = records(chtrumor("thread", replies, sources, "--format", "jsonl"))
    assert [thread["id"] for thread in found] == [posts[0].id, posts[5].id, "lone"]
    assert [(p["id"], p["parent_id"]) for p in first["posts"]] == [(p.id, p.parent_id) for p in posts[:5]]
    assert first["verdict"] == max(first["veracity"], key=first["veracity"].get)
    assert lone["verdict"] is None
    for thread in found:
        assert set(thread) == {"id", "veracity", "verdict", "posts", "left_out", "trained_on", "abstention"}
        assert list(thread["veracity"]) == ["true", "false", "unverified"]
        assert sum(thread["veracity"].values()) == pytest.approx(1)
        assert sum(post["attention"] for post in thread["posts"]) == pytest.approx(1)
        for post in thread["posts"]:
            assert set(post) == {"id", "parent_id", "stance", "attention", "cant_judge"}
            assert list(post["stance"]) == ["support", "deny", "query", "comment"]


def test_thread_as_a_table(chtrumor, threads):
    posts = thread_posts(1, seed=7)
    title, header, source, reply, *_ = chtrumor("thread", threads).out.splitlines()
    assert re.fullmatch(rf"Thread {posts[0].id}: leans \w+ \(true \d+%, false \d+%, unverified \d+%\)", title)
    assert header.split() == ["stance", "attention", "text"]
    assert re.fullmatch(rf"support \d+% +0\.\d{{3}} +{posts[0].text}", source)
    assert reply.endswith(f" > {posts[1].text}")


def test_thread_says_when_replies_or_sources_are_missing(chtrumor, tweets, tmp_path):
    run = chtrumor("thread", tweets)
    assert "warning: No post here has replies" in run.err
    assert run.out.count("no replies, so no verdict") == 12
    headless = write_posts(tmp_path / "p.jsonl", thread_posts(1)[1:])
    assert "source post is missing" in chtrumor("evaluate", "thread", headless).err
    run = chtrumor("thread", headless)
    assert "source post is missing" in run.err
    assert "Caution: The source post is missing" in run.out


def test_evaluate_ranker(chtrumor, tweets, models, tmp_path):
    report = json.loads(chtrumor("evaluate", "ranker", tweets, "--json").out)
    assert (report["model"], report["labelled"], report["check_worthy"]) == (models.ranker.id, 12, 6)
    assert report["map"] == {"value": 1, "low": 1, "high": 1}
    assert report["precision_at"] == {"1": 1, "3": 1, "5": 1, "10": 0.6, "20": None, "30": None, "50": None}
    table = chtrumor("evaluate", "ranker", tweets).out
    assert re.search(r"MAP +1\.000 \(1\.00 to 1\.00\)", table)
    assert re.search(r"P@20 +too few posts", table)
    chat = write_posts(tmp_path / "chat.jsonl", ranker_posts(6, seed=7)[1::2])
    assert "Without a check-worthy post" in chtrumor("evaluate", "ranker", chat).out


def test_evaluate_thread_agrees_with_thread(chtrumor, threads, tmp_path):
    gold = {post.id: post.stance for post in thread_posts(3, seed=7)}
    read = [
        post for one in records(chtrumor("thread", threads, "--format", "jsonl")) for post in one["posts"]
    ]
    right = sum(max(post["stance"], key=post["stance"].get) == gold[post["id"]] for post in read)
    report = json.loads(chtrumor("evaluate", "thread", threads, "--json").out)
    assert report["stance"]["accuracy"]["value"] == right / 15
    assert [report[part]["labelled"] for part in ("stance", "reply_stance", "veracity")] == [15, 12, 3]
    assert f"accuracy {right / 15:.3f}" in chtrumor("evaluate", "thread", threads).out
    verdicts = write_posts(tmp_path / "v.jsonl", [replace(p, stance=None) for p in thread_posts(2, 7)[:6]])
    table = chtrumor("evaluate", "thread", verdicts).out
    assert "Stance: nothing to measure" in table
    assert "no verdict: 1" in table


COMMANDS = [["rank"], ["thread"], ["evaluate", "ranker"], ["evaluate", "thread"]]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_a_file_gets_what_the_terminal_would(chtrumor, tweets, threads, tmp_path, command):
    output = tmp_path / "out.txt"
    assert chtrumor(*command, tweets, threads, "-o", output).out == ""
    assert output.read_text(encoding="utf-8") == chtrumor(*command, tweets, threads).out != ""


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_bad_input_is_named_and_an_older_output_is_kept(chtrumor, tweets, threads, tmp_path, command):
    output, empty, picture = tmp_path / "out.txt", tmp_path / "empty.csv", tmp_path / "picture.csv"
    output.write_text("older")
    empty.touch()
    picture.write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    for arguments, cause in (
        ([empty], "empty.csv"),
        ([picture], "picture.csv"),
        ([tmp_path / "absent.csv"], "absent.csv"),
        ([tweets, "--model", "absent"], "called 'absent'"),
        ([tweets, "--model", "~typo/model"], "called '~typo/model'"),
        ([tweets, "--model", tmp_path], "not a chtrumor model"),
        ([tweets, threads, "-o", tmp_path / "absent" / "out.txt"], "Can't write"),
    ):
        run = chtrumor(*command, "-o", output, *arguments)
        assert (run.failed, run.out) == (True, "")
        assert cause in run.err.partition("error: ")[2]
    assert output.read_text() == "older"


def test_evaluate_needs_labels_of_its_kind(chtrumor, tweets, threads):
    assert "error: No post has a check-worthiness label" in chtrumor("evaluate", "ranker", threads).err
    assert "error: No post has a stance or veracity label" in chtrumor("evaluate", "thread", tweets).err


@pytest.mark.parametrize("command", [["convert"], ["rank"], ["thread"], ["evaluate", "ranker"]])
def test_an_input_is_never_written_over(chtrumor, tweets, command):
    before = tweets.read_bytes()
    run = chtrumor(*command, tweets, "-o", tweets.parent / "." / tweets.name)
    assert (run.failed, "would be lost" in run.err, tweets.read_bytes()) == (True, True, before)
