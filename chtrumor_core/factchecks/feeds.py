"""Reads a downloaded feed: RSS or Atom, any file of fact-checks, or a GitHub release of such a file."""

import html
import json
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import strftime

import feedparser

from chtrumor_core.errors import ChtrumorError, InputError
from chtrumor_core.factchecks.downloading import Version, download
from chtrumor_core.factchecks.fields import build_fact_check
from chtrumor_core.factchecks.reading import read_fact_checks
from chtrumor_core.progress import Progress
from chtrumor_core.readers import ReadReport
from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.report import FileLog
from chtrumor_core.records.evidence import site_of
from chtrumor_core.records.fact_checks import FactCheck

KNOWN_FEEDS = {
    "Data Commons ClaimReview": "https://storage.googleapis.com/datacommons-feeds/claimreview/latest/data.json",
    "claimreview-data": "https://api.github.com/repos/MartinoMensio/claimreview-data/releases/latest",
    "Full Fact": "https://fullfact.org/feed/",
    "PolitiFact": "https://www.politifact.com/rss/factchecks/",
    "Snopes": "https://www.snopes.com/feed/",
    "FactCheck.org": "https://www.factcheck.org/feed/",
    "Lead Stories": "https://leadstories.com/atom.xml",
}
_NEWS_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)[\s>]")
_LARGEST_PAGE = 16_000_000
_ARTICLES_PER_FETCH = 50
_TAGS = re.compile(r"</?[a-zA-Z][^<>]*>")


def released_file(path: Path) -> str | None:
    """Returns the address of the release's zip, or None if the file doesn't describe a GitHub release."""
    if path.stat().st_size > _LARGEST_PAGE:
        return None
    try:
        assets = json.loads(path.read_bytes())["assets"]
        addresses = [str(asset["browser_download_url"]) for asset in assets]
    except (ValueError, RecursionError, TypeError, KeyError):
        return None
    if archive := next((address for address in addresses if address.endswith(".zip")), None):
        return archive
    raise InputError("The latest release has no zip file yet.")


def read_feed(
    path: Path, url: str, is_known: Callable[[str], bool], report: ReadReport, progress: Progress
) -> Iterator[FactCheck]:
    """Yields a feed's fact-checks. RSS and Atom items whose link `is_known` are skipped."""
    with path.open("rb") as file:
        if not _NEWS_FEED.search(file.read(4096)):
            yield from read_fact_checks([path], report=report)
            return
    if path.stat().st_size > _LARGEST_PAGE:
        raise InputError(
            f"An RSS or Atom feed may hold up to {_LARGEST_PAGE // 10**6} MB. Follow a shorter one."
        )
    items = [item for item in _items(path, report) if not (item.url and is_known(item.url))]
    for number, item in enumerate(items):
        progress("Reading the feed's articles", number, len(items))
        is_read = number < _ARTICLES_PER_FETCH and site_of(item.url) == site_of(url)
        yield from (is_read and _in_article(item, path.with_name("article.html"))) or [item]


def _items(path: Path, report: ReadReport) -> Iterator[FactCheck]:
    with path.open("rb") as file:
        feed = feedparser.parse(file)
    if feed.bozo and not feed.entries:
        raise InputError("The feed is not valid RSS or Atom. Check its address.")
    log = FileLog("The feed", report)
    for entry in feed.entries:
        day = entry.get("published_parsed") or entry.get("updated_parsed")
        values = {
            "id": entry.get("id"),
            **dict.fromkeys(("claim", "title"), _plain(entry.get("title", ""))),
            "publisher": _plain(feed.feed.get("title", "")),
            "url": entry.get("link"),
            "published": day and strftime("%Y-%m-%d", day),
            "language": feed.feed.get("language"),
        }
        try:
            yield build_fact_check(values, log)
        except RecordError as error:
            log.reject(str(error))
    log.close()


def _in_article(item: FactCheck, page: Path) -> list[FactCheck]:
    """Returns the ClaimReviews in the item's article. They have the claim and rating, which a feed lacks."""
    with suppress(ChtrumorError):
        download(item.url or "", page, Version(), largest=_LARGEST_PAGE)
        return [
            replace(
                one, url=item.url, title=one.title or item.claim, published=one.published or item.published
            )
            for one in read_fact_checks([page])
        ]
    return []


def _plain(title: str) -> str:
    return html.unescape(_TAGS.sub("", title))
