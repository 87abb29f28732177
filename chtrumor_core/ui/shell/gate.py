"""Checks every HTTP request and WebSocket before Streamlit sees it."""

import json
import re
from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit import net_util
from streamlit.web.server.starlette import starlette_app, starlette_websocket

from chtrumor_core.desk.access import member_at
from chtrumor_core.errors import ChtrumorError
from chtrumor_core.ui.shell.door import Door
from chtrumor_core.ui.shell.picture_route import PICTURE_ADDRESS, picture_response

# Downloads, pictures and uploads are served outside the pages, where Streamlit asks for no login.
_FILES = re.compile(r"/(?:media|pictures|_stcore/upload_file)/")


class Gate:
    def __init__(self, app: ASGIApp, door: Door, host_names: Collection[str]) -> None:
        self._app, self._door = app, door
        self._host_names = {name.lower() for name in host_names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] in ("http", "websocket") and (refusal := self._refusal(HTTPConnection(scope))):
            answer = PlainTextResponse(refusal, 403) if scope["type"] == "http" else WebSocketClose(1008)
        elif scope["type"] == "http" and (picture := PICTURE_ADDRESS.search(scope["path"])):
            answer = await run_in_threadpool(picture_response, picture[1])
        is_https = (self._door.login_url or "").startswith("https:")
        await answer(scope, receive, _with_secure_cookies(send) if is_https else send)

    def _refusal(self, request: HTTPConnection) -> str | None:
        host, origin = request.headers.get("host", "").lower(), request.headers.get("origin")
        if not self._door.behind_proxy:
            # Another site can reach 127.0.0.1 by DNS rebinding, or from another local port.
            if re.sub(r":\d+$", "", host).strip("[]") not in self._host_names:
                return "This is not the dashboard's address. Open the one that `chtrumor serve` printed."
            if origin is not None and origin.lower().partition("://")[2] not in (host, self._public_host()):
                return "Other sites can't use the dashboard. Open it in a tab of its own."
        if self._door.has_roles and _FILES.search(request.scope["path"]):
            try:
                member_at(self._verified_address(request))
            except ChtrumorError:
                return "Only the team can download or upload files. Open the dashboard and sign in."
        return None

    def _public_host(self) -> str | None:
        return urlsplit(self._door.login_url).netloc.lower() if self._door.login_url else None

    def _verified_address(self, request: HTTPConnection) -> str:
        """Returns the user's verified address, or an empty string."""
        if header := self._door.user_header:
            named = request.headers.getlist(header)
            return named[0] if len(named) == 1 else ""
        cookie = starlette_websocket._get_signed_cookie_with_chunks(
            request.cookies, starlette_websocket.USER_COOKIE_NAME
        )
        user = json.loads(cookie) if cookie else {}
        is_verified = user.get("is_logged_in") is True and user.get("email_verified") in (True, "true")
        return str(user.get("email")) if is_verified else ""


def _with_secure_cookies(send: Send) -> Send:
    """Behind an https proxy, Streamlit would let the browser send the login's cookie over plain http too."""

    async def send_securely(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [
                (name, value + b"; Secure" * (name.lower() == b"set-cookie"))
                for name, value in message.get("headers", ())
            ]
        await send(message)

    return send_securely


def install_gate(door: Door, host_names: Collection[str]) -> None:
    streamlits = starlette_app.create_streamlit_middleware
    starlette_app.create_streamlit_middleware = lambda: [Middleware(Gate, door, host_names), *streamlits()]
    # To judge an origin, Streamlit would ask an outside service for this machine's address.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
