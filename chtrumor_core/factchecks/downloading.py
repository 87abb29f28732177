"""Fetches a feed to a file, unless it has not changed."""

import time
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urljoin, urlsplit

import requests

from chtrumor_core.errors import DownloadError
from chtrumor_core.live.servers import guarded_session
from chtrumor_core.live.sessions import network_fault
from chtrumor_core.progress import Progress, silent

LARGEST_FEED = 1_000_000_000
_MOST_REDIRECTS = 5
_SLOWEST_BYTES_PER_SECOND = 20_000  # on average, after the first minute
_CHUNK_BYTES = 65_536


@dataclass(frozen=True, slots=True)
class Version:
    """What a server said of its file, which the next request sends back."""

    etag: str | None = None
    modified: str | None = None


def download(
    url: str, target: Path, known: Version, progress: Progress = silent, largest: int = LARGEST_FEED
) -> Version | None:
    """Returns None if the server still has the `known` version."""
    every = {"User-Agent": "chtrumor", "If-None-Match": known.etag, "If-Modified-Since": known.modified}
    headers = {name: value for name, value in every.items() if value}
    for _ in range(_MOST_REDIRECTS + 1):
        host = urlsplit(url).netloc.rpartition("@")[2]
        try:
            with (
                guarded_session(url, host) as session,
                session.get(url, headers=headers, stream=True) as reply,
            ):
                if reply.is_redirect:
                    url = urljoin(url, reply.headers["Location"])
                    continue
                if reply.status_code == HTTPStatus.NOT_MODIFIED:
                    return None
                if reply.status_code != HTTPStatus.OK:
                    raise DownloadError(_refusal(host, reply.status_code))
                _save(reply, target, host, progress, largest)
                return Version(reply.headers.get("ETag"), reply.headers.get("Last-Modified"))
        except requests.RequestException as error:
            raise network_fault(host, error) from None
        except ValueError:
            raise DownloadError(
                f"{host} led to an address that can't be read. Check the feed's address."
            ) from None
    raise DownloadError("The feed redirects again and again. Check its address.")


def _refusal(host: str, status: int) -> str:
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return f"{host} has no such feed (HTTP {status}). Check its address."
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
        return (
            f"{host} refused to give the feed (HTTP {status}). Save it with a browser, and import the file."
        )
    return f"{host} answered with HTTP {status}."


def _save(reply: requests.Response, target: Path, host: str, progress: Progress, largest: int) -> None:
    length, started = reply.headers.get("Content-Length", ""), time.monotonic()
    total = int(length) if length.isdecimal() and "Content-Encoding" not in reply.headers else None
    with target.open("wb") as out:
        for chunk in reply.iter_content(_CHUNK_BYTES):
            out.write(chunk)
            if max(out.tell(), total or 0) > largest:
                raise DownloadError(f"{host} sends more than {largest // 10**6:,} MB. Import it as a file.")
            if time.monotonic() - started > 60 + out.tell() / _SLOWEST_BYTES_PER_SECOND:
                raise DownloadError(f"{host} sends the feed too slowly.")
            progress(f"Downloading from {host}", out.tell(), total)
