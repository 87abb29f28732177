"""Pasted JSON, or rows under a header: whatever the readers of files take."""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from chtrumor_core.errors import InputError
from chtrumor_core.readers.json_values import is_json
from chtrumor_core.readers.pasted.drafts import ids_for
from chtrumor_core.readers.reading import read_posts
from chtrumor_core.readers.report import ReadReport
from chtrumor_core.readers.tables.columns import known_field
from chtrumor_core.records.conversations import find_threads, is_reply
from chtrumor_core.records.posts import Post, is_distinctive_id

_NAME = "The pasted text"
_HEAD_CHARACTERS = 2**16
_LINES_BEFORE_A_HEADER = 5


def holds_records(text: str) -> bool:
    head = text[:_HEAD_CHARACTERS]
    return is_json(head) or any(map(_is_header, head.lstrip().splitlines()[:_LINES_BEFORE_A_HEADER]))


def _is_header(line: str) -> bool:
    """Returns whether the line names two known fields. The table's reader finds the text's column later."""
    fields = {known_field(cell) for cell in re.split(r"[\t,;|]", line)[:200]}
    return len(fields & {"text", "id", "author", "parent_id", "created_at"}) >= 2


def read_records(text: str, most: int) -> tuple[list[Post], list[str]]:
    """Up to `most` posts, and what the user should know about them."""
    report = ReadReport()
    with tempfile.TemporaryDirectory(prefix="chtrumor-") as folder:
        path = Path(folder) / _NAME
        path.write_bytes(text.encode())
        try:
            posts = list(islice(read_posts(path, report=report), most))
        except InputError as error:
            raise InputError(_for_the_page(str(error), path)) from error
    notes = [_for_the_page(warning, path) for warning in report.warnings]
    if report.rejected:
        first, others = report.rejected[0], report.rejected_count - 1
        more = f" So {'were' if others > 1 else 'was'} {others:,} more." if others else ""
        notes.append(f"Line {first.line} was left out: {first.reason}.{more}")
    return posts, notes


def _for_the_page(message: str, path: Path) -> str:
    """Rewords a reader's message for pasted text, which has no file name and no --column option."""
    message = message.replace(str(path), _NAME)
    if "--column" not in message:
        return message
    cause = message.partition("--column")[0].rpartition(". ")[0]
    return f"{cause}. To change that, edit the header: the posts' column is called 'text'."


def one_thread(posts: Sequence[Post]) -> tuple[Sequence[Post], list[str]]:
    if not any(post.parent_id or post.conversation_id for post in posts):
        # The links are a guess. Under their real ids, they would join the threads of stored posts.
        source, *replies = _as_copies(posts) if len(posts) > 1 else _with_global_ids(posts)
        linked = find_threads([source, *(replace(post, parent_id=source.id) for post in replies)])[0]
        note = "No post names the one that it answers, so the first is taken as the source of all."
        return linked.posts, [note] if replies else []
    threads = find_threads(_with_global_ids(posts))
    longest, notes = max(threads, key=lambda thread: len(thread.posts)), []
    if len(threads) > 1:
        notes.append(
            f"There are {len(threads):,} threads in it, and this is the longest. Sources can import them all."
        )
    if is_reply(longest.source):
        notes.append("The source post is missing, so the earliest reply stands in for it.")
    return longest.posts, notes


def _as_copies(posts: Sequence[Post]) -> list[Post]:
    ids = ids_for(repr(posts), len(posts))
    return [replace(post, id=new_id, namespace="") for post, new_id in zip(posts, ids, strict=True)]


def _with_global_ids(posts: Sequence[Post]) -> list[Post]:
    """Replaces row numbers with distinctive ids, which keep their spelling when the thread is stored."""
    named = (one for post in posts for one in (post.id, post.parent_id, post.conversation_id))
    local = list(dict.fromkeys(one for one in named if one and not is_distinctive_id(one)))
    new = dict(zip(local, ids_for(repr(posts), len(local)), strict=True))
    return [
        replace(
            post,
            id=new.get(post.id, post.id),
            parent_id=new.get(post.parent_id or "", post.parent_id),
            conversation_id=new.get(post.conversation_id or "", post.conversation_id),
        )
        for post in posts
    ]
