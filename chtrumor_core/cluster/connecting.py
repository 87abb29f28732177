"""Joins a running Ray cluster, or says quickly why it can't."""

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from urllib.parse import urlsplit

from chtrumor_core.errors import ChtrumorError, InputError

_PATIENCE_SECONDS = 10
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Ray speaks gRPC, whose servers answer HTTP/2's greeting with a frame of settings.
_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\4\0\0\0\0\0"
_SETTINGS_FRAME = b"\4"


class ClusterError(ChtrumorError):
    """The cluster can't be joined, or could not finish the work."""


@contextmanager
def connected(address: str) -> Iterator[None]:
    if not find_spec("ray"):
        raise ClusterError(
            "--ray needs Ray, which is not installed. In chtrumor's folder, run: pip install '.[ray]'"
        )
    host, port = _host_and_port(address)
    _knock(address, host, port)
    # Ray reads these as it is imported.
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    os.environ.setdefault("RAY_DATA_LOG_LEVEL", "CRITICAL")
    if host in _LOOPBACK:
        # Otherwise Ray swaps the address for this machine's public one, which it finds by way of 8.8.8.8.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    try:
        try:
            ray.init(address, logging_level="critical", log_to_driver=False)
        except (OSError, RuntimeError, ray.exceptions.RayError) as error:
            raise ClusterError(
                f"Can't join the Ray cluster at {address}: {last_words(error)}. Run this command on one of "
                "its nodes, with the same Python, Ray and RAY_AUTH_MODE, and the same token."
            ) from error
        yield
    finally:
        ray.shutdown()


def last_words(error: BaseException) -> str:
    """Returns the last line of Ray's message. The message is a whole traceback, which ends with the cause."""
    message = str(error).strip() or type(error).__name__
    return " ".join((message.splitlines()[-1] if "Traceback" in message else message).split()).rstrip(".")


def _host_and_port(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port and parts.netloc == address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise InputError(
        f"--ray takes the head node's HOST:PORT, as `ray start --head` prints it, not {address!r}. "
        "The port is usually 6379."
    )


def _knock(address: str, host: str, port: int) -> None:
    """Checks quickly that the address answers, because Ray would retry for minutes."""
    try:
        with socket.create_connection((host, port), _PATIENCE_SECONDS) as door:
            if os.environ.get("RAY_USE_TLS", "").lower() in ("1", "true"):
                return
            door.sendall(_GREETING)
            with door.makefile("rb") as answer:
                if answer.read(4)[3:] == _SETTINGS_FRAME:
                    return
        cause = "another program has that port"
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or str(error)
    raise ClusterError(
        f"No Ray cluster answers at {address} ({cause}). Start one with `ray start --head`, "
        "or leave out --ray to work on this machine."
    )
