"""An OpenID Connect provider on loopback, which signs in whoever its form names."""

import base64
import hashlib
import json
import secrets
import ssl
import sys
import threading
import time
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import RSAKey

CLIENT_ID, CLIENT_SECRET = "chtrumor", "not-a-real-secret"


class Provider(ThreadingHTTPServer):
    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.key = RSAKey.generate_key(2048, {"kid": "1"})
        self.codes = {}
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *arguments):
        if not isinstance(sys.exception(), ssl.SSLError):  # Chromium first rejects our certificate
            super().handle_error(*arguments)

    def settings(self, dashboard="http://127.0.0.1:{port}"):
        return f"""[auth]
            redirect_uri = "{dashboard}/oauth2callback"
            cookie_secret = "{secrets.token_hex(32)}"
            client_id = "{CLIENT_ID}"
            client_secret = "{CLIENT_SECRET}"
            server_metadata_url = "{self.url}/.well-known/openid-configuration"
        """


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, url = urlsplit(self.path), self.server.url
        if address.path == "/authorize":
            hidden = "".join(
                f'<input type="hidden" name="{escape(name)}" value="{escape(value)}">'
                for name, value in parse_qsl(address.query)
            )
            form = f"""<form method="post" action="/authorize">{hidden}
                <label>Email <input name="email"></label>
                <label>Verified <input type="checkbox" name="verified"></label>
                <button>Continue</button></form>"""
            self._reply(200, form, {"Content-Type": "text/html"})
        elif address.path == "/keys":
            self._json({"keys": [self.server.key.as_dict(private=False)]})
        else:
            self._json(
                {
                    "issuer": url,
                    "authorization_endpoint": f"{url}/authorize",
                    "token_endpoint": f"{url}/token",
                    "jwks_uri": f"{url}/keys",
                    "id_token_signing_alg_values_supported": ["RS256"],
                    "code_challenge_methods_supported": ["S256"],
                }
            )

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        if self.path == "/token":
            self._token(form)
            return
        self.server.codes[code := secrets.token_hex()] = form
        back = f"{form['redirect_uri']}?{urlencode({'code': code, 'state': form['state']})}"
        self._reply(303, "", {"Location": back})

    def _token(self, form):
        asked = self.server.codes.pop(form["code"])
        client = base64.b64encode(f"{CLIENT_ID}:{CLIENT_SECRET}".encode()).decode()
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        assert self.headers["Authorization"] == f"Basic {client}"
        assert proof.decode().rstrip("=") == asked["code_challenge"]
        claims = {
            "iss": self.server.url,
            "aud": CLIENT_ID,
            "iat": int(time.time()),
            "exp": int(time.time()) + 600,
            "nonce": asked["nonce"],
            "sub": asked["email"],
            "email": asked["email"],
            "email_verified": "verified" in asked,
        }
        id_token = jwt.encode({"alg": "RS256", "kid": "1"}, claims, self.server.key)
        self._json({"access_token": secrets.token_hex(), "token_type": "Bearer", "id_token": id_token})

    def _json(self, value):
        self._reply(200, json.dumps(value), {"Content-Type": "application/json"})

    def _reply(self, status, body, headers):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body.encode())}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
