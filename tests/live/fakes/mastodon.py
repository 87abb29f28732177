import html
import itertools
from datetime import UTC, datetime

from tests.live.fakes.server import FakeServer, Reply


class FakeMastodon(FakeServer):
    TOKEN = "fake-mastodon-token-0123456789"

    def __init__(self, tls=None):
        super().__init__(tls)
        self.statuses = {}
        self.members_only = False
        self.blocking = set()  # the authors who block the token's account
        self._ids = itertools.count(115_000_000_000_000_001)

    @property
    def environment(self):
        return {"MASTODON_SERVER": self.url}

    def post(self, text, author="ann", reply_to=None, remote=False, visibility="public"):
        """Returns its id. A remote post's link has the id that its own server gave it."""
        status_id = str(next(self._ids))
        self.statuses[status_id] = {
            "id": status_id,
            "url": f"https://far.invalid/@{author}/7" if remote else f"{self.url}/@{author}/{status_id}",
            "created_at": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S}.000Z",
            "in_reply_to_id": reply_to,
            "visibility": visibility,
            "content": f"<p>{html.escape(text)}</p>",
            "account": {"id": "1", "acct": author},
        }
        return status_id

    def posts(self, count, text="#covid", **options):
        return [self.post(f"{text} {number}", **options) for number in range(count)]

    def delete(self, status_id):
        del self.statuses[status_id]

    def answer(self, request):
        if request.token not in (None, self.TOKEN):
            return Reply({"error": "The access token is invalid"}, 401)
        if self.members_only and not request.token:
            return Reply({"error": "This method requires an authenticated user"}, 422)
        match request.path.strip("/").split("/")[2:]:
            case ["instance"]:
                return Reply({"version": "4.5.0"})
            case ["timelines", "tag", tag]:
                return Reply(self._timeline(tag, request.query))
            case ["statuses", status_id] if status_id in self.statuses and self._shows(status_id, request):
                return Reply(self.statuses[status_id])
            case ["statuses", status_id, "context"] if status_id in self.statuses:
                below = [
                    one for one in self.statuses.values() if self.statuses[status_id] in self._above(one)
                ]
                most = 4096 if request.token else 60
                return Reply(
                    {"ancestors": self._above(self.statuses[status_id]), "descendants": below[:most]}
                )
        return Reply({"error": "Record not found"}, 404)

    def _shows(self, status_id, request):
        status = self.statuses[status_id]
        if request.token:
            return status["account"]["acct"] not in self.blocking
        return status["visibility"] in ("public", "unlisted")

    def _timeline(self, tag, query):
        found = [
            status
            for status_id, status in self.statuses.copy().items()
            if f"#{tag}" in status["content"]
            and query.get("min_id", "0") < status_id < query.get("max_id", "9")
        ]
        limit = min(int(query.get("limit", 20)), 40)
        return (found[:limit] if "min_id" in query else found[-limit:])[::-1]

    def _above(self, status):
        parent = self.statuses.get(status["in_reply_to_id"])
        return [*self._above(parent), parent] if parent else []
