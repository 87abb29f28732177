"""Decides how the server will identify users, before it starts."""

import ipaddress
import re
from dataclasses import dataclass
from importlib.util import find_spec
from urllib.parse import urlsplit

from chtrumor_core.desk.team import read_team
from chtrumor_core.errors import InputError
from chtrumor_core.live import settings

_KEYS = ("redirect_uri", "cookie_secret", "client_id", "client_secret", "server_metadata_url")
_SHORTEST_SECRET = 32
_HEADER = re.compile(r"[A-Za-z0-9_-]+")


@dataclass(frozen=True, slots=True)
class Door:
    behind_proxy: bool = False
    user_header: str | None = None  # where the proxy puts the user
    login_url: str | None = None  # the dashboard's address, as the OIDC provider knows it

    @property
    def has_roles(self) -> bool:
        return bool(self.user_header or self.login_url)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def choose_door(host: str, *, login: bool, behind_proxy: bool, user_header: str | None) -> Door:
    """Chooses the login. Raises if the server would be open to strangers, or could let nobody in."""
    if user_header is not None:
        if login or not behind_proxy:
            raise InputError("--user-header goes with --behind-proxy, and without --login.")
        if not _HEADER.fullmatch(user_header):
            raise InputError("Give --user-header a header's name alone, such as X-Forwarded-Email.")
    is_exposed = not (behind_proxy or is_loopback(host))
    if is_exposed and not (login or settings.section("auth")):
        raise InputError(
            f"On {host}, anyone who can reach this machine could read and change the workspace. "
            "Leave out --host, set up a login (see docs/team/login.md), "
            "or put a proxy with a login in front and add --behind-proxy."
        )
    door = Door(behind_proxy, user_header, _login_url() if login or is_exposed else None)
    if door.has_roles:
        read_team()
    return door


def _login_url() -> str:
    if not find_spec("authlib"):
        raise InputError("The login needs the auth extra. In chtrumor's folder, run: pip install '.[auth]'")
    auth = {key: value for key, value in settings.section("auth").items() if isinstance(value, str)}
    if missing := [key for key in _KEYS if not auth.get(key, "").strip()]:
        raise InputError(
            f"The login lacks {', '.join(missing)}. Set each, in quotes, under [auth] in "
            "~/.streamlit/secrets.toml (see docs/team/login.md)."
        )
    if len(auth["cookie_secret"]) < _SHORTEST_SECRET:
        raise InputError(
            f"Whoever guesses cookie_secret can sign in as anyone. Give it {_SHORTEST_SECRET} or more "
            'random characters, from: python -c "import secrets; print(secrets.token_hex(32))"'
        )
    for key in ("redirect_uri", "server_metadata_url"):
        if not _is_private(auth[key]):
            raise InputError(f"{key} under [auth] must be an https:// address, or else on this machine.")
    if not auth["redirect_uri"].endswith("/oauth2callback"):
        raise InputError("redirect_uri under [auth] must be the dashboard's address, then /oauth2callback.")
    return auth["redirect_uri"].removesuffix("/oauth2callback")


def _is_private(url: str) -> bool:
    """Returns whether the address uses https or is on this machine."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    host = parts.hostname or ""
    return bool(host) and (parts.scheme == "https" or (parts.scheme == "http" and is_loopback(host)))
