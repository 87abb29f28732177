"""Labels in the gold formats of the CheckThat! and RumourEval shared tasks.

Each writer leaves out posts without such a label, and returns how many posts it wrote.
"""

import codecs
import csv
import json
import re
from collections.abc import Iterable
from typing import BinaryIO

from chtrumor_core.records.posts import Post
from chtrumor_core.writers.guards import spreadsheet_text

CHECKTHAT_COLUMNS = ("topic", "tweet_id", "tweet_url", "tweet_text", "class_label")
# The task's tools split at tabs and lines, whatever the quotes say.
_BREAKS = re.compile(r"[\t-\r\x1c-\x1e\x85\u2028\u2029]+")


def write_checkthat(posts: Iterable[Post], out: BinaryIO, default_topic: str) -> int:
    """The 2022 task 1A layout, since 2020's also needs a `claim` label.

    The layout can't mark a post as invented or blanked, so those are left out.
    """
    writer = csv.writer(codecs.getwriter("utf-8")(out), delimiter="\t", lineterminator="\n")
    writer.writerow(CHECKTHAT_COLUMNS)
    written = 0
    for post in posts:
        if post.check_worthy is not None and post.text.strip() and not (post.invented or post.deleted):
            cells = (
                post.topic or default_topic,
                post.id,
                post.url or "",
                post.text,
                f"{post.check_worthy:d}",
            )
            writer.writerow(spreadsheet_text(_BREAKS.sub(" ", cell)) for cell in cells)
            written += 1
    return written


def write_rumoureval_key(posts: Iterable[Post], out: BinaryIO) -> int:
    """The 2019 layout: stances are subtask A, and verdicts subtask B."""
    stances, verdicts = {}, {}
    for post in posts:
        if post.stance:
            stances[post.id] = post.stance.value
        if post.veracity:
            verdicts[post.id] = post.veracity.value
    out.write(
        json.dumps({"subtaskaenglish": stances, "subtaskbenglish": verdicts}, indent=2).encode() + b"\n"
    )
    return len(stances.keys() | verdicts.keys())
