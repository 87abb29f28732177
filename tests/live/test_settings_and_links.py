"""Nothing here opens a connection."""

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from chtrumor_core.errors import InputError
from chtrumor_core.live import services, settings
from chtrumor_core.live.faults import LiveError
from chtrumor_core.live.links import Address, Service, address_of, parse_link
from chtrumor_core.live.replay import Replay
from chtrumor_core.live.servers import origin_of
from chtrumor_core.records.posts import Post
from tests.live.following import Follower

AT_URI = "at://did:plc:ann/app.bsky.feed.post/3k1"


def test_the_environment_comes_before_the_secrets_file(x, monkeypatch, tmp_path):
    (tmp_path / "secrets.toml").write_text(
        '\ufeffX_BEARER_TOKEN = " Bearer from-the-file "', encoding="utf-8"
    )
    assert settings.token(settings.X_TOKEN) == x.TOKEN
    monkeypatch.delenv("X_BEARER_TOKEN")
    assert settings.token(settings.X_TOKEN) == "from-the-file"


@pytest.mark.parametrize(
    ("line", "words"),
    [("X_BEARER_TOKEN = s3cret", "not valid TOML"), ('X_BEARER_TOKEN = "s3cret\\nmore"', "Copy it again")],
)
def test_a_mistyped_secret_is_not_repeated(monkeypatch, tmp_path, line, words):
    monkeypatch.delenv("X_BEARER_TOKEN")
    (tmp_path / "secrets.toml").write_text(line)
    with pytest.raises(LiveError, match=words) as caught:
        services.require(Service.X)
    assert "s3cret" not in str(caught.value)


def test_what_is_missing_is_named(monkeypatch):
    monkeypatch.delenv("X_BEARER_TOKEN")
    assert "X_BEARER_TOKEN" in services.obstacle(Service.X)
    assert not (services.obstacle(Service.BLUESKY) or services.obstacle(Service.MASTODON))


@pytest.mark.parametrize(
    ("link", "address"),
    [
        (" https://x.com/ann/status/123?s=20 ", Address(Service.X, "123")),
        ("mobile.twitter.com/i/web/status/123/photo/1", Address(Service.X, "123")),
        ("123", Address(Service.X, "123")),
        ("https://bsky.app/profile/did:plc:ann/post/3k1?ref=a", Address(Service.BLUESKY, AT_URI)),
        (AT_URI, Address(Service.BLUESKY, AT_URI)),
        ("https://Social.test/@ann@far.test/11", Address(Service.MASTODON, "11", "https://social.test")),
        ("social.test/users/ann/statuses/11", Address(Service.MASTODON, "11", "https://social.test")),
    ],
)
def test_links(link, address):
    assert parse_link(link) == address


@pytest.mark.parametrize("link", ["", "https://x.com/ann", "https://me:pw@social.test/@ann/1", "9" * 30])
def test_what_is_not_a_link_to_a_post(link):
    with pytest.raises(InputError):
        parse_link(link)


@hypothesis_settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(alphabet="aZé.:/@[]%\\ 1#?", max_size=20))
def test_a_server_is_refused_or_has_one_spelling(name):
    try:
        origin = origin_of(name)
    except InputError:
        return
    assert origin_of(origin) == origin


def test_only_an_id_that_the_link_confirms_has_an_address():
    link = "https://x.com/ann/status/123"
    assert address_of(Post(id="123~x", text="a", namespace="x")) == Address(Service.X, "123")
    assert address_of(Post(id="123", text="a", namespace="x", invented=True)) is None
    assert address_of(Post(id="1234567890123456789", text="a")) is None
    assert address_of(Post(id="7", text="a", url=link)) is None
    assert (
        address_of(Post(id="7", text="a", namespace="mastodon:https://social.test")).service
        is Service.MASTODON
    )


def test_a_replay_keeps_its_pace_and_resumes():
    items, now = [[Post(id=f"{number:02}", text="a")] for number in range(20)], [0.0]

    def replay():
        return Replay(lambda at, count: items[at : at + count], 30, lambda: now[0], tick)

    def tick(seconds):
        now[0] += seconds

    follower = Follower(cap=20)
    follower.take_until(follower.open(replay()), lambda: follower.count == 6)
    assert now[0] == 10
    assert (follower.poll(replay()).count, now[0]) == (20, 36)
    assert follower.ids == [post.id for (post,) in items]
