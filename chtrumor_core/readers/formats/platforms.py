"""Reddit, YouTube, TikTok, Facebook and Instagram, as their APIs and the usual scrapers write them."""

import re

from chtrumor_core.readers.formats.declaration import (
    DELETED,
    Format,
    From,
    join_texts,
    paragraphs,
    unless_zero,
)
from chtrumor_core.readers.platforms.mastodon import html_as_text
from chtrumor_core.readers.values import dig, records
from chtrumor_core.records.posts import META, REDDIT, TIKTOK, YOUTUBE

_REMOVED = ("[deleted]", "[removed]")
_REDDIT_ID = re.compile(r"/comments/(\w+)(?:/[^/]*/(\w+))?")


def _reddit_text(title: object, body: object) -> str:
    """A common table gives every comment the title "Comment"."""
    return join_texts(None if title == "Comment" and body else title, None if body in _REMOVED else body)


def _reddit_id(name: object, link: object = None) -> str | None:
    """Parents are written with "t1_" or "t3_" in front, and ids without."""
    if name:
        return re.sub(r"^t\d_", "", str(name))
    found = _REDDIT_ID.search(str(link))
    return found and (found[2] or found[1])


def _reddit_link(permalink: object, url: object) -> object:
    link = permalink or (url if "reddit.com/r/" in str(url) else None)
    return f"https://www.reddit.com{link}" if str(link).startswith("/") else link


REDDIT_POSTS = Format(
    "Reddit",
    "subreddit, title | subreddit, body | subreddit, selftext | title, selftext | body, link_id"
    " | title, body, comms_num | title, num_comments, created_utc | body, parent_id, permalink"
    " | title, author_text, approximated_points | comment_url, points, published_date",
    # A table with none of these may number its own rows.
    namespace=From(
        lambda mark: "" if mark is None else REDDIT,
        "permalink|link_id|subreddit_id|num_comments|comms_num|comment_url|approximated_points",
    ),
    escaped=True,
    more="replies.data.children",
    left_out=From(lambda title, body: DELETED if body in _REMOVED and not title else None, "title", "body"),
    fields={
        "id": From(_reddit_id, "id|comment_id|post_id|name", "permalink|comment_url|url"),
        "text": From(_reddit_text, "title|subject", "selftext|body|author_text|comment|text"),
        "created_at": "created_utc|unix_timestamp|created|published_date|timestamp|date",
        "author": From(lambda name: None if name in _REMOVED else name, "author"),
        "parent_id": From(_reddit_id, "parent_id|parent"),
        "conversation_id": From(_reddit_id, "link_id|thread_id"),
        "url": From(_reddit_link, "permalink|comment_url", "full_link|url"),
        "links": From(
            lambda is_self, url: () if str(is_self) == "True" or "reddit.com/r/" in str(url) else [url],
            *("is_self", "external_link|url"),
        ),
        "likes": "score|ups|points|approximated_points",
        "reposts": "num_crossposts",
    },
)

_COMMENT_LINK = "https://www.youtube.com/watch?v={%s}&lc={%s}"
_VIDEO = "id.videoId|snippet.resourceId.videoId|videoId|video_id|id"
_YOUTUBE = (
    Format(
        "YouTube comments",
        "snippet.topLevelComment",
        more="snippet.topLevelComment|replies.comments",
        in_tables=False,
    ),
    Format(
        "YouTube comments",
        "snippet.textOriginal | snippet.textDisplay | authorDisplayName, textOriginal"
        " | authorDisplayName, textDisplay",
        namespace=YOUTUBE,
        fields={
            "id": "id|commentId",
            "text": From(
                lambda typed, shown: typed or html_as_text(shown),
                *("snippet.textOriginal|textOriginal", "snippet.textDisplay|textDisplay"),
            ),
            "created_at": "snippet.publishedAt|publishedAt",
            "author": "snippet.authorDisplayName|authorDisplayName",
            "parent_id": "snippet.parentId|parentId",
            "url": _COMMENT_LINK % ("snippet.videoId|videoId", "id|commentId"),
            "likes": "snippet.likeCount|likeCount",
        },
    ),
    Format(
        "YouTube comments",  # YouTube Data Tools, and minet
        "isReplyTo, authorName, text | comment_id, author_channel_id, text",
        namespace=YOUTUBE,
        fields={
            "id": "id|comment_id",
            "text": From(
                lambda text: html_as_text(text) if re.search("<br>|<a href|&#?\\w+;", str(text)) else text,
                "text",
            ),
            "created_at": "publishedAt|published_at",
            "author": "authorName|author_name",
            "parent_id": "isReplyTo|parent_comment_id",
            "url": _COMMENT_LINK % ("videoId|video_id", "id|comment_id"),
            "likes": "likeCount|like_count",
        },
    ),
    Format(
        "YouTube comments",  # yt-dlp, and youtube-comment-downloader
        "text, parent, author_is_uploader | cid, text, votes, channel",
        namespace=YOUTUBE,
        fields={
            "id": "id|cid",
            "text": "text",
            "created_at": "timestamp|time_parsed",
            "author": "author",
            # A reply's id is its parent's, a dot, and more.
            "parent_id": From(lambda own: str(own).rpartition(".")[0], "id|cid"),
            "likes": "like_count|votes",
        },
    ),
    Format(
        "YouTube videos",
        "snippet.title, snippet.channelTitle | videoId, videoTitle | video_id, title, channel_title"
        " | webpage_url, title, extractor=youtube",
        namespace=YOUTUBE,
        escaped=True,
        more="comments",
        fields={
            "id": _VIDEO,
            "text": paragraphs(
                "snippet.title|videoTitle|title", "snippet.description|videoDescription|description"
            ),
            "created_at": "snippet.publishedAt|publishedAt|published_at|publish_time|timestamp|upload_date",
            "author": "snippet.channelTitle|channelTitle|channel_title|channel",
            "url": f"https://www.youtube.com/watch?v={{{_VIDEO}}}",
            "likes": "statistics.likeCount|likeCount|like_count|likes",
            "followers": "channel_follower_count",
        },
    ),
)

_TIKTOK_AUTHOR = "author.uniqueId|author.unique_id|authorMeta.name|author_unique_id|username|author"
_TIKTOK_VIDEO = "aweme_id|id|video_id"
_TIKTOK = (
    Format(
        "TikTok comments",
        "cid, aweme_id, text | video_id, text, parent_comment_id, create_time | cid, text, videoWebUrl",
        namespace=TIKTOK,
        more="reply_comment",
        fields={
            "id": "cid|id",
            "text": "text",
            "created_at": "create_time|createTime",
            "author": "user.unique_id|user.uniqueId|uniqueId|user.nickname",
            # The Research API gives a comment on the video itself the video's id as its parent.
            "parent_id": From(
                lambda video, *parents: next(
                    (one for one in parents if one not in (None, "0", 0, video)), None
                ),
                *("video_id", "reply_to_reply_id", "reply_id|parent_comment_id|repliesToId"),
            ),
            "conversation_id": unless_zero("reply_id"),
            "url": "https://www.tiktok.com/@/video/{aweme_id|video_id}?comment_id={cid|id}",
            "language": "comment_language",
            "likes": "digg_count|like_count|diggCount",
        },
    ),
    Format(
        "TikTok videos",
        "desc, createTime | desc, aweme_id | video_description, create_time | text, authorMeta.name"
        " | description, author_unique_id, digg_count",
        namespace=TIKTOK,
        fields={
            "id": _TIKTOK_VIDEO,
            "text": From(
                lambda caption, stickers, speech: join_texts(caption, *_sticker_texts(stickers), speech),
                *("desc|video_description|text|description", "stickersOnItem", "voice_to_text"),
            ),
            "created_at": "createTime|create_time|createTimeISO",
            "author": _TIKTOK_AUTHOR,
            "url": f"https://www.tiktok.com/@{{{_TIKTOK_AUTHOR}}}/video/{{{_TIKTOK_VIDEO}}}",
            "language": "textLanguage",
            "likes": "stats.diggCount|statistics.digg_count|like_count|diggCount|digg_count",
            "reposts": "stats.shareCount|statistics.share_count|share_count|shareCount",
            "followers": "authorStats.followerCount|authorMeta.fans|author_follower_count",
        },
    ),
)


def _sticker_texts(stickers: object) -> list[object]:
    lists = (one.get("stickerText") for one in records(stickers))
    return [text for texts in lists if isinstance(texts, list) for text in texts]


def _meta_text(message: object, in_image: object, title: object, description: object) -> str:
    """Without a message, the post is what its link or picture says."""
    return join_texts(message, in_image) if message else join_texts(title, description, in_image)


_META = (
    Format(
        "Meta Content Library",
        "creation_time, post_owner.id | creation_time, post_owner.name | creation_time, mcl_url"
        " | creation_time, surface.id | creation_time, owner.id | creation_time, post_id, text",
        namespace=META,
        fields={
            "id": "id",
            "text": From(
                _meta_text,
                *("text", "image_text", "link_attachment.name", "link_attachment.description"),
            ),
            "created_at": "creation_time",
            "author": "post_owner.username|post_owner.name|owner.username|owner.name|surface.username",
            "parent_id": "parent_id|post_id",
            "conversation_id": "post_id",
            "url": "mcl_url",
            "language": "lang",
            "has_media": "multimedia",
            "links": "link_attachment.link",
            "likes": "statistics.like_count|statistics.reaction_count",
            "reposts": "statistics.share_count",
        },
    ),
    Format(
        "CrowdTangle",
        "Post Created, Total Interactions | Created, Total Interactions | Created, Likes at Posting, URL"
        " | Post Created, Followers at Posting",
        fields={
            "id": From(lambda link: link if len(str(link)) <= 255 else None, "URL"),
            "text": From(_meta_text, "Message", "Image Text", "Link Text|Title", "Description"),
            "created_at": "Post Created|Created",
            "author": "User Name|Page Name|Group Name|Account|Name",
            "url": "URL",
            "links": "Final Link|Link",
            "has_media": From(lambda kind: bool(re.search("Photo|Video|Album", str(kind))), "Type"),
            "likes": "Likes",
            "reposts": "Shares",
            "followers": "Followers at Posting|Likes at Posting|Members at Posting",
        },
        namespace=META,
    ),
    Format(
        "CrowdTangle",  # its API, and minet's table of it
        "platformId, postUrl | ct_id, post_url",
        namespace=META,
        fields={
            "id": "postUrl|post_url",
            "text": From(_meta_text, "message", "imageText|image_text", "title", "description"),
            "created_at": "datetime|date",
            "author": "account.handle|account_handle|account.name|account_name",
            "url": "postUrl|post_url",
            "language": "languageCode",
            "links": "link",
            "has_media": "media",
            "likes": "statistics.actual.likeCount|statistics.actual.favoriteCount|actual_like_count",
            "reposts": "statistics.actual.shareCount|actual_share_count",
            "followers": "subscriberCount|account_subscriber_count",
        },
    ),
    Format(
        "Instagram",  # the web app's records, which Zeeschuimer saves
        "code, taken_at, caption",
        namespace=META,
        in_tables=False,
        fields={
            "id": "https://www.instagram.com/p/{code}/",
            "text": From(lambda caption: dig(caption, "text"), "caption"),
            "created_at": "taken_at",
            "author": "user.username|owner.username",
            "url": "https://www.instagram.com/p/{code}/",
            "has_media": "code",
            "likes": "like_count",
        },
    ),
)

FORMATS = (
    Format("Reddit", "kind=t1, data | kind=t3, data", more="data"),
    REDDIT_POSTS,
    *_YOUTUBE,
    *_TIKTOK,
    *_META,
)
