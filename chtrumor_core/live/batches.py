"""What every source yields."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Protocol

from chtrumor_core.readers import RecordError
from chtrumor_core.readers.values import Record
from chtrumor_core.records.posts import Post

# JSON. Empty before the first batch.
Cursor = dict[str, Any]
# How many more posts the cap allows. It changes as batches are stored.
Remaining = Callable[[], int]


@dataclass(frozen=True, slots=True)
class Batch:
    posts: Sequence[Post] = ()
    cursor: Cursor | None = None  # store it with the posts, and nothing is skipped or paid for twice
    counted: int | None = None  # against the cap; by default, the posts that are new to the stream
    cost: float = 0.0  # estimated, in US dollars
    server: str | None = None  # the Mastodon server whose ids these are
    gone: Sequence[str] = ()  # asked for by id, but deleted or no longer public
    note: str | None = None  # why posts may be missing


Batches = Generator[Batch, None, None]


class Source(Protocol):
    def batches(self, cursor: Cursor, remaining: Remaining) -> Batches:
        """Yields what is new since the cursor, from one poll or one connection."""

    def close(self) -> None: ...


def readable(read: Callable[[Record], Post | None], records: Iterable[Record]) -> list[Post]:
    """Converts records to posts, and skips those that can't be read."""
    posts = []
    for record in records:
        with suppress(RecordError):
            if post := read(record):
                posts.append(post)
    return posts


def chunks(ids: Sequence[str], size: int) -> Iterator[list[str]]:
    return (list(ids[at : at + size]) for at in range(0, len(ids), size))
