import base64
import json
import time
from datetime import UTC, datetime, timedelta

from tests.live.fakes.server import FakeServer, Reply


def error(status, kind, message="", headers=None):
    return Reply({"error": kind, "message": message}, status, headers or {})


def _jwt(serial):
    parts = {"alg": "HS256", "typ": "JWT"}, {"sub": "did:plc:desk", "exp": int(time.time()) + 7200}, serial
    return ".".join(
        base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts
    )


class FakeBluesky(FakeServer):
    HANDLE = "desk.example"
    PASSWORD = "fake-app-pass-word"

    def __init__(self):
        super().__init__()
        self.views = {}
        self.search_needs_login = False
        self.blocking = set()  # the authors who block the logged-in account
        self.access_token = None
        self._clock = datetime.now(UTC) - timedelta(days=1)
        self._serial = 0

    @property
    def environment(self):
        return {"CHTRUMOR_BLUESKY_URL": self.url}

    def post(self, text, author="ann", reply_to=None, seconds_late=0):
        """Returns its URI. Posts are ten seconds apart; a late one is dated before the last."""
        self._serial += 1
        self._clock += timedelta(seconds=10)
        uri = f"at://did:plc:{author}/app.bsky.feed.post/3k{self._serial:06}"
        when = f"{self._clock - timedelta(seconds=seconds_late):%Y-%m-%dT%H:%M:%S}.000Z"
        record = {"$type": "app.bsky.feed.post", "text": text, "createdAt": when}
        if reply_to:
            parent = self.views[reply_to]
            root = parent["record"].get("reply", {}).get("root", {"uri": reply_to, "cid": "bafy"})
            record["reply"] = {"parent": {"uri": reply_to, "cid": "bafy"}, "root": root}
            parent["replyCount"] += 1
        writer = {"did": f"did:plc:{author}", "handle": f"{author}.example"}
        self.views[uri] = {"uri": uri, "cid": "bafy", "author": writer, "record": record}
        self.views[uri] |= {"indexedAt": when, "replyCount": 0}
        return uri

    def posts(self, count, text="covid"):
        return [self.post(f"{text} {number}") for number in range(count)]

    def delete(self, uri):
        del self.views[uri]

    def answer(self, request):
        method, query = request.path.rpartition(".")[2], request.query
        if method == "createSession":
            return self._log_in(request.body)
        if request.token and request.token != self.access_token:
            return error(400, "ExpiredToken", "Token has expired")
        match method:
            case "searchPosts" if self.search_needs_login and not request.token:
                return Reply(b"<html>403 Forbidden</html>", 403)
            case "searchPosts":
                return self._search(query)
            case "resolveHandle" if query["handle"].endswith(".example"):
                return Reply({"did": f"did:plc:{query['handle'].removesuffix('.example')}"})
            case "resolveHandle":
                return error(400, "InvalidRequest", "Unable to resolve handle")
            case "getPosts" if len(uris := query["uris"].split(",")) <= 25:
                hidden = self.blocking if request.token else ()
                shown = [uri for uri in uris if uri in self.views and uri.split("/")[2] not in hidden]
                return Reply({"posts": [self.views[uri] for uri in shown]})
            case "getPostThread" if query["uri"] in self.views:
                thread = self._below(query["uri"], min(10, int(query.get("depth", 6))))
                return Reply({"thread": thread | self._above(query["uri"])})
            case "getPostThread":
                return error(400, "NotFound", f"Post not found: {query['uri']}")
        return error(400, "InvalidRequest")

    def _log_in(self, body):
        if (body["identifier"], body["password"]) != (self.HANDLE, self.PASSWORD):
            return error(401, "AuthenticationRequired", "Invalid identifier or password")
        self.access_token = _jwt(len(self.requests))
        tokens = {"accessJwt": self.access_token, "refreshJwt": _jwt("refresh")}
        return Reply({"did": "did:plc:desk", "handle": self.HANDLE, **tokens})

    def _search(self, query):
        found = [
            view
            for view in sorted(self.views.values(), key=lambda view: view["indexedAt"], reverse=True)
            if query["q"] in view["record"]["text"]
            and query.get("since", "") <= view["indexedAt"] < query.get("until", "9")
        ]
        start = int(query.get("cursor", 0))
        end = start + int(query.get("limit", 25))
        return Reply({"posts": found[start:end]} | ({"cursor": str(end)} if found[end:] else {}))

    def _parent(self, uri):
        return self.views[uri]["record"].get("reply", {}).get("parent", {}).get("uri")

    def _node(self, uri):
        return {"$type": "app.bsky.feed.defs#threadViewPost", "post": self.views[uri]}

    def _below(self, uri, depth):
        replies = [
            self._below(other, depth - 1) for other in self.views if depth and self._parent(other) == uri
        ]
        return self._node(uri) | {"replies": replies}

    def _above(self, uri):
        if not (parent := self._parent(uri)):
            return {}
        if parent not in self.views:
            return {"parent": {"$type": "app.bsky.feed.defs#notFoundPost", "uri": parent, "notFound": True}}
        return {"parent": self._node(parent) | self._above(parent)}
