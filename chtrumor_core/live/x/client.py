"""tweepy's clients with a time-out, our address for X, and plain messages for its faults."""

import logging
import time
from collections.abc import Callable
from typing import Any

import requests
import tweepy

from chtrumor_core.live import faults, settings
from chtrumor_core.live.batches import Batch, readable
from chtrumor_core.live.faults import LiveError
from chtrumor_core.live.sessions import BoundedSession, json_in, network_fault
from chtrumor_core.live.x import prices
from chtrumor_core.readers.platforms.x_v2 import XPage
from chtrumor_core.readers.values import Record, dig, records

FIELDS = {
    "tweet_fields": "created_at,author_id,conversation_id,referenced_tweets,note_tweet,lang,public_metrics,"
    "entities,attachments",
    "expansions": "author_id,referenced_tweets.id",
    "user_fields": "username,public_metrics",
}
_TWEEPY_HOST = "https://api.twitter.com"
_CONSOLE = "X's developer console"

# At DEBUG, tweepy prints the token.
logging.getLogger("tweepy.client").addFilter(lambda record: record.levelno > logging.DEBUG)


class XSession(BoundedSession):
    def __init__(self) -> None:
        super().__init__("X")
        self._address = (settings.setting(settings.X_URL) or _TWEEPY_HOST).rstrip("/")

    def request(self, method: Any, url: Any, *args: Any, **options: Any) -> requests.Response:
        return super().request(method, self._address + url.removeprefix(_TWEEPY_HOST), *args, **options)


def connect() -> tweepy.Client:
    client = tweepy.Client(settings.x_token(), return_type=dict)
    client.session = XSession()
    return client


def call(method: Callable[..., Any], *args: Any, **options: Any) -> Record:
    """Calls a method of one of tweepy's clients."""
    try:
        page = method(*args, **options)
    except tweepy.HTTPException as error:
        raise http_fault(error.response) from None
    except requests.JSONDecodeError:
        raise faults.garbled("X") from None
    except requests.RequestException as error:
        raise network_fault("X", error) from None
    except (AttributeError, TypeError, ValueError):  # tweepy, on an error reply of another shape
        raise faults.garbled("X") from None
    if not isinstance(page, dict):
        raise faults.garbled("X")
    return page


def http_fault(response: requests.Response) -> LiveError:
    status, problem = response.status_code, json_in(response)
    kind = f"{dig(problem, 'type')} {dig(problem, 'title')} {dig(problem, 'connection_issue')}".lower()
    said = explanation(problem)
    if status == 401:
        return LiveError(
            f"X refused the bearer token. Check {settings.X_TOKEN}, or make a new one in {_CONSOLE}."
        )
    if status == 402:
        return LiveError(f"The X account has no credits left. Buy more in {_CONSOLE}, then start again.")
    if status == 403:
        return faults.ForbiddenError(
            f"X does not allow this app to do that{said}. Check its access in {_CONSOLE}."
        )
    if status == 429 and ("usage-capped" in kind or "usagecap" in kind):
        return LiveError(
            f"The X account has reached its usage cap. Raise it in {_CONSOLE}, or wait for next month."
        )
    if status == 429 and "toomanyconnections" in kind:
        return faults.PassingError(
            "X allows one stream connection for each app, and another is open.", faults.Trouble.RATE_LIMIT
        )
    if status in (420, 429):
        reset = response.headers.get("x-rate-limit-reset", "")
        return faults.rate_limited("X", int(reset) - time.time() if reset.isdecimal() else None)
    if status == 409:
        return faults.PassingError("X has no rule for the stream yet.", faults.Trouble.SERVER)
    if status == 408 or status >= 500:
        return faults.server_trouble("X", status)
    if status == 400:
        return faults.BadRequestError(f"X refused the request{said}. Check the query against X's operators.")
    return LiveError(f"X answered with error {status}{said}. If {settings.X_URL} is set, check it.")


def explanation(problem: object) -> str:
    """X's own words after a colon, if it gave any."""
    first = next(iter(records(dig(problem, "errors"))), None)
    words = dig(first, "message", "details", "detail", "title") or dig(problem, "detail", "title")
    if isinstance(words, list):
        words = " ".join(map(str, words))
    return f": {settings.quoted(words)}" if words else ""


def batch_of(page: Record) -> Batch:
    """The tweets of a reply or a stream message, then the included tweets that they answer."""
    reader = XPage(page)
    posts = {post.id: post for post in readable(reader.post, reader.tweets)}
    for parent in readable(reader.parent, reader.tweets):
        posts.setdefault(parent.id, parent)
    return Batch(list(posts.values()), counted=len(reader.tweets), cost=cost_of(page))


def cost_of(page: Record) -> float:
    tweets = (*records(page.get("data")), *records(dig(page, "includes.tweets", "includes.posts")))
    users = records(dig(page, "includes.users"))
    return len({tweet.get("id") for tweet in tweets}) * prices.POST + len(users) * prices.USER
