"""Pasted or plain text, with a post on each line."""

import re
from collections.abc import Iterable, Iterator

from chtrumor_core.readers.errors import RecordError
from chtrumor_core.readers.ids import is_scientific, parse_id, tweet_link
from chtrumor_core.readers.report import FileLog
from chtrumor_core.readers.tables.layout import MARKDOWN_FENCE
from chtrumor_core.readers.tables.rows import ContentIds, RowReader
from chtrumor_core.records.posts import Post


def listed_ids(lines: Iterable[str]) -> list[str]:
    """The ids, if there is nothing but tweet ids or links."""
    ids = []
    for word in (word for line in lines for word in re.split(r"[\s,;]+", line) if word):
        post_id = parse_id(word) or ""
        if post_id.isdigit() and (len(post_id) > 10 or tweet_link(word)):
            ids.append(post_id)
        elif not (post_id.isdigit() or is_scientific(post_id)):
            return []
    return ids


def read_lines(lines: Iterable[str], log: FileLog) -> Iterator[Post]:
    reader = RowReader(["text"], {"text": 0}, log, ContentIds(log), lambda: None)
    for number, line in enumerate(lines, 1):
        log.line = number
        if (text := line.strip().strip("\ufeff\x1a")) and not MARKDOWN_FENCE.fullmatch(text):
            try:
                yield reader.post([text])
            except RecordError as error:
                log.reject(str(error))
