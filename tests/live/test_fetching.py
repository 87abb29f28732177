"""Conversations, ids and rechecks, from the commands and the worker down to SQLite."""

import json

import pytest

from chtrumor_core.desk.annotation.annotating import annotate, current_labels
from chtrumor_core.desk.background import find_job
from chtrumor_core.desk.live import fetching, rechecking
from chtrumor_core.desk.posts.importing import ImportReport, import_posts, import_sample
from chtrumor_core.records.posts import DELETED_TEXT, Post, Question
from chtrumor_core.store.posts import threads
from chtrumor_core.worker.tasks.fetching import Fetcher
from chtrumor_core.worker.tasks.importing import Importer
from tests.live.fakes import Reply
from tests.live.fakes.x import problem
from tests.live.following import stored
from tests.workspaces import store

__all__ = ["store"]  # on both engines

FETCHED = fetching.CONVERSATIONS_STREAM


def thread_with(store, post_id):
    with store.reading() as connection:
        return threads.thread_of(connection, post_id)


def test_a_conversation_says_when_it_may_be_incomplete(store, x, chtrumor):
    root = x.post("A claim")
    replies = x.posts(15, "reply", reply_to=root)
    link = f"https://x.com/ann/status/{replies[-1]}?s=20"
    assert "cap of 10" in chtrumor("collect", "conversation", link, "--cap", 10).err
    assert "cap of 10" in fetching.latest_fetch(store, thread_with(store, root).id).note

    assert "5 added" in chtrumor("collect", "conversation", root).out
    thread = thread_with(store, replies[0])
    assert (thread.id, len(thread.replies), fetching.latest_fetch(store, thread.id).note) == (root, 15, None)

    hidden = x.post("hidden", reply_to=root)
    x.post("an answer to it", reply_to=hidden)
    x.protected.add(hidden)
    assert "deleted or not public" in chtrumor("collect", "conversation", root).err


def test_the_worker_keeps_what_came_before_a_failure(store, x):
    root = x.post("A claim")
    x.posts(120, "reply", reply_to=root)
    x.fail(problem(402, "CreditsDepleted"), at="/recent", after=1)
    job = fetching.submit_conversation(store, fetching.locate(store, root), "mine", "Ann")
    assert not Importer(store).step()
    assert Fetcher(store).step()
    assert "no credits" in find_job(store, job).error
    assert len(stored(store, "mine")) == 101
    assert "stopped early" in fetching.latest_fetch(store, thread_with(store, root).id).note


def test_a_remote_mastodon_post_is_asked_for_where_it_was_collected(store, mastodon, chtrumor):
    root = mastodon.post("A claim", remote=True)
    chtrumor("collect", "conversation", f"{mastodon.url}/@ann@far.invalid/{root}")
    reply = mastodon.post("No", reply_to=root)
    assert "1 added" in chtrumor("collect", "conversation", root).out
    assert thread_with(store, reply).id == root


def test_a_mastodon_server_cannot_take_over_another_post(store, mastodon, chtrumor):
    root = mastodon.post("A claim")
    clashing = mastodon.post("An impostor", reply_to=root)
    ours = Post(id=clashing, text="From a file")
    import_posts(store, [ours], ImportReport("file"), "a file")
    chtrumor("collect", "conversation", f"{mastodon.url}/@ann/{root}")
    assert stored(store, "file") == {ours.id: ours}
    assert [one.text for one in stored(store, FETCHED).values()] == ["A claim", "An impostor"]


def test_a_file_of_ids_is_fetched_within_the_cap_and_only_once(store, x, chtrumor, tmp_path):
    ids = x.posts(12)
    x.delete(ids[0])
    (listed := tmp_path / "ids.txt").write_text("\r\n".join(ids))
    first = chtrumor("collect", "ids", listed, "--cap", 5)
    assert "4 added, 1 deleted or not public" in first.out
    assert "left out 7" in first.err
    job = fetching.submit_ids(store, ids, "again", "Ann", 100)
    Fetcher(store).step()
    assert find_job(store, job).result["added"] == 11
    assert (sorted(stored(store, "again")), x.delivered) == (ids[1:], 11)


def test_a_recheck_blanks_a_deleted_post_and_keeps_its_labels(store, x, chtrumor, tmp_path):
    root = x.post("Secret words", author="regretful")
    x.tweets[root]["entities"] = {"urls": [{"expanded_url": "https://secret.invalid/"}]}
    reply = x.post("Really?", reply_to=root, quotes=root)
    chtrumor("collect", "conversation", root)
    chtrumor("export", "posts", "-o", before := tmp_path / "before.jsonl")
    assert "secret.invalid" in before.read_text()
    annotate(store, root, Question.CHECK_WORTHY, "yes", "ann")
    x.delete(root)

    refused = chtrumor("collect", "recheck")
    assert refused.failed
    assert "2 on X" in refused.err
    assert "2 rechecked, 1 gone" in chtrumor("collect", "recheck", "--yes").out
    chtrumor("import", before)

    exported = chtrumor("export", "posts", "--format", "jsonl").out
    assert "secret" not in exported.lower()
    assert "regretful" not in exported
    assert {json.loads(line)["text"] for line in exported.splitlines()} == {DELETED_TEXT, "Really?"}
    assert current_labels(store, [root], None).of(root, Question.CHECK_WORTHY).votes == {"ann": "yes"}
    assert thread_with(store, reply).source.deleted
    assert rechecking.plan_recheck(store, None).count() == 1


@pytest.mark.parametrize("by_recheck", [True, False])
def test_a_post_that_is_public_again_is_restored(store, x, mastodon, chtrumor, by_recheck):
    tweet, status = x.post("Briefly protected"), mastodon.post("Briefly private")
    links = tweet, f"{mastodon.url}/@ann/{status}"
    for link in links:
        chtrumor("collect", "conversation", link)
    before = stored(store, FETCHED)
    x.protected.add(tweet)
    mastodon.statuses[status]["visibility"] = "private"
    assert "2 gone" in chtrumor("collect", "recheck", "--yes").out
    assert "0 gone" in chtrumor("collect", "recheck", "--yes").out
    x.protected.clear()
    mastodon.statuses[status]["visibility"] = "public"
    if by_recheck:
        assert "2 public again" in chtrumor("collect", "recheck", "--yes").out
    else:
        assert not any(chtrumor("collect", "conversation", link).failed for link in links)
    assert stored(store, FETCHED) == before


def test_a_recheck_asks_each_service_and_outlives_the_failure_of_one(store, x, bluesky, mastodon, chtrumor):
    import_sample(store)
    import_posts(store, [Post(id="1234567890123456789", text="No link")], ImportReport("file"), "a file")
    tweet, uri, status = x.post("a"), bluesky.post("b"), mastodon.post("c")
    for link in (tweet, uri, f"{mastodon.url}/@ann/{status}"):
        assert not chtrumor("collect", "conversation", link).failed
    for service, post_id in ((x, tweet), (bluesky, uri), (mastodon, status)):
        service.delete(post_id)
    x.fail(problem(401, "Unauthorized"))

    job = rechecking.submit_recheck(store, None, "Ann")
    Fetcher(store).step()
    result = find_job(store, job).result
    assert (result["checked"], result["blanked"]) == (2, 2)
    assert "bearer token" in result["notes"][0]
    assert [post.deleted for post in stored(store, FETCHED).values()] == [False, True, True]
    assert x.requests[-1].query["ids"] == tweet


@pytest.mark.parametrize("reply", [Reply({}), Reply({"posts": None})])
def test_an_odd_reply_from_bluesky_blanks_nothing(store, bluesky, chtrumor, reply):
    chtrumor("collect", "conversation", bluesky.post("a"))
    bluesky.fail(reply)
    assert chtrumor("collect", "recheck", "--yes").failed
    assert not any(post.deleted for post in stored(store, FETCHED).values())
