import io
import json

import pytest
from typer.testing import CliRunner

from chtrumor_core.cli import app
from chtrumor_core.desk.annotation.annotating import annotate, current_labels
from chtrumor_core.desk.posts import streams
from chtrumor_core.desk.posts.exporting import ExportFormat, export_posts
from chtrumor_core.desk.posts.streams import (
    all_streams,
    delete_stream,
    deletion_effects,
    find_stream,
    rename_stream,
)
from chtrumor_core.errors import InputError
from chtrumor_core.records.posts import Question
from chtrumor_core.store.posts.deletion import DeletionEffects
from chtrumor_core.store.predictions import backlog
from tests.workspaces import (
    RANKER,
    READER,
    add,
    assert_sound,
    assert_sources_are_true,
    post,
    read_thread,
    score,
    stored_posts,
    thread_of,
    tweet_id,
)

TIPS = [post(1, check_worthy=True), post(2, parent=1), post(3, check_worthy=True), post(4, check_worthy=True)]


@pytest.fixture
def tips(store):
    stream = add(store, "tips", TIPS)
    add(store, "other", [post(4, check_worthy=False), post(5, parent=1), post(6, parent=5)])
    score(store, {1: 0.5, 3: 0.5, 4: 0.5})
    read_thread(store, thread_of(store, tweet_id(1)))
    for number in (1, 4):
        annotate(store, tweet_id(number), Question.VERACITY, "false", "ann")
    return stream


def test_renaming(store, tips):
    assert rename_stream(store, tips, " New\n name ") == find_stream(store, "New name")
    assert rename_stream(store, tips, "New name").id == tips.id
    for name, message in (("other", "already a stream"), (" ", "a name of")):
        with pytest.raises(InputError, match=message):
            rename_stream(store, tips, name)
    delete_stream(store, tips)
    with pytest.raises(InputError, match="deleted"):
        rename_stream(store, tips, "Too late")


def test_deleting_keeps_what_people_and_other_streams_hold(store, tips):
    assert deletion_effects(store, tips.id) == DeletionEffects(posts=2, annotations=2, gold_labels=3)
    delete_stream(store, tips)
    out = io.BytesIO()
    export_posts(store, None, ExportFormat.JSONL, out)
    assert [
        (r["text"], r["check_worthy"], r["veracity"]) for r in map(json.loads, out.getvalue().splitlines())
    ] == [
        ("Post 1", None, "false"),
        ("Post 4", False, "false"),
        ("Post 5", None, None),
        ("Post 6", None, None),
    ]
    assert_sound(store)


def test_a_kept_post_rests_until_it_is_imported_again(store, tips):
    delete_stream(store, tips)
    add(store, "other", [post(7, parent=1)])
    assert thread_of(store, tweet_id(1)).replies == ()
    with store.writing() as connection:
        backlog.flag_unscored(connection, "new")
        backlog.flag_unread(connection, READER)
        assert [one.text for one in backlog.unscored_posts(connection, "new", 9)] == ["Post 5", "Post 4"]
        assert backlog.unread_threads(connection, READER, RANKER, 9) == [tweet_id(5)]

    again = add(store, "again", TIPS[:1])
    assert len(thread_of(store, tweet_id(1)).replies) == 3
    back = current_labels(store, [tweet_id(1)], again).applied(stored_posts(store, again)[0])
    assert (back.check_worthy, back.veracity) == (True, "false")
    with store.reading() as connection:
        assert [one.text for one in backlog.unscored_posts(connection, "new", 9)] == ["Post 4", "Post 1"]


def test_the_commands(store, tips):
    def run(*arguments, answer=""):
        return CliRunner().invoke(app, ["streams", *arguments], input=answer)

    assert run("rename", "tips", "leads").stdout == "Renamed 'tips' to 'leads'.\n"
    assert run().stdout == run("list").stdout
    assert [line.split()[::2] for line in run().stdout.splitlines()[1:]] == [["3", "other"], ["4", "leads"]]
    for answer in ("n\n", ""):
        refused = run("delete", "leads", answer=answer)
        assert "warning: People have made 2 annotations" in refused.stderr
        assert "Nothing was deleted" in str(refused.exception)
    assert "Deleted 'leads', with 2 posts and 3 gold labels." in run("delete", "leads", answer="y\n").stdout
    assert "Choose one of 'other'" in str(run("delete", "leads", "--yes").exception)
    assert run("delete", "other", "--yes").exit_code == 0
    assert all_streams(store) == []
    assert "no streams yet" in run().stderr


def test_a_stream_is_deleted_in_steps_that_each_leave_a_sound_workspace(store, tips, monkeypatch):
    add(store, "tips", [post(number, parent=number - 1 if number % 2 else None) for number in range(10, 20)])
    monkeypatch.setattr(streams, "_THREADS_PER_TRANSACTION", 2)
    sizes, writing = [], store.writing

    def checked_writing():
        assert_sources_are_true(store)
        sizes.append(streams.post_count(store, tips.id))
        return writing()

    monkeypatch.setattr(store, "writing", checked_writing)
    delete_stream(store, tips)
    assert (sizes[0], len(set(sizes))) == (14, 5)
    assert [one.text for one in stored_posts(store)] == ["Post 1", "Post 4", "Post 5", "Post 6"]
    assert_sources_are_true(store)
