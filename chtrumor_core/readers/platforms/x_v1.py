"""Tweets in the shape of X's API v1.1: twarc, account archives, PHEME, and the web app's own records."""

from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.values import Record, dig, records, web_links
from chtrumor_core.records.posts import Post

_WHOLE_TEXT = ("note_text", "extended_tweet.full_text", "full_text")


def post_from_x_v1(tweet: Record) -> Post:
    """A retweet keeps its own id, time and author, and takes the rest from the original."""
    original = tweet.get("retweeted_status")
    content = original if dig(original, *_WHOLE_TEXT, "text") else tweet
    entities = dig(content, "extended_tweet.entities", "entities")
    is_cut = dig(content, "truncated") is True and not dig(content, "note_text", "extended_tweet")
    is_whole = dig(content, *_WHOLE_TEXT) and not str(dig(content, "full_text")).startswith("RT @")
    return build_post(
        tweet=True,
        escaped=True,
        id=dig(tweet, "id_str", "id"),
        text=dig(content, *_WHOLE_TEXT, "text"),
        created_at=dig(tweet, "created_at", "timestamp_ms"),
        author=dig(tweet, "user.screen_name"),
        parent_id=dig(tweet, "in_reply_to_status_id_str", "in_reply_to_status_id"),
        conversation_id=tweet.get("conversation_id_str"),
        language=dig(content, "lang"),
        quoted_text=dig(dig(content, "quoted_status"), *_WHOLE_TEXT, "text"),
        has_media=dig(entities, "media") or dig(content, "extended_entities.media"),
        links=web_links(link.get("expanded_url") for link in records(dig(entities, "urls"))),
        reposts=dig(content, "retweet_count"),
        likes=dig(content, "favorite_count"),
        followers=dig(tweet, "user.followers_count"),
        cut_off=is_cut or (False if is_whole else None),
    )


def post_from_x_web(result: Record) -> Post:
    """A tweet as x.com sends it to a browser, which is what Zeeschuimer saves."""
    tweet = _as_v1(result)
    if original := dig(
        result, "legacy.retweeted_status_result.result", "tweet.legacy.retweeted_status_result.result"
    ):
        tweet["retweeted_status"] = _as_v1(original)
    return post_from_x_v1(tweet)


def _as_v1(result: object, *, with_quote: bool = True) -> dict[str, object]:
    result = dig(result, "tweet") or result  # a tweet with limited visibility is wrapped
    legacy = dig(result, "legacy")
    user = dig(result, "core.user_results.result")
    quoted = dig(result, "quoted_status_result.result") if with_quote else None
    return {
        **(legacy if isinstance(legacy, dict) else {}),
        "id_str": dig(result, "rest_id", "legacy.id_str"),
        "note_text": dig(result, "note_tweet.note_tweet_results.result.text"),
        "quoted_status": _as_v1(quoted, with_quote=False) if quoted else None,
        "user": {
            "screen_name": dig(user, "core.screen_name", "legacy.screen_name"),
            "followers_count": dig(user, "legacy.followers_count"),
        },
    }
