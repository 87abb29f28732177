from datetime import UTC, datetime, timedelta

import pytest

from chtrumor_core.live import servers, sessions
from chtrumor_core.live.faults import LiveError, NotFoundError, PassingError, Trouble
from chtrumor_core.live.mastodon import HashtagTimeline, conversation, recheck
from tests.certificates import self_signed
from tests.live.fakes import DROP, STALL, FakeMastodon, Reply
from tests.live.following import Follower, never_waits


def test_it_resumes_in_the_middle_of_paging(mastodon):
    ids = mastodon.posts(45, "#grippé")[5:]
    follower = Follower().poll(HashtagTimeline("#grippé", mastodon.url))
    assert follower.ids == ids
    ids += mastodon.posts(50, "#grippé")
    mastodon.fail(DROP, at="grippé", after=1)
    with pytest.raises(PassingError):
        follower.poll(HashtagTimeline("grippé", mastodon.url))
    assert follower.poll(HashtagTimeline("grippé", mastodon.url)).ids == ids


def test_earlier_posts_are_collected_up_to_the_cap(mastodon):
    ids = mastodon.posts(50)
    assert Follower(45).poll(HashtagTimeline("covid", mastodon.url, past=True)).ids == ids[5:]


def test_an_empty_timeline_says_so_and_then_misses_nothing(mastodon):
    follower = Follower().poll(HashtagTimeline("covid", mastodon.url))
    assert "no posts" in follower.notes[0]
    ids = mastodon.posts(42)
    assert follower.poll(HashtagTimeline("covid", mastodon.url)).ids == ids


def endless():
    while True:
        yield b" " * 65_536


@pytest.mark.parametrize(
    ("reply", "words", "trouble"),
    [
        (Reply({"error": "This API requires an authenticated user"}, 401), "only to its members", None),
        (Reply(b"<html>A blog</html>"), "as a Mastodon server does", None),
        (Reply({"error": "Not found"}, 404), "server or the post was not found", None),
        (Reply(b"", 503), "error 503", Trouble.SERVER),
        (Reply(endless()), "can't be read", Trouble.SERVER),
        (DROP, "dropped", Trouble.NETWORK),
        (STALL, "in time", Trouble.NETWORK),
    ],
)
def test_each_fault_has_a_plain_message(mastodon, monkeypatch, reply, words, trouble):
    if reply is STALL:
        monkeypatch.setattr(sessions, "TIMEOUT_SECONDS", 0.3)
    mastodon.fail(reply, at="covid")
    with pytest.raises(LiveError, match=words) as caught:
        Follower().poll(HashtagTimeline("covid", mastodon.url))
    assert getattr(caught.value, "trouble", None) is trouble


def test_the_rate_limit_says_how_long_to_wait(mastodon):
    reset = (datetime.now(UTC) + timedelta(seconds=200)).isoformat()
    mastodon.fail(Reply({"error": "Too many requests"}, 429, {"X-RateLimit-Reset": reset}), at="covid")
    with pytest.raises(PassingError) as caught:
        Follower().poll(HashtagTimeline("covid", mastodon.url))
    assert caught.value.wait == pytest.approx(200, abs=20)


def test_a_reply_brings_the_whole_thread(mastodon):
    root = mastodon.post("A claim")
    first, second = mastodon.posts(2, "reply", reply_to=root)
    deep = mastodon.post("deeper", reply_to=first)
    follower = Follower().drain(conversation(deep, mastodon.url, never_waits))
    assert follower.ids == [root, first, second, deep]
    assert "other servers" in follower.notes[0]
    mastodon.posts(60, "reply", reply_to=root)
    assert "first 60 replies" in Follower().drain(conversation(root, mastodon.url, never_waits)).notes[0]
    with pytest.raises(NotFoundError):
        list(conversation("1", mastodon.url, never_waits))


def test_only_mastodons_own_404_means_deleted(mastodon):
    kept, deleted = mastodon.posts(2)
    mastodon.delete(deleted)
    assert [list(batch.gone) for batch in recheck([kept, deleted], mastodon.url, never_waits)] == [
        [],
        [deleted],
    ]
    mastodon.fail(Reply(b"<html>This domain is for sale</html>", 404))
    with pytest.raises(LiveError, match="server or the post was not found"):
        list(recheck([kept], mastodon.url, never_waits))


def test_private_posts_are_never_taken(mastodon, monkeypatch):
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", mastodon.TOKEN)
    root = mastodon.post("A claim")
    unlisted, private, direct = (
        mastodon.post(kind, reply_to=root, visibility=kind) for kind in ("unlisted", "private", "direct")
    )
    mastodon.statuses[unlisted]["quote"] = {"quoted_status": mastodon.statuses[private]}
    follower = Follower().drain(conversation(root, mastodon.url, never_waits))
    assert (follower.ids, follower.posts[unlisted].quoted_text) == ([root, unlisted], None)
    with pytest.raises(NotFoundError):
        list(conversation(direct, mastodon.url, never_waits))


@pytest.mark.parametrize("members_only", [False, True])
def test_a_recheck_finds_private_posts_and_takes_no_block_for_a_deletion(mastodon, monkeypatch, members_only):
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", mastodon.TOKEN)
    mastodon.members_only = members_only
    mastodon.blocking.add("bo")
    blocked, private = mastodon.post("a", author="bo"), mastodon.post("b", visibility="direct")
    batches = list(recheck([blocked, private], mastodon.url, never_waits))
    assert [list(batch.gone) for batch in batches] == [[], [private]]
    assert bool(batches[0].note) == members_only


def test_the_token_goes_only_to_its_own_server(fakes, mastodon, monkeypatch):
    monkeypatch.setenv("MASTODON_ACCESS_TOKEN", mastodon.TOKEN)
    mastodon.members_only = True
    ids = mastodon.posts(1)
    assert Follower().poll(HashtagTimeline("covid", mastodon.url)).ids == ids
    with FakeMastodon() as other:
        fakes.append(other)
        monkeypatch.setenv("CHTRUMOR_TRUSTED_SERVERS", f"social.test, {other.url}")
        mastodon.fail(Reply(b"", 302, {"location": f"{other.url}/api/v1/timelines/tag/covid"}), at="covid")
        with pytest.raises(LiveError, match="status 302"):
            Follower().poll(HashtagTimeline("covid", mastodon.url))
        assert not other.requests
        Follower().poll(HashtagTimeline("covid", other.url))
        assert {request.token for request in other.requests} == {None}


@pytest.mark.parametrize("start", ["http://127.0.0.1", "https://127.0.0.1", "localhost", "social.test"])
def test_a_private_server_that_nobody_vouched_for_is_not_contacted(fakes, mastodon, monkeypatch, start):
    monkeypatch.delenv("MASTODON_SERVER")
    fakes.remove(mastodon)  # so that even opening a connection to it fails the test
    with pytest.raises(LiveError, match="not contacted"):
        list(conversation("1", f"{start}:{mastodon.port}", never_waits))


def test_a_public_server_is_reached_at_the_checked_address_under_its_own_name(fakes, monkeypatch, tmp_path):
    certificate = tmp_path / "social.pem"
    tls = self_signed("social.test", certificate)
    monkeypatch.setattr(servers, "is_public", lambda address: address == "127.0.0.1")
    with FakeMastodon(tls) as server:
        fakes.append(server)
        status = server.post("A claim")
        with pytest.raises(LiveError, match="certificate"):
            list(conversation(status, f"social.test:{server.port}", never_waits))
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        with pytest.raises(LiveError, match="certificate"):
            list(conversation(status, f"localhost:{server.port}", never_waits))
        assert Follower().drain(conversation(status, f"social.test:{server.port}", never_waits)).ids == [
            status
        ]
        assert server.requests[0].headers["host"] == f"social.test:{server.port}"
