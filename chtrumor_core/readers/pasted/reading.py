"""Tells what form pasted text has, and reads it."""

from dataclasses import dataclass

from chtrumor_core.errors import InputError
from chtrumor_core.readers.errors import LimitError
from chtrumor_core.readers.limits import PASTED_CHARACTERS, PASTED_LINES, PASTED_POSTS
from chtrumor_core.readers.pasted.drafts import as_posts
from chtrumor_core.readers.pasted.records import holds_records, one_thread, read_records
from chtrumor_core.readers.pasted.typed import Split, read_typed
from chtrumor_core.readers.pasted.x_page import read_x_page
from chtrumor_core.readers.plain_text import listed_ids
from chtrumor_core.readers.repair import storable
from chtrumor_core.records.posts import Thread

_UNSEEN = str.maketrans("", "", "\ufeff\u200b\x1a")
_X_NOTE = (
    "X lists replies by relevance, loads only those near the screen, and seldom says who answers whom. "
    "They are read in the order pasted, and without times."
)


@dataclass(frozen=True, slots=True)
class PastedThread:
    thread: Thread  # its ids mean the same in any stream
    form: str  # completes "Read as ..."
    notes: tuple[str, ...] = ()


def read_pasted_thread(text: str, split: Split | None = None) -> PastedThread:
    """With `split`, it is taken as typed text whatever it looks like. Raises InputError."""
    _check_limit(len(text), PASTED_CHARACTERS, "characters")
    text = storable(text)
    if split is None and holds_records(text):
        found, notes = read_records(text, PASTED_POSTS + 1)
        _check_limit(len(found), PASTED_POSTS, "posts")
        posts, more = one_thread(found)
        return PastedThread(Thread(tuple(posts)), "exported posts", (*notes, *more))

    lines = text.translate(_UNSEEN).splitlines()
    _check_limit(len(lines), PASTED_LINES, "lines")
    if listed_ids(lines):
        raise InputError(
            "This is a link or an id, without the posts' text. Copy the posts from the page, "
            "or fetch the conversation under Sources."
        )
    if split is None and (drafts := read_x_page(lines)):
        form, notes = "a page from X", [_X_NOTE]
    else:
        (drafts, form), notes = read_typed(lines, split), []
    if not drafts:
        raise InputError("There is no post in the box. Paste or type a post, and its replies below it.")
    _check_limit(len(drafts), PASTED_POSTS, "posts")
    return PastedThread(Thread(tuple(as_posts(drafts))), form, tuple(notes))


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise LimitError(
            f"A pasted thread can have up to {limit:,} {what}, and this has more. "
            "Shorten it, or upload it as a file under Sources."
        )
