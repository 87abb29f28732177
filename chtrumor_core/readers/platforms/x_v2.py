"""X's API v2: pages, stream messages and twarc2's flattened tweets, under the old field names and the new."""

from dataclasses import replace

from chtrumor_core.readers.platforms.building import build_post
from chtrumor_core.readers.values import Record, dig, records, string, web_links
from chtrumor_core.records.posts import Post

_LONG_TEXT = ("note_tweet.text", "note_post.text")
_MARKS = frozenset(
    {
        "referenced_tweets",
        "referenced_posts",
        "public_metrics",
        "note_tweet",
        "note_post",
        "edit_history_tweet_ids",
    }
)


def is_v2(record: Record) -> bool:
    if "legacy" in record:  # the web app's records have note_tweet too
        return False
    return bool(record.keys() & _MARKS or ("author_id" in record and dig(record, "author.username")))


class XPage:
    """A response's tweets, with the users and tweets that it includes for them."""

    def __init__(self, page: Record) -> None:
        self.tweets = records(page.get("data"))
        included = records(dig(page, "includes.tweets", "includes.posts"))
        self._tweets = {str(tweet.get("id")): tweet for tweet in (*included, *self.tweets)}
        self._users = {str(user.get("id")): user for user in records(dig(page, "includes.users"))}

    def post(self, tweet: Record) -> Post:
        """A retweet keeps its own id, time and author, and takes the rest from the original."""
        original = self._referenced(tweet, "retweeted", "reposted")
        content = original if dig(original, "text") else tweet
        author = tweet.get("author") or self._users.get(str(tweet.get("author_id")))
        links = records(dig(content, "note_tweet.entities.urls", "note_post.entities.urls", "entities.urls"))
        return build_post(
            tweet=True,
            escaped=True,
            id=tweet.get("id"),
            text=dig(content, *_LONG_TEXT, "text"),
            created_at=tweet.get("created_at"),
            author=dig(author, "username") or tweet.get("username"),
            parent_id=dig(self._referenced(tweet, "replied_to"), "id"),
            conversation_id=tweet.get("conversation_id"),
            language=dig(content, "lang"),
            quoted_text=dig(self._referenced(content, "quoted"), *_LONG_TEXT, "text"),
            has_media=dig(content, "attachments.media_keys", "attachments.media"),
            links=web_links(
                dig(link, "unwound_url", "expanded_url") for link in links if not _is_media(link)
            ),
            reposts=dig(content, "public_metrics.retweet_count", "public_metrics.repost_count"),
            likes=dig(content, "public_metrics.like_count"),
            followers=dig(author, "public_metrics.followers_count"),
            cut_off=False if dig(content, *_LONG_TEXT) else None,
        )

    def parent(self, tweet: Record) -> Post | None:
        """The tweet that this one answers, if its text came along."""
        parent = self._referenced(tweet, "replied_to")
        return replace(self.post(parent), context=True) if parent and string(parent.get("text")) else None

    def _referenced(self, tweet: Record | None, *kinds: str) -> Record | None:
        for reference in records(dig(tweet, "referenced_tweets", "referenced_posts")):
            if reference.get("type") in kinds:
                return self._tweets.get(str(reference.get("id")), reference)
        return None


def posts_from_x_page(page: Record, *, with_parents: bool = True) -> list[Post]:
    """The tweets of a response or a stream message, then the included tweets that they answer."""
    reader = XPage(page)
    posts = {post.id: post for post in map(reader.post, reader.tweets)}
    for parent in filter(None, map(reader.parent, reader.tweets if with_parents else ())):
        posts.setdefault(parent.id, parent)
    return list(posts.values())


def _is_media(link: Record) -> bool:
    return "media_key" in link or str(link.get("display_url")).startswith(("pic.twitter.com", "pic.x.com"))
