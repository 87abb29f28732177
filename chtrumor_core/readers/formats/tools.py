"""The tables of research and media monitoring tools."""

import re

from chtrumor_core.readers.formats.declaration import Format, From, join_texts, paragraphs
from chtrumor_core.readers.formats.platforms import REDDIT_POSTS
from chtrumor_core.readers.ids import tweet_link
from chtrumor_core.records.posts import BLUESKY, REDDIT, TELEGRAM, TIKTOK, X


def _twint_time(created_at: object, day: object, clock: object, zone: object) -> object:
    """Its times are local. Without a numeric offset, the time comes from the tweet's id."""
    if str(created_at).isdigit():
        return created_at
    return f"{day} {clock} {zone}" if re.fullmatch(r"[+-]\d{4}|UTC|GMT", str(zone)) else None


def _tweet_id(link: object, other_id: object = None) -> object:
    found = tweet_link(str(link))
    return found[1] if found else other_id


_UNTITLED = (
    "twitter",
    "x",
    "facebook",
    "facebook_public",
    "instagram",
    "instagram_public",
    "bluesky",
    "tiktok",
)
_4CAT_FIELDS: dict[str, str | From] = {
    "id": "id",
    "text": paragraphs("subject|title", "body", "stickers"),
    "created_at": "unix_timestamp|timestamp",
    "author": "author_username|author|author_name",
    "parent_id": From(
        lambda parent: None if parent == "0" else parent,
        "replied_tweet_id|reply_to_id|reply_to_comment_id|parent_id|parent",
    ),
    "conversation_id": From(lambda own, thread: None if own == thread else thread, "id", "thread_id"),
    "url": "tiktok_url|link|url|post_url",
    "language": "language_guess|language",
    "has_media": "images|videos|image_url|media_url|video_url|image_file",
    "links": "urls",
    "quoted_text": "quote_body",
    "likes": "like_count|likes|num_likes|score",
    "reposts": "retweet_count|repost_count|shares|reposts",
    "followers": "author_followers",
}

FORMATS = (
    Format(
        "4CAT (Telegram)",
        "thread_id, chat, body, reply_to",
        namespace=From(lambda own: "" if str(own).isdigit() else TELEGRAM, "id"),
        fields={
            "id": From(lambda own, chat: f"{chat}-{own}" if str(own).isdigit() else own, "id", "chat"),
            "text": "body",
            "created_at": "unix_timestamp|timestamp",
            "author": "author_username|author_name|author",
            "parent_id": From(
                lambda own, chat, number: number and f"{str(own).rpartition('-')[0] or chat}-{number}",
                *("id", "chat", "reply_to"),
            ),
            "forwarded_from": "author_forwarded_from_username|author_forwarded_from_name",
            "url": From(
                lambda chat, own: chat and f"https://t.me/{chat}/{str(own).rpartition('-')[2]}", "chat", "id"
            ),
            "topic": "chat",
            "has_media": "attachment_type",
            "links": "link_attached",
        },
    ),
    Format(
        "4CAT (Reddit)",
        "thread_id, subreddit, body",
        REDDIT_POSTS.fields,
        REDDIT,
        left_out=REDDIT_POSTS.left_out,
        escaped=True,
    ),
    Format(
        "4CAT (TikTok comments)",
        "thread_id, body, post_id, post_url, post_body",
        {
            **{name: spec for name, spec in _4CAT_FIELDS.items() if name != "conversation_id"},
            # A reply's thread is the comment that it answers. Any other comment's thread is the video.
            "parent_id": From(
                lambda thread, video: None if thread == video else thread, "thread_id", "post_id"
            ),
            "url": "comment_url|post_url",
        },
        TIKTOK,
    ),
    Format(
        "4CAT",
        "id, thread_id, body, unix_timestamp | id, thread_id, body, subject, timestamp",
        _4CAT_FIELDS,
        From(lambda tweet, url: X if tweet is not None else TIKTOK * bool(url), "is_retweet", "tiktok_url"),
        escaped=True,
    ),
    Format(
        "minet (Bluesky)",
        "uri, to_post_uri, text",
        namespace=BLUESKY,
        fields={
            "id": "uri",
            "text": "original_text|text",
            "created_at": "timestamp_utc",
            "author": "user_handle",
            "parent_id": "to_post_uri",
            "conversation_id": "to_root_post_uri|uri",
            "url": "url",
            "language": From(lambda codes: codes and str(codes).partition("|")[0], "user_langs"),
            "has_media": "media_urls",
            "links": "links",
            "likes": "like_count",
            "reposts": "repost_count",
        },
    ),
    Format(
        "twint",
        "conversation_id, timezone, tweet, username",
        namespace=X,
        escaped=True,
        fields={
            "id": "id",
            "text": "tweet",
            "created_at": From(_twint_time, "created_at", "date|datestamp", "time|timestamp", "timezone"),
            "author": "username",
            "conversation_id": "conversation_id",
            "url": "link",
            "language": "language",
            "has_media": "photos",
            "links": "urls",
            "likes": "likes_count|nlikes",
            "reposts": "retweets_count|nretweets",
        },
    ),
    Format(
        "NodeXL",  # a row is an edge, so a post comes once for each account that it names
        "Vertex 1, Vertex 2, Tweet | Vertex 1, Vertex 2, Imported ID",
        escaped=True,
        fields={
            "label": "",  # its Label column names the edge in the drawing
            "id": From(_tweet_id, "Twitter Page for Tweet", "Imported ID"),
            "text": "Tweet|Comment|Post Content|Text",
            "created_at": "Tweet Date (UTC)|Published At|Relationship Date (UTC)|Time",
            "author": "Vertex 1",
            "parent_id": "In Reply To Tweet ID|Parent ID",
            "conversation_id": "Conversation ID",
            "url": "Twitter Page for Tweet|Post URL",
            "language": "Language",
            "has_media": "Media in Tweet",
            "links": "URLs in Tweet",
            "likes": "Favorite Count|Likes",
            "reposts": "Retweet Count",
        },
    ),
    Format(
        "Brandwatch",
        "Query Name, Snippet | Query Id, Full Text | Page Type, Full Text, Url | queryName, snippet"
        " | pageType, fullText, url",
        escaped=True,
        fields={
            "id": From(_tweet_id, "Url|url", "Resource Id|resourceId"),
            # A social post's title only repeats its author and its start.
            "text": From(
                lambda kind, title, text: join_texts(None if str(kind).lower() in _UNTITLED else title, text),
                *("Page Type|pageType", "Title|title", "Full Text|fullText|Snippet|snippet"),
            ),
            "created_at": "Date|date",
            "author": "Author|author",
            "parent_id": "Twitter Reply to|X Reply to|twitterReplyTo",
            "url": "Url|url",
            "language": "Language|language",
            "has_media": "Media URLs|mediaUrls",
            "links": "Expanded URLs|expandedUrls",
            "likes": "Twitter Likes|X Likes|Likes|twitterLikeCount",
            "reposts": "Twitter Retweets|X Reposts|Shares|twitterRetweets",
            "followers": "Twitter Followers|X Followers|twitterFollowers",
        },
    ),
    Format(
        "Meltwater",
        "Hit Sentence, URL | Opening Text, URL",
        escaped=True,
        fields={
            "id": From(_tweet_id, "URL", "Tweet Id|Document ID"),
            "text": paragraphs("Headline|Title", "Opening Text", "Hit Sentence"),
            "created_at": From(
                lambda day, clock: day if ":" in str(day) or not (day and clock) else f"{day} {clock}",
                *("Date", "Time"),
            ),
            "author": "Twitter Screen Name|Author Handle|Influencer|Author Name|Source|Source Name",
            "parent_id": From(
                lambda kind, link: _tweet_id(link) if "reply" in str(kind).lower() else None,
                *("Content Type", "Parent URL"),
            ),
            "url": "URL",
            "links": "Links",
            "likes": "Likes",
            "reposts": "Reposts|Retweets|Shares",
            "followers": From(
                lambda followers, link, reach: followers or (reach if tweet_link(str(link)) else None),
                *("Twitter Followers", "URL", "Reach"),
            ),
        },
    ),
)
