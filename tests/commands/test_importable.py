"""Files that carry predictions into a workspace."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import pandas
import pytest

import chtrumor_core
from chtrumor_core.desk.posts import importing
from chtrumor_core.readers import limits
from chtrumor_core.records.identity import with_ids
from chtrumor_core.records.posts import Post
from chtrumor_core.store.predictions import backlog, predictions
from tests.tiny_models import ranker_posts, thread_posts, write_posts
from tests.workspaces import Predictor, add, only_sqlite, store, stored_posts

__all__ = ["store"]

POSTS = thread_posts(3, seed=7)
SOURCES = [post.id for post in POSTS[::5]]


@pytest.fixture
def predict(models, chtrumor, tmp_path):
    def write(command, posts=POSTS, suffix="jsonl"):
        output = tmp_path / f"{command}.{suffix}"
        run = chtrumor(command, write_posts(tmp_path / "posts.jsonl", posts), "--importable", "-o", output)
        assert not run.failed, run.err
        return output

    return write


def edit(path, change):
    records = [json.loads(line) for line in path.read_text().splitlines()]
    change(records)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def shown(store, models):
    ids = [post.id for post in stored_posts(store)]
    with store.reading() as connection:
        scores = predictions.scores_of(connection, models.ranker.id, ids)
        return {one.post.id: one for one in scores}, predictions.readings_of(
            connection, models.thread.id, ids
        )


def queued(store):
    with store.reading() as connection:
        return backlog.has_flagged_posts(connection), backlog.has_flagged_threads(connection)


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_predictions_are_stored_and_the_worker_has_nothing_to_do(suffix, store, predict, models, monkeypatch):
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 4)  # so that threads arrive in pieces
    files = [predict("rank", suffix=suffix), predict("thread", suffix=suffix)]
    report = importing.import_files(store, files)
    assert (report.added, report.scores, report.readings, report.reading.warnings) == (15, 15, 3, [])
    assert queued(store) == (False, False)
    with monkeypatch.context() as patch:
        patch.setattr(
            "chtrumor_core.models.catalog.folder.ModelFolder.weights", lambda _: pytest.fail("loaded")
        )
        worker = Predictor(store)
        assert [worker.step() for _ in range(3)] == [True, True, False]  # each task looks for work once

    scores, readings = shown(store, models)
    assert readings == {reading.id: reading for reading in chtrumor_core.read_threads(POSTS)}
    for expected in chtrumor_core.rank(POSTS, why=True):
        found = scores[expected.post.id]
        assert replace(found, post=expected.post, phrases=expected.phrases) == expected
        assert [one.start for one in found.phrases] == [one.start for one in expected.phrases]
    assert any(one.phrases for one in scores.values())
    assert importing.import_files(store, files).added == 0
    assert shown(store, models) == (scores, readings)


@only_sqlite
def test_files_that_are_joined_on_disk_bring_both_kinds(store, predict, monkeypatch):
    monkeypatch.setattr(limits, "HELD_IN_MEMORY_BYTES", 0)
    monkeypatch.setattr(importing, "_POSTS_PER_TRANSACTION", 4)
    report = importing.import_files(store, [predict("thread"), predict("rank")])
    assert (report.scores, report.readings, queued(store)) == (15, 3, (False, False))


@pytest.mark.parametrize("command", ["rank", "thread"])
@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_every_field_of_a_post_comes_back(command, suffix, predict):
    full = Post(
        id="1240000000000000001",
        text='=1+1 "café" 口罩 &amp;\n😷',
        created_at=datetime(2020, 3, 1, 12, 30, tzinfo=UTC),
        author="ann",
        check_worthy=False,
        links=("https://example.org/a",),
        likes=1200,
        has_media=True,
    )
    posts = [full, *POSTS]
    assert set(chtrumor_core.read_posts(predict(command, posts, suffix))) == set(posts)


def test_the_plain_outputs_gain_no_fields(models, chtrumor, threads):
    def fields(command):
        return list(json.loads(chtrumor(command, threads, "--format", "jsonl").out.splitlines()[0]))

    assert fields("rank") == ["id", "score", "text", "trained_on", "claim", "harm", "cant_judge", "sentence"]
    assert fields("thread") == ["id", "veracity", "verdict", "posts", "left_out", "trained_on", "abstention"]


def test_another_models_predictions_are_not_shown_and_the_work_stays_queued(store, predict, models):
    worker = Predictor(store)
    while worker.step():  # once it has looked for work, it trusts the flags
        pass

    def disown(records):
        for record in records:
            record["model_id"] = "unknown-123"

    report = importing.import_files(store, [edit(predict(command), disown) for command in ("rank", "thread")])
    assert (report.scores, report.readings, shown(store, models)) == (0, 0, ({}, {}))
    assert ["unknown-123, which this workspace lacks" in one for one in report.reading.warnings] == [True] * 2
    while worker.step():
        pass
    scores, readings = shown(store, models)
    assert set(scores) >= set(SOURCES) == set(readings)


@only_sqlite
def test_a_model_that_is_not_in_use_is_named(store, predict, models, home):
    file = predict("rank")
    (home / "models" / "ranker-in-use.txt").write_text("default")
    (warning,) = importing.import_files(store, [file]).reading.warnings
    assert "`chtrumor models use ranker tiny`" in warning
    assert queued(store)[0]
    assert len(shown(store, models)[0]) == 15


def test_a_reading_of_a_thread_that_has_other_replies_is_left_out(store, predict, models):
    files = [predict("rank"), predict("thread")]
    add(store, "earlier", [Post(id="8800700000009999", text="fake", parent_id=SOURCES[1])])
    report = importing.import_files(store, files)
    scores, readings = shown(store, models)
    assert (set(scores), set(readings)) == ({post.id for post in POSTS}, {SOURCES[0], SOURCES[2]})
    assert "for their posts: 1." in report.reading.warnings[0]
    assert queued(store) == (False, True)


@only_sqlite
@pytest.mark.parametrize(
    ("command", "change", "warning"),
    [
        ("rank", lambda one: one.update(text="Edited"), "edited afterwards"),
        ("rank", lambda one: one.update(score=float("nan")), "damaged"),
        ("rank", lambda one: one.update(score="0.5"), "damaged"),
        ("rank", lambda one: one.update(model_id=None), "damaged"),
        ("rank", lambda one: one.update(phrases=[{"start": 0, "end": 9999, "contribution": 1}]), "damaged"),
        ("rank", lambda one: one.pop("trained_on"), "damaged"),
        ("thread", lambda one: one["thread_posts"][1].update(text="Edited"), "edited afterwards"),
        ("thread", lambda one: one["posts"].pop(), "damaged"),
        ("thread", lambda one: one["posts"][1].update(parent_id="1"), "damaged"),
        ("thread", lambda one: one["posts"][1]["stance"].update(deny=7), "damaged"),
        ("thread", lambda one: one.update(veracity=None), "damaged"),
    ],
)
def test_an_edited_record_keeps_its_posts_and_loses_its_prediction(command, change, warning, store, predict):
    report = importing.import_files(store, [edit(predict(command), lambda records: change(records[0]))])
    assert (report.added, report.scores + report.readings) == (15, 14 if command == "rank" else 2)
    assert [warning in one for one in report.reading.warnings] == [True]


@only_sqlite
def test_predictions_follow_row_numbers_that_get_a_suffix(store, predict, models):
    numbers = {None: None} | {post.id: str(number) for number, post in enumerate(POSTS, 1)}
    posts = [replace(post, id=numbers[post.id], parent_id=numbers[post.parent_id]) for post in POSTS]
    add(store, "earlier", [Post(id=post.id, text="Something else") for post in posts])
    report = importing.import_files(store, [predict("thread", posts), predict("rank", posts)], "later")
    scores, readings = shown(store, models)
    assert (report.scores, report.readings) == (15, 3)
    assert set(scores) == {f"{post.id}~2" for post in posts}
    assert [(one.id, one.parent_id) for one in readings["1~2"].posts[:2]] == [("1~2", None), ("2~2", "1~2")]


@only_sqlite
def test_an_exports_bare_scores_are_not_taken_for_predictions(store, predict, chtrumor, tmp_path):
    importing.import_files(store, [predict("rank")])
    assert not chtrumor("export", "posts", "-o", tmp_path / "export.jsonl").failed
    report = importing.import_files(store, [tmp_path / "export.jsonl"])
    assert (report.scores, report.reading.warnings) == (0, [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--format", "parquet"], "with -o"), (["--importable", "--format", "table"], "jsonl or parquet")],
)
def test_formats_that_cannot_work(options, cause, chtrumor, tweets):
    run = chtrumor("rank", tweets, *options)
    assert run.failed
    assert cause in run.err


def test_parquet_from_another_program_reads_like_a_table(tmp_path):
    when = datetime(2020, 3, 1, 12, 30, tzinfo=UTC)
    table = {
        "tweet_id": [1240000000000000001, 1240000000000000002],
        "Tweet": ["One", None],
        "date": [when] * 2,
    }
    pandas.DataFrame(table).to_parquet(tmp_path / "posts.bin")
    with pytest.warns(UserWarning, match="line 2 was skipped: no text"):
        (post,) = chtrumor_core.read_posts(tmp_path / "posts.bin")
    assert (post.id, post.text, post.created_at) == ("1240000000000000001", "One", when)


def test_parquet_that_is_cut_short_or_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    path = tmp_path / "posts.parquet"
    pandas.DataFrame({"text": [ranker_posts(1)[0].text * 500] * 2000}).to_parquet(path)
    monkeypatch.setattr(limits, "UNPACKED_BYTES_AT_ANY_RATIO", limits.MEBIBYTE)
    with pytest.raises(chtrumor_core.ChtrumorError, match="unpacks to more than"):
        chtrumor_core.read_posts(path)
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(chtrumor_core.ChtrumorError, match="damaged or incomplete Parquet"):
        chtrumor_core.read_posts(path)


@pytest.mark.parametrize("name", ["posts.txt", "posts.csv"])
def test_parquet_in_a_folder_is_read_only_where_there_is_nothing_else(name, tmp_path):
    folder = tmp_path / "data"
    folder.mkdir()
    pandas.DataFrame({"text": ["From the copy"]}).to_parquet(folder / "posts.parquet")
    assert [post.text for post in chtrumor_core.read_posts(folder)] == ["From the copy"]
    (folder / name).write_text("text\n" * name.endswith("csv") + "The bridge is shut\n")
    with pytest.warns(UserWarning, match="Name it to read it"):
        assert [post.text for post in chtrumor_core.read_posts(folder)] == ["The bridge is shut"]


@only_sqlite
def test_a_verdict_that_its_own_probabilities_contradict_is_left_out(store, predict, models):
    def contradict(records):
        records[0]["verdict"] = min(records[0]["veracity"], key=records[0]["veracity"].get)

    report = importing.import_files(store, [edit(predict("thread"), contradict)])
    assert (report.readings, "damaged readings" in report.reading.warnings[0]) == (2, True)


@only_sqlite
def test_a_score_outlasts_a_label_typed_beside_it(store, predict):
    labelled = edit(predict("rank"), lambda records: records[0].update(check_worthy=1))
    assert importing.import_files(store, [labelled]).scores == 15


@only_sqlite
def test_scores_may_be_imported_before_the_readings_of_undated_replies(store, predict):
    undated = [replace(post, created_at=None) for post in POSTS]
    undated = [with_ids(post, lambda one: f"post-{one[-3:]}") for post in undated]
    importing.import_files(store, [predict("rank", undated)], "tips")
    assert importing.import_files(store, [predict("thread", undated)], "tips").readings == 3
