"""Mastodon servers, feeds and webhooks. People at the dashboard name them, so they must be public."""

import ipaddress
import re
import socket
from typing import Any
from urllib.parse import urlsplit

from requests import PreparedRequest
from requests.adapters import HTTPAdapter

from chtrumor_core.errors import InputError
from chtrumor_core.live import faults, settings
from chtrumor_core.live.sessions import BoundedSession

_HOST = re.compile(r"[a-z0-9]([a-z0-9.-]*[a-z0-9])?|[0-9a-f:.]+")
_USUAL_PORTS = {"https": 443, "http": 80}
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")


def origin_of(server: str) -> str:
    """Returns one spelling, such as https://example.org, for a server's name or any link to it."""
    try:
        parts = urlsplit(server.strip() if "://" in server else f"https://{server.strip()}")
        host, port = (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port
        usable = parts.scheme in _USUAL_PORTS and _HOST.fullmatch(host) and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable:
        raise InputError("That is not a Mastodon server. Give its name alone, such as mastodon.social.")
    suffix = "" if port in (None, _USUAL_PORTS[parts.scheme]) else f":{port}"
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{suffix}"


def own_server() -> str | None:
    """The default server, and the only one that is sent the token."""
    named = settings.setting(settings.MASTODON_SERVER)
    return origin_of(named) if named else None


def is_trusted(origin: str) -> bool:
    listed = (settings.setting(settings.TRUSTED_SERVERS) or "").replace(",", " ").split()
    return origin == own_server() or origin in map(origin_of, listed)


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        translated = ipaddress.IPv4Address(int(ip) & 0xFFFFFFFF) if ip in _NAT64 else None
        ip = ip.ipv4_mapped or ip.sixtofour or translated or ip
    return ip.is_global and not (ip.is_multicast or ip.is_reserved)


class PublicOnly(HTTPAdapter):
    """Connects to the very address that it checked, so a name can't change its answer in between."""

    def build_connection_pool_key_attributes(
        self, request: PreparedRequest, verify: Any, cert: Any = None
    ) -> tuple[Any, Any]:
        place, options = super().build_connection_pool_key_attributes(request, verify, cert)
        host = place["host"]
        if place["scheme"] != "https":
            raise _refused(request, "is not reached by https")
        try:
            found = socket.getaddrinfo(host, place["port"] or 443, type=socket.SOCK_STREAM)
        except OSError:
            raise faults.PassingError(
                f"No server called {host} was found; check its spelling.", faults.Trouble.NETWORK
            ) from None
        # IPv4 first: every network routes it.
        addresses = sorted((str(entry[4][0]) for entry in found), key=lambda address: ":" in address)
        if not all(map(is_public, addresses)):
            raise _refused(request, "is not a public address")
        request.headers["Host"] = urlsplit(str(request.url)).netloc
        return {**place, "host": addresses[0]}, {**options, "server_hostname": host}


def _refused(request: PreparedRequest, why: str) -> faults.LiveError:
    url = urlsplit(str(request.url))
    return faults.LiveError(
        f"{url.hostname} {why}, so it was not contacted. If it is your own server, "
        f"add {url.scheme}://{url.netloc.rpartition('@')[2]} to {settings.TRUSTED_SERVERS} {settings.WHERE}."
    )


def guarded_session(url: str, service: str) -> BoundedSession:
    """Returns a session for one address. Unless its server is trusted, it must be public and use https."""
    session = BoundedSession(service)
    try:
        origin = origin_of(url)
    except InputError:
        raise faults.LiveError(f"The address of {service} is not a usable web address. Check it.") from None
    if not is_trusted(origin):
        for scheme in ("http://", "https://"):
            session.mount(scheme, PublicOnly())
    return session
