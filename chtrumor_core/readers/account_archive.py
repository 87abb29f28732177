"""X's account archive keeps the handle and long texts in files beside the tweets."""

import json
import re
from dataclasses import replace
from datetime import datetime, timedelta

from chtrumor_core.readers import limits
from chtrumor_core.readers.entries import Entry
from chtrumor_core.readers.times import time_or_none
from chtrumor_core.readers.values import dig, records, string
from chtrumor_core.records.posts import Post

ASSIGNMENT = re.compile(r"\s*(?:window\.YTD\.(\w+)\.part\d+|Grailbird\.data\.\w+)\s*=\s*")
_TWEET_PARTS = (None, "tweet", "tweets", "community_tweet")
_SHARED_START = 20


class AccountArchive:
    def __init__(self) -> None:
        self._handles: dict[str, str | None] = {}  # by folder
        self.files: list[Entry] = []  # those that it took
        self._long_texts: dict[datetime, str] = {}

    def take(self, entry: Entry) -> bool:
        """Whether this is an archive's file that holds no tweets. Direct messages are such a file."""
        start = ASSIGNMENT.match(entry.read(100).decode("utf-8-sig", "replace"))
        if not start or start[1] in _TWEET_PARTS:
            return False
        if start[1] in ("account", "note_tweet") and entry.size <= limits.SIDE_FILE_BYTES:
            try:
                items = records(json.loads(entry.read().decode("utf-8-sig")[start.end() :]))
            except (ValueError, RecursionError):
                return False
            for item in items:
                text = string(dig(item, "noteTweet.core.text"))
                if text and (written := time_or_none(dig(item, "noteTweet.createdAt"))):
                    self._long_texts[written.replace(microsecond=0)] = text[: limits.TEXT_CHARACTERS]
                elif "account" in item:
                    self._handles[_folder(entry)] = string(dig(item, "account.username"))
        self.files.append(entry)
        return True

    def __bool__(self) -> bool:
        return bool(self._handles or self._long_texts)

    def apply(self, post: Post, entry: Entry) -> Post:
        post = replace(post, author=post.author or self._handles.get(_folder(entry)))
        if not (post.created_at and 2006 < post.created_at.year < 9999):
            return post
        # A long text does not name its tweet: they share their time, give or take a second, and their start.
        for seconds in (0, -1, 1):
            text = self._long_texts.get(post.created_at + timedelta(seconds=seconds))
            if text and text[:_SHARED_START] in post.text:
                return replace(post, text=text, cut_off=False)
        return post


def _folder(entry: Entry) -> str:
    return entry.name.rpartition("/")[0]
