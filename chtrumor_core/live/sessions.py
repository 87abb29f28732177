"""The HTTP session for tweepy and Mastodon.py, whose defaults have no timeout and follow any redirect."""

import time
from typing import Any

import requests

from chtrumor_core.live import faults

TIMEOUT_SECONDS = 20.0
_LARGEST_REPLY = 32 * 2**20
_TIMEOUTS_PER_REPLY = 3


class BoundedSession(requests.Session):
    """Limits time and size, follows no redirect, and keeps the last response."""

    def __init__(self, service: str) -> None:
        super().__init__()
        self.service = service
        self.last: requests.Response | None = None

    def send(self, request: requests.PreparedRequest, **options: Any) -> requests.Response:
        self.last = None
        timeout = options.get("timeout") or TIMEOUT_SECONDS
        bounded: dict[str, Any] = {**options, "timeout": timeout, "stream": True, "allow_redirects": False}
        response = super().send(request, **bounded)
        if not options.get("stream"):
            with response:
                response._content = self._body(response, time.monotonic() + _TIMEOUTS_PER_REPLY * timeout)
        self.last = response
        return response

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Reports no redirect. Otherwise requests would read the whole body, even without following it."""

    def _body(self, response: requests.Response, deadline: float) -> bytes:
        body = bytearray()
        for piece in response.iter_content(4096):
            body += piece
            if len(body) > _LARGEST_REPLY:
                raise faults.garbled(self.service)
            if time.monotonic() > deadline:
                raise faults.timed_out(self.service)
        return bytes(body)


def json_in(response: requests.Response | None) -> Any:
    """Returns the parsed body, or None if it is not JSON."""
    try:
        return None if response is None else response.json()
    except (ValueError, RecursionError, requests.RequestException):
        return None


def network_fault(service: str, error: BaseException | None) -> faults.LiveError:
    """Describes a network error. It never quotes the library's message, which may contain a header."""
    if isinstance(error, faults.LiveError):
        return error
    if isinstance(error, requests.exceptions.SSLError) and "CERTIFICATE_VERIFY_FAILED" in str(error):
        return faults.LiveError(
            f"{service}'s certificate can't be trusted. Check the address; behind a proxy that inspects "
            "traffic, set REQUESTS_CA_BUNDLE."
        )
    if isinstance(error, requests.Timeout) or "timed out" in str(error):
        return faults.timed_out(service)
    return faults.unreachable(service)
