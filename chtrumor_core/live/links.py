"""Which service holds a post, from a pasted link or from the post itself."""

import re
from dataclasses import dataclass
from enum import StrEnum

from chtrumor_core.errors import InputError
from chtrumor_core.live.servers import origin_of
from chtrumor_core.readers.ids import tweet_link
from chtrumor_core.records.identity import written_id
from chtrumor_core.records.posts import BLUESKY, MASTODON, Post, X

_TWEET_ID = re.compile(r"[0-9]{1,19}")
_BLUESKY = re.compile(
    r"(?:at://([\w.:%-]+)/app\.bsky\.feed\.post|(?:https?://)?bsky\.app/profile/([\w.:%-]+)/post)/([\w.:~-]+)",
    re.ASCII,
)
_MASTODON = re.compile(
    r"((?:https?://)?[^/\s]+)/(?:(?:web/|deck/)?@[^/\s]+|(?:web|(?:ap/)?users/[^/\s]+)/statuses|notice)"
    r"/([0-9A-Za-z]{1,40})(?:/embed)?/?(?:[?#]\S*)?"
)
_LONGEST_LINK = 2000


class Service(StrEnum):
    X = "X"
    BLUESKY = "Bluesky"
    MASTODON = "Mastodon"


@dataclass(frozen=True, slots=True)
class Address:
    service: Service
    id: str
    server: str | None = None  # for Mastodon, whose ids hold on one server only

    @property
    def link(self) -> str:
        """A link to the post that doesn't need its author's handle."""
        if self.service is Service.X:
            return f"https://x.com/i/status/{self.id}"
        if self.service is Service.MASTODON:
            return f"{self.server}/web/statuses/{self.id}"
        _, _, account, _, key = self.id.split("/")
        return f"https://bsky.app/profile/{account}/post/{key}"


def is_tweet_id(text: str) -> bool:
    return bool(_TWEET_ID.fullmatch(text))


def parse_link(pasted: str) -> Address:
    link = pasted.strip().strip("<>\"'") if len(pasted) <= _LONGEST_LINK else ""
    tweet_id = tweet[1] if (tweet := tweet_link(link)) else link
    if is_tweet_id(tweet_id):
        return Address(Service.X, tweet_id)
    if bluesky := _BLUESKY.match(link):
        return Address(Service.BLUESKY, f"at://{bluesky[1] or bluesky[2]}/app.bsky.feed.post/{bluesky[3]}")
    if mastodon := _MASTODON.fullmatch(link):
        return Address(Service.MASTODON, mastodon[2], origin_of(mastodon[1]))
    raise InputError(
        "That is not a link to a post on X, Bluesky or Mastodon. Open the post and copy its address, "
        "such as https://x.com/name/status/123."
    )


def address_of(post: Post) -> Address | None:
    """Returns the post's address, or None if its namespace is not a service's. An id alone proves nothing."""
    post_id = written_id(post)
    if post.invented or "~v" in post_id:  # a second text under one id is not the service's post
        return None
    if post.namespace.startswith(MASTODON):
        return Address(Service.MASTODON, post_id, post.namespace.removeprefix(MASTODON))
    if post.namespace == X and is_tweet_id(post_id):
        return Address(Service.X, post_id)
    if post.namespace == BLUESKY and _BLUESKY.fullmatch(post_id):
        return parse_link(post_id)
    return None
