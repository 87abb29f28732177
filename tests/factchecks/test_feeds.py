"""Feeds, from a server of our own."""

import io
import json
import zipfile
from datetime import date

import pytest
from sqlalchemy import select

from chtrumor_core.desk.factchecks import archives, feeds
from chtrumor_core.errors import InputError
from chtrumor_core.live import settings
from chtrumor_core.store.factchecks.archives import CHECK_COLUMNS, check_from
from chtrumor_core.worker.tasks.feeds import FeedReader
from tests.live.fakes.server import DROP, FakeServer, Reply
from tests.workspaces import only_sqlite

REVIEW = {
    "@type": "ClaimReview",
    "claimReviewed": "Garlic cures flu.",
    "reviewRating": {"alternateName": "False"},
}
RSS = """<?xml version="1.0"?><rss version="2.0"><channel><title>Bugle Checks</title>
<item><title>No, garlic is no cure</title><link>{0}/garlic</link>
<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate></item>
<item><title>Sharks &amp; motorways</title><link>{0}/missing</link></item>
</channel></rss>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Atoms</title>
<entry><title>Bridge sold</title><link href="javascript:alert(1)"/></entry></feed>"""


class Publisher(FakeServer):
    def __init__(self):
        super().__init__()
        self.files = {}

    def answer(self, request):
        if request.path not in self.files:
            return Reply(b"", 404)
        etag = f'"{hash(str(self.files[request.path]))}"'
        is_known = request.headers.get("if-none-match") == etag
        return Reply(b"", 304) if is_known else Reply(self.files[request.path], headers={"etag": etag})


@pytest.fixture
def publisher(monkeypatch):
    with Publisher() as server:
        monkeypatch.setenv(settings.TRUSTED_SERVERS, server.url)
        monkeypatch.setenv("no_proxy", "*")
        yield server


def fetched(store):
    """The one feed, after the worker has fetched it again."""
    feeds.fetch_soon(store, feeds.all_feeds(store)[0].name)
    worker = FeedReader(store)
    assert [worker.step(), worker.step()] == [True, False]
    return feeds.all_feeds(store)[0]


def stored(store):
    with store.reading() as connection:
        return [check_from(row) for row in connection.execute(select(*CHECK_COLUMNS))]


def test_rss_gives_each_articles_own_review_and_asks_only_for_what_is_new(store, publisher):
    assert not FeedReader(store).step()
    page = f'<html><script type="application/ld+json">{json.dumps(REVIEW)}</script>'
    publisher.files = {"/rss": RSS.format(publisher.url).encode(), "/garlic": page.encode()}
    publisher.fail(Reply(b"", 301, {"location": "/rss"}))
    feeds.follow(store, f"{publisher.url}/rss", "Bugle")
    assert fetched(store).outcome.startswith("2 fact-checks added")
    assert [(one.claim, one.rating, one.published) for one in stored(store)] == [
        ("Garlic cures flu.", "False", date(2024, 3, 5)),
        ("Sharks & motorways", None, None),
    ]
    assert fetched(store).outcome == "Nothing new."
    publisher.files["/rss"] += b" "
    assert fetched(store).outcome.startswith("0 fact-checks added")
    assert len(publisher.asked("/garlic")) == 1
    with pytest.raises(InputError, match="already follows"):
        feeds.follow(store, f"{publisher.url}/rss")
    archives.remove_archive(store, "Bugle")
    assert feeds.all_feeds(store) == []


@only_sqlite
@pytest.mark.parametrize(
    ("content", "claim"),
    [(ATOM, "Bridge sold"), ({"dataFeedElement": [{"item": [REVIEW]}]}, "Garlic cures flu.")],
)
def test_atom_and_data_commons(store, publisher, content, claim):
    publisher.files = {"/feed": content}
    feeds.follow(store, f"{publisher.url}/feed")
    assert fetched(store).error is None
    assert [(one.claim, one.url) for one in stored(store)] == [(claim, None)]


@only_sqlite
def test_a_release_is_downloaded_once(store, publisher):
    record = {
        "claim_text": ["El ajo cura."],
        "label": "not_credible",
        "review_url": "https://example.org/ajo",
        "fact_checker": {"name": "Comprueba", "language": "es"},
        "reviews": [{"original_label": "Falso", "date_published": "2024-03-05"}],
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("2024_03_06/claim_reviews.json", json.dumps([record]))
        archive.writestr("2024_03_06/claim_reviews_raw.json", json.dumps([REVIEW]))
    release = {
        "assets": [{"browser_download_url": f"{publisher.url}/{name}"} for name in ("stats.json", "a.zip")]
    }
    publisher.files = {"/latest": release, "/a.zip": packed.getvalue()}
    feeds.follow(store, f"{publisher.url}/latest")
    fetched(store)
    [check] = stored(store)
    assert (check.publisher, check.rating, check.language, check.published.day) == (
        "Comprueba",
        "Falso",
        "es",
        5,
    )
    release["downloads"] = 2
    assert (fetched(store).outcome, len(publisher.asked(".zip"))) == ("Nothing new.", 1)


@only_sqlite
@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (Reply(b"", 404), "has no such feed"),
        (Reply(b"", 503), "HTTP 503"),
        (DROP, "failed or was dropped"),
        (Reply(b"<html>Log in</html>", headers={"etag": "x"}), "holds no fact-checks"),
        (Reply(b"<rss><chan"), "not valid RSS"),
    ],
)
def test_a_failure_is_explained_and_the_next_fetch_works(store, publisher, reply, said):
    publisher.files = {"/feed": ATOM}
    publisher.fail(reply)
    feeds.follow(store, f"{publisher.url}/feed")
    assert said in fetched(store).error
    assert (fetched(store).error, len(stored(store))) == (None, 1)


@only_sqlite
def test_a_server_that_is_not_trusted_or_public_is_not_contacted(store, publisher):
    with Publisher() as private:
        publisher.fail(Reply(b"", 302, {"location": f"{private.url}/feed"}))
        feeds.follow(store, f"{publisher.url}/feed")
        assert "it was not contacted" in fetched(store).error
        assert private.requests == []


@only_sqlite
def test_the_commands(chtrumor, publisher, store):
    assert not chtrumor("fact-checks", "follow", f"{publisher.url}/feed", "--archive", "Atoms").failed
    assert chtrumor("fact-checks", "refresh").failed
    publisher.files = {"/feed": ATOM}
    assert "Atoms: 1 fact-check added" in chtrumor("fact-checks", "refresh").out
    assert not chtrumor("fact-checks", "unfollow", "Atoms").failed
    assert "follows" not in chtrumor("fact-checks", "list").out
