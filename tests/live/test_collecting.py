"""Collectors and fetches, from the commands and the worker down to SQLite."""

import json
import time
from contextlib import closing
from dataclasses import replace

import pytest

from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.live import collecting
from chtrumor_core.desk.live.collecting import Plan, SourceKind
from chtrumor_core.desk.posts.importing import ImportReport, import_posts
from chtrumor_core.desk.posts.streams import all_streams, delete_stream, find_stream, rename_stream
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.readers.ids import tweet_time
from chtrumor_core.records.posts import Post, Question
from chtrumor_core.store.predictions import backlog
from chtrumor_core.worker.tasks.collecting import Collecting
from tests.live.fakes import DROP, STALL
from tests.live.fakes.x import problem
from tests.live.following import eventually, stored
from tests.workspaces import only_sqlite, store

__all__ = ["store"]  # on both engines


@pytest.fixture
def worker(store):
    with closing(Collecting(store)) as running:
        yield running


def until(worker, store, condition):
    """Steps as the worker does, until the newest collector meets the condition."""
    eventually(lambda: worker.step() or condition(collecting.all_collectors(store)[0][0]))
    return collecting.all_collectors(store)[0][0]


def add(store, source, query="covid", **options):
    return collecting.add_collector(
        store, Plan(source=SourceKind(source), query=query, stream="live", **options), "Ann"
    )


def test_a_search_runs_to_its_cap_and_goes_on_when_that_is_raised(store, x, chtrumor):
    ids = x.posts(150)
    assert "0 of 120 posts" in chtrumor("collect", "add", "x-search", "covid", "--cap", 120, "--past").out
    ran = chtrumor("collect", "run", "--no-score")
    assert not ran.failed
    assert "120 of 120 posts in 'X: covid', about $0.62" in ran.out
    assert "Raise the cap to 130" in chtrumor("collect", "start", 1).err
    chtrumor("collect", "start", 1, "--cap", 150)
    chtrumor("collect", "run", "--no-score")
    assert (sorted(stored(store, "X: covid")), x.delivered) == (ids, 150)
    assert json.loads(chtrumor("collect", "list", "--json").out)["status"] == "finished"
    assert "150/150" in chtrumor("collect", "list").out
    with store.reading() as connection:
        assert len(backlog.unscored_posts(connection, "any model", 1000)) == 150

    chtrumor("collect", "remove", 1)
    assert "no collector 1" in chtrumor("collect", "stop", 1).err
    assert len(stored(store, "X: covid")) == 150


def test_another_process_resumes_from_the_cursor_stored_with_the_posts(store, x, worker):
    ids = x.posts(230)
    x.fail(problem(429, "Too Many Requests", headers={"x-rate-limit-reset": int(time.time()) + 590}), after=1)
    add(store, "x-search", past=True)
    waiting = until(worker, store, lambda collector: collector.message)
    assert waiting.message == "X's rate limit was reached. Trying again in 10 minutes."
    assert (waiting.count, collecting.all_collectors(store)[0][1]) == (100, "retrying")

    with closing(Collecting(store)) as second:
        second.step()
        time.sleep(0.2)
        assert len(x.requests) == 2  # the first still holds the lease
        worker.close()
        assert until(second, store, lambda collector: collector.count == 230).message is None
    assert (sorted(stored(store, "live")), x.delivered) == (ids, 230)


def test_a_stream_reconnects_and_hangs_up_when_stopped(store, x, worker):
    collector = add(store, "x-stream")
    with pytest.raises(ChtrumorError, match="one stream connection"):
        add(store, "x-stream", "flu")
    until(worker, store, lambda collector: collector.cursor)
    ids = x.posts(2)
    x.disconnect()
    ids += x.posts(2)
    until(worker, store, lambda collector: collector.count == 4 and x.is_streaming)
    rename_stream(store, find_stream(store, "live"), "renamed")
    ids += x.posts(1)
    until(worker, store, lambda collector: collector.count == 5)
    collecting.stop_collector(store, collector.id, "Bo")
    eventually(lambda: not x.is_streaming and not x.rules)
    assert sorted(stored(store, "renamed")) == ids


def test_deleting_a_stream_ends_its_collector(store, x, worker):
    add(store, "x-stream")
    until(worker, store, lambda collector: collector.cursor)
    delete_stream(store, find_stream(store, "live"))
    x.posts(1)
    eventually(lambda: not x.is_streaming)
    assert (collecting.all_collectors(store), all_streams(store)) == ([], [])


def test_a_stop_is_not_undone_by_a_request_that_was_under_way(store, x, worker):
    x.fail(STALL)
    collector = add(store, "x-search")
    until(worker, store, lambda _: x.requests)
    collecting.stop_collector(store, collector.id, "Bo")
    x.closing.set()
    worker.close()
    ((collector, status),) = collecting.all_collectors(store)
    assert (status, collector.message, collector.changed_by) == ("stopped", None, "Bo")


@only_sqlite
def test_a_failure_is_stored_without_the_token(store, x, chtrumor, home):
    x.fail(DROP, problem(403, f"{x.TOKEN} is not enrolled"))
    add(store, "x-search")
    ran = chtrumor("collect", "run", "--no-score")
    assert ran.failed
    assert "[hidden] is not enrolled" in ran.err
    assert not any(x.TOKEN.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())
    chtrumor("collect", "remove", 1)
    assert all_streams(store) == []


@pytest.mark.parametrize("source", ["bluesky", "mastodon"])
def test_the_free_services_count_each_post_once(store, worker, request, source):
    service = request.getfixturevalue(source)
    ids = service.posts(3, "#covid")
    add(store, source, "#covid", cap=5, every=1)
    until(worker, store, lambda collector: collector.count == 3)
    ids += service.posts(2, "#covid")
    assert until(worker, store, lambda collector: not collector.started).cost == 0
    assert sorted(stored(store, "live")) == ids


def test_a_replay_brings_threads_oldest_first_with_their_gold_labels(store, x, chtrumor):
    ids = [x.post("", days_ago=days) for days in (3, 2, 1)]
    first, second, reply = (Post(id=one, text=one, created_at=tweet_time(one)) for one in ids)
    posts = [replace(second, check_worthy=True), replace(reply, parent_id=first.id), first]
    import_posts(store, posts, ImportReport("archive"), "a file")
    chtrumor("collect", "add", "replay", "archive", "--per-minute", 600)
    assert "2 of 2" in chtrumor("collect", "run", "--no-score").out
    assert list(stored(store, "Replay of archive")) == [first.id, reply.id, second.id]
    labels = current_labels(store, [second.id], find_stream(store, "Replay of archive"))
    assert labels.of(second.id, Question.CHECK_WORTHY).from_file == "yes"
    assert "'Replay of archive (2)'" in chtrumor("collect", "add", "replay", "archive").out
    assert not x.requests


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("x-search", " "), "what to search for"),
        (("x-search", "a" * 513), "512 characters"),
        (("x-search", "covid", "--cap", 9), "from 10"),
        (("x-search", "covid"), "X_BEARER_TOKEN"),
        (("bluesky", "covid", "--every", "nan"), "seconds between polls"),
        (("mastodon", "two words"), "one hashtag"),
        (("mastodon", "covid", "--server", "me:secret@social.test"), "not a Mastodon server"),
        (("replay", "nothing"), "no stream called"),
    ],
)
def test_a_collector_that_cannot_work_is_refused_and_leaves_nothing(
    store, chtrumor, monkeypatch, arguments, words
):
    monkeypatch.delenv("X_BEARER_TOKEN")
    assert words in chtrumor("collect", "add", *arguments).err
    assert all_streams(store) == []


def test_a_replay_of_a_deleted_stream_fails_and_counts_only_what_it_played(store, worker):
    import_posts(store, [Post(id=str(n), text=f"Post {n}") for n in range(50)], ImportReport("old"), "a file")
    add(store, "replay", "old", per_minute=120)
    until(worker, store, lambda collector: collector.count)
    delete_stream(store, find_stream(store, "old"))
    ended = until(worker, store, lambda collector: not collector.started)
    assert "has been deleted" in ended.message
    assert ended.count == len(stored(store, "live")) < 50
