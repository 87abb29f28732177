"""Files, folders and archives to posts. docs/formats/files.md lists the formats and limits."""

from chtrumor_core.readers.errors import ColumnsError, IdsOnlyError, RecordError
from chtrumor_core.readers.options import ReadOptions
from chtrumor_core.readers.platforms.bluesky import post_from_bluesky, posts_from_bluesky_thread
from chtrumor_core.readers.platforms.mastodon import post_from_mastodon
from chtrumor_core.readers.platforms.x_v2 import posts_from_x_page
from chtrumor_core.readers.preview import TablePreview, preview_table
from chtrumor_core.readers.reading import read_posts
from chtrumor_core.readers.report import ReadReport, Rejection

__all__ = [
    "ColumnsError",
    "IdsOnlyError",
    "ReadOptions",
    "ReadReport",
    "RecordError",
    "Rejection",
    "TablePreview",
    "post_from_bluesky",
    "post_from_mastodon",
    "posts_from_bluesky_thread",
    "posts_from_x_page",
    "preview_table",
    "read_posts",
]
