"""How the panels name a post or an outcome. A post's number is its place in time: the first reply is 1."""

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from chtrumor_core.phrasing import LEADING_HANDLES
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import PostReading, ThreadReading
from chtrumor_core.records.studies import Outcome
from chtrumor_core.ui.shared.markup import for_plotly
from chtrumor_core.ui.shared.palette import STANCE_WORDS

_HOVER_CHARACTERS = 60


@dataclass(frozen=True, slots=True)
class NumberedPost:
    number: int
    post: Post
    read: PostReading

    @property
    def name(self) -> str:
        return f"Reply {self.number}" if self.number else "Source"

    @property
    def short_name(self) -> str:
        return str(self.number) if self.number else "Source"

    @property
    def words(self) -> str:
        """On one line, without the handles that a reply starts with."""
        return " ".join((LEADING_HANDLES.sub("", self.post.text) or self.post.text).split()) or "(no text)"

    def tick(self, width: int, lines: int = 1) -> str:
        return f"{_wrapped(self.words, width, lines)}  <b>{self.short_name}</b>"

    def hover(self, lines: int) -> str:
        author = f" · @{for_plotly(self.post.author[:40])}" if self.post.author else ""
        stance = STANCE_WORDS[self.read.likeliest_stance]
        return f"<b>{self.name}</b>{author} · {stance}<br>{_wrapped(self.words, _HOVER_CHARACTERS, lines)}"


def numbered_posts(thread: Thread, reading: ThreadReading) -> Mapping[str, NumberedPost]:
    """Those that the model read, by id and in the thread's order."""
    read = {post.id: post for post in (reading.posts[0], *reading.judged_replies)}
    return {
        post.id: NumberedPost(number, post, read[post.id])
        for number, post in enumerate(thread.posts)
        if post.id in read
    }


def headline(outcome: Outcome | ThreadReading) -> str:
    if outcome.verdict:
        return f"The rumour leans {outcome.verdict}"
    return f"No verdict: {outcome.abstention}" if outcome.abstention else "No verdict"


def signed(points: float, digits: int = 0) -> str:
    return f"{points:+.{digits}f}".replace("-", "−") if round(points, digits) else f"{0:.{digits}f}"


def _wrapped(text: str, width: int, lines: int) -> str:
    start = text[: width * lines + 1]
    kept = textwrap.wrap(start, width) if lines > 1 else [start[:width], start[width:]]
    cut = any(kept[lines:]) or len(start) < len(text)
    return "<br>".join(map(for_plotly, kept[:lines])) + "…" * cut
