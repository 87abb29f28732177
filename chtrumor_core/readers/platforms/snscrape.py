"""Tweets as snscrape and twscrape write them."""

from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.values import Record, dig, records, web_links
from chtrumor_core.records.posts import Post

_TEXT = ("rawContent", "content")


def post_from_snscrape(tweet: Record) -> Post:
    original = tweet.get("retweetedTweet")
    content = original if dig(original, *_TEXT) else tweet
    media, outlinks = dig(content, "media"), dig(content, "outlinks")
    links = [link.get("url") for link in records(dig(content, "links"))]
    return build_post(
        tweet=True,
        escaped=True,
        id=dig(tweet, "id_str", "id"),
        text=dig(content, *_TEXT),
        created_at=tweet.get("date"),
        author=dig(tweet, "user.username", "username"),
        parent_id=dig(tweet, "inReplyToTweetIdStr", "inReplyToTweetId"),
        conversation_id=dig(tweet, "conversationIdStr", "conversationId"),
        url=tweet.get("url"),
        language=dig(content, "lang"),
        quoted_text=dig(dig(content, "quotedTweet"), *_TEXT),
        has_media=any(media.values()) if isinstance(media, dict) else media,
        links=web_links(outlinks if isinstance(outlinks, list) else links),
        reposts=dig(content, "retweetCount"),
        likes=dig(content, "likeCount"),
        followers=dig(tweet, "user.followersCount"),
    )
