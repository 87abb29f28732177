"""X, Bluesky and Mastodon. Their records embed reposts and quotes, so the live sources' code reads them."""

from chtrumor_core.readers.formats.declaration import Format
from chtrumor_core.readers.platforms.bluesky import post_from_bluesky
from chtrumor_core.readers.platforms.mastodon import post_from_mastodon
from chtrumor_core.readers.platforms.snscrape import post_from_snscrape
from chtrumor_core.readers.platforms.x_v1 import post_from_x_v1, post_from_x_web

_V1_MARKS = (
    *("user.screen_name", "retweeted_status", "extended_tweet", "quoted_status", "truncated"),
    *("display_text_range", "id_str, entities"),
)

FORMATS = (
    Format(
        "X API v1.1",
        "|".join(f"{text}, {mark}" for text in ("text", "full_text", "extended_tweet") for mark in _V1_MARKS),
        read=post_from_x_v1,
    ),
    Format("X web app", "legacy.full_text", read=post_from_x_web),
    Format("Mastodon", "content, account.acct | content, account.id", read=post_from_mastodon),
    Format(
        "snscrape",
        "rawContent, _type | rawContent, user.username | content, _type | content, user.username",
        read=post_from_snscrape,
    ),
    Format("Bluesky", "uri, record | uri, value", read=post_from_bluesky),
)
