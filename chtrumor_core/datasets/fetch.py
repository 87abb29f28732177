"""Fetch one published file over HTTP."""

import hashlib
import os
from http import HTTPStatus
from pathlib import Path

import requests

from chtrumor_core.datasets.catalog import Dataset, RemoteFile
from chtrumor_core.errors import DownloadError
from chtrumor_core.progress import Progress

MIRROR_VARIABLE = "CHTRUMOR_DATASETS_MIRROR"
TIMEOUT_SECONDS = 30.0  # to connect, and between two pieces of the answer
MAX_BYTES = 500_000_000
_CHUNK_BYTES = 65_536


def fetch(dataset: Dataset, file: RemoteFile, folder: Path, progress: Progress) -> Path:
    mirror = os.environ.get(MIRROR_VARIABLE, "").strip().rstrip("/")
    url = f"{mirror}/{dataset.name}/{file.name}" if mirror else file.url
    target = folder / file.name
    task = f"Downloading {file.name}"

    def failed(cause: str) -> DownloadError:
        return failure(dataset, f"{url} {cause}")

    progress(task, 0, None)
    digest = hashlib.md5(usedforsecurity=False)
    # Without compression in transit, the bytes received add up to the stated length.
    headers = {"Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
            if response.status_code != HTTPStatus.OK:
                raise failed(f"answered with status {response.status_code}")
            length = response.headers.get("Content-Length", "")
            total = int(length) if length.isdecimal() else None
            with target.open("wb") as output:
                for chunk in response.iter_content(_CHUNK_BYTES):
                    output.write(chunk)
                    digest.update(chunk)
                    if max(output.tell(), total or 0) > MAX_BYTES:
                        raise failed(f"is larger than {MAX_BYTES // 1_000_000} MB, which the set is not")
                    progress(task, output.tell(), total)
    except requests.RequestException as error:
        raise failed(_cause(error, had_started=target.exists())) from error
    if file.md5 and digest.hexdigest() != file.md5:
        raise failed(f"has the checksum {digest.hexdigest()}, not the published {file.md5}")
    return target


def failure(dataset: Dataset, cause: str) -> DownloadError:
    addresses = "".join(f"\n  {file.url}" for file in dataset.files)
    return DownloadError(
        f"Could not download {dataset.title}: {cause.rstrip('.')}. Nothing was changed.\n"
        f"Try again, or save the following with a browser and run "
        f"`chtrumor datasets add {dataset.name} PATH`:{addresses}"
    )


def _cause(error: requests.RequestException, *, had_started: bool) -> str:
    if had_started:
        return "stopped sending before the file was complete"
    if isinstance(error, requests.Timeout):
        return f"did not answer within {TIMEOUT_SECONDS:g} seconds"
    if isinstance(error, requests.exceptions.SSLError):
        return "could not be reached securely (check the system's certificates and any proxy)"
    if isinstance(error, ValueError):
        return f"is not an http(s) address (check {MIRROR_VARIABLE})"
    return "could not be reached (check your connection and any proxy)"
