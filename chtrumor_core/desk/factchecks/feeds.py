"""Feeds of fact-checks. Nothing is fetched until someone adds one."""

import tempfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import urlsplit

from chtrumor_core.desk.access import Right, needs
from chtrumor_core.desk.claims.triage import web_address
from chtrumor_core.desk.factchecks.archives import ArchiveReport, checked_name, save_checks
from chtrumor_core.desk.reads import reads
from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.factchecks.downloading import Version, download
from chtrumor_core.factchecks.feeds import KNOWN_FEEDS, read_feed, released_file
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.fact_checks import FactCheck
from chtrumor_core.store import Store
from chtrumor_core.store.factchecks import feeds
from chtrumor_core.store.factchecks.feeds import Feed

DEFAULT_HOURS, MOST_HOURS = 24, 24 * 30
_RETRY_AFTER = timedelta(hours=1)
_UNCHANGED = "Nothing new."


all_feeds = reads(feeds.all_feeds)


@needs(Right.IMPORT)
def follow(store: Store, address: str, name: str = "", hours: int = DEFAULT_HOURS) -> Feed:
    """Adds a feed, which the worker fetches at once. `address` may also be the name of a known feed."""
    known = next((one for one in KNOWN_FEEDS if one.casefold() == address.strip().casefold()), None)
    url = KNOWN_FEEDS[known] if known else web_address(address)
    name = checked_name(name.strip() or known or (urlsplit(url).hostname or "").removeprefix("www."))
    if not 1 <= hours <= MOST_HOURS:
        raise InputError(f"A feed is fetched every 1 to {MOST_HOURS} hours. Choose a number between those.")
    feed = Feed(name, url, hours, datetime.now(UTC))
    with store.writing() as connection:
        if same := next(
            (one for one in feeds.all_feeds(connection) if name == one.name or url == one.url), None
        ):
            step = "It is fetched by itself." if url == same.url else "Give this one another name."
            raise InputError(f"The desk already follows “{same.name}”. {step}")
        feeds.add(connection, feed)
    return feed


@needs(Right.IMPORT)
def unfollow(store: Store, name: str) -> None:
    """Stops fetching a feed, and keeps its archive."""
    with store.writing() as connection:
        if not feeds.remove(connection, name):
            raise InputError(f"There is no feed “{name}”. `chtrumor fact-checks list` names them.")


@needs(Right.IMPORT)
def fetch_soon(store: Store, name: str) -> None:
    with store.writing() as connection:
        feeds.change(connection, name, due_at=datetime.now(UTC), error=None)


def refresh(store: Store, feed: Feed, progress: Progress = silent) -> str:
    """Fetches the feed now, and returns the outcome. A failure is saved with the feed, and raised."""
    try:
        with tempfile.TemporaryDirectory() as folder:
            result = _fetch(store, feed, Path(folder), progress)
    except Exception as error:
        cause = str(error) if isinstance(error, ChtrumorError | OSError) else "chtrumor failed unexpectedly."
        with store.writing() as connection:
            feeds.change(connection, feed.name, error=cause, due_at=datetime.now(UTC) + _RETRY_AFTER)
        raise
    now = datetime.now(UTC)
    with store.writing() as connection:
        times = {"fetched_at": now, "due_at": now + timedelta(hours=feed.hours)}
        feeds.change(connection, feed.name, **result, **times, error=None)
    return result["outcome"] or ""


def _fetch(store: Store, feed: Feed, folder: Path, progress: Progress) -> dict[str, str | None]:
    """Imports the feed, and returns the values to save with it.

    After a failure nothing is saved, so it is fetched again.
    """
    path = folder / "The feed"
    version = download(feed.url, path, Version(feed.etag, feed.modified), progress)
    if version is None:
        return {"outcome": _UNCHANGED}
    result = {"etag": version.etag, "modified": version.modified, "release": released_file(path)}
    if release := result["release"]:
        if release == feed.release:
            return result | {"outcome": _UNCHANGED}
        path = folder / "The release.zip"
        download(release, path, Version(), progress)
    with store.reading() as connection:
        links = feeds.links_in(connection, feed.name)
    report = ArchiveReport(feed.name)
    checks = read_feed(path, feed.url, links.__contains__, report.reading, progress)
    save_checks(store, _while_followed(store, feed, checks), report, progress)
    return result | {"outcome": report.summary().removeprefix(f"{feed.name}: ")}


def _while_followed(store: Store, feed: Feed, checks: Iterable[FactCheck]) -> Iterator[FactCheck]:
    for number, check in enumerate(checks):
        if not number % 1000 and feed.name not in (one.name for one in all_feeds(store)):
            return
        yield check
