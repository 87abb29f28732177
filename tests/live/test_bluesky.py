import logging
import time

import pytest

from chtrumor_core.live import sessions
from chtrumor_core.live.bluesky import BlueskySearch, conversation, recheck
from chtrumor_core.live.faults import LiveError, NotFoundError, PassingError, Trouble
from chtrumor_core.live.links import parse_link
from tests.live.fakes import DROP, STALL, Reply
from tests.live.fakes.bluesky import error
from tests.live.following import Follower, never_waits


def log_in(monkeypatch, bluesky, password=None):
    monkeypatch.setenv("BLUESKY_HANDLE", f"@{bluesky.HANDLE}")
    monkeypatch.setenv("BLUESKY_APP_PASSWORD", password or bluesky.PASSWORD)


def test_it_resumes_in_the_middle_of_paging_and_finds_late_posts(bluesky):
    uris, follower = bluesky.posts(1), Follower()
    follower.poll(BlueskySearch("covid"))
    uris += bluesky.posts(230)
    bluesky.fail(DROP, after=1)
    with pytest.raises(PassingError):
        follower.poll(BlueskySearch("covid"))
    uris += bluesky.posts(3)
    follower.poll(BlueskySearch("covid")).poll(BlueskySearch("covid"))
    uris.append(bluesky.post("covid, indexed late", seconds_late=60))
    assert follower.poll(BlueskySearch("covid")).ids == uris
    assert follower.posts[uris[0]].author == "ann.example"


@pytest.mark.parametrize(
    ("past", "cap", "expected"), [(False, 1000, 100), (True, 1000, 130), (True, 107, 107)]
)
def test_how_far_back_the_first_poll_goes(bluesky, past, cap, expected):
    uris = bluesky.posts(130)
    assert Follower(cap).poll(BlueskySearch("covid", past=past)).ids == uris[-expected:]


def test_one_login_serves_every_poll_until_it_expires(bluesky, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    bluesky.search_needs_login = True
    uris = bluesky.posts(2)
    with pytest.raises(LiveError, match="BLUESKY_APP_PASSWORD"):
        Follower().poll(BlueskySearch("covid"))
    log_in(monkeypatch, bluesky)
    assert Follower().poll(BlueskySearch("covid")).poll(BlueskySearch("covid")).ids == uris
    assert len(bluesky.asked("createSession")) == 1

    bluesky.access_token = None
    with pytest.raises(PassingError, match="expired"):
        Follower().poll(BlueskySearch("covid"))
    assert Follower().poll(BlueskySearch("covid")).ids == uris
    assert bluesky.PASSWORD not in caplog.text
    assert bluesky.access_token not in caplog.text


def test_a_wrong_password_is_not_tried_again(bluesky, monkeypatch):
    log_in(monkeypatch, bluesky, "not-the-password")
    with pytest.raises(LiveError, match="refused the login") as caught:
        Follower().poll(BlueskySearch("covid"))
    assert not isinstance(caught.value, PassingError)


@pytest.mark.parametrize(
    ("reply", "words", "trouble"),
    [
        (error(400, "BadQueryString", "unbalanced quotes"), "unbalanced quotes", None),
        (error(502, "UpstreamFailure"), "error 502", Trouble.SERVER),
        (Reply(b"<html></html>"), "can't be read", Trouble.SERVER),
        (DROP, "dropped", Trouble.NETWORK),
        (STALL, "in time", Trouble.NETWORK),
    ],
)
def test_each_fault_has_a_plain_message(bluesky, monkeypatch, reply, words, trouble):
    if reply is STALL:
        monkeypatch.setattr(sessions, "TIMEOUT_SECONDS", 0.3)
    bluesky.fail(reply)
    with pytest.raises(LiveError, match=words) as caught:
        Follower().poll(BlueskySearch("covid"))
    assert getattr(caught.value, "trouble", None) is trouble


def test_the_rate_limit_says_how_long_to_wait(bluesky):
    bluesky.fail(error(429, "RateLimitExceeded", headers={"ratelimit-reset": int(time.time()) + 200}))
    with pytest.raises(PassingError) as caught:
        Follower().poll(BlueskySearch("covid"))
    assert caught.value.wait == pytest.approx(200, abs=20)


def test_a_link_to_a_reply_brings_the_whole_thread(bluesky):
    chain = [bluesky.post("A claim")]
    for number in range(70):
        chain.append(bluesky.post(f"reply {number}", reply_to=chain[-1]))
    aside = bluesky.post("another branch", reply_to=chain[0])
    link = f"https://bsky.app/profile/ann.example/post/{chain[9].rpartition('/')[2]}"
    follower = Follower().drain(conversation(parse_link(link).id, never_waits))
    assert (follower.ids, follower.notes) == ([*chain, aside], [])


def test_a_thread_with_posts_missing_says_so(bluesky):
    root = bluesky.post("A claim")
    kept, deleted = bluesky.post("kept", reply_to=root), bluesky.post("deleted", reply_to=root)
    bluesky.delete(deleted)
    assert "more replies than it sent" in Follower().drain(conversation(root, never_waits)).notes[0]
    bluesky.delete(root)
    follower = Follower().drain(conversation(kept, never_waits))
    assert follower.ids == [kept]
    assert "first post is gone" in follower.notes[0]
    for uri in (root, "at://nobody.invalid/app.bsky.feed.post/3k1"):
        with pytest.raises(NotFoundError):
            list(conversation(uri, never_waits))


def test_a_recheck_names_the_deleted_posts(bluesky):
    uris = bluesky.posts(30)
    bluesky.delete(uris[27])
    assert [batch.gone for batch in recheck(uris, never_waits)] == [[], [uris[27]]]


def test_a_recheck_takes_neither_a_block_nor_a_handle_for_a_deletion(bluesky, monkeypatch):
    log_in(monkeypatch, bluesky)
    bluesky.blocking.add("did:plc:ann")
    blocked, kept, deleted = bluesky.post("a"), bluesky.post("b", "bo"), bluesky.post("c", "bo")
    bluesky.delete(deleted)
    kept, deleted = (uri.replace("did:plc:bo", "bo.example") for uri in (kept, deleted))
    renamed = "at://renamed.invalid/app.bsky.feed.post/3k1"
    noted, checked = recheck([blocked, kept, deleted, renamed], never_waits)
    assert (checked.gone, [post.id for post in checked.posts]) == ([deleted], [blocked, kept])
    assert "were kept" in noted.note
