"""What every part of the Thread page needs."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from chtrumor_core.desk.annotation.annotating import current_labels
from chtrumor_core.desk.posts.conversation import Conversation
from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.records.labels import Label
from chtrumor_core.records.posts import Post, Question, Stance
from chtrumor_core.records.predictions import PostReading
from chtrumor_core.store import Store
from chtrumor_core.store.posts.streams import Stream
from chtrumor_core.ui.shared.markup import chip
from chtrumor_core.ui.shared.palette import STANCE_COLOURS, STANCE_WORDS

STYLE = Path(__file__).with_name("thread.css")


@dataclass(frozen=True)
class OpenThread:
    store: Store
    stream: Stream | None  # whose files' labels apply; None takes the latest file's
    conversation: Conversation
    ranker: ModelFolder
    model: ModelFolder

    @cached_property
    def readings(self) -> dict[str, PostReading]:
        """Of the posts that the model could judge."""
        reading = self.conversation.reading
        return {post.id: post for post in reading.posts if not post.cant_judge} if reading else {}

    def stance_labels(self) -> dict[str, Stance]:
        labels = current_labels(self.store, [post.id for post in self.conversation.thread.posts], self.stream)
        return {post_id: Stance(one.value) for post_id, one in labels.on(Question.STANCE) if one.value}

    def label(self, post: Post, question: Question) -> Label:
        return current_labels(self.store, [post.id], self.stream).of(post.id, question)


def stance_chip(read: PostReading) -> str:
    stance = read.likeliest_stance
    odds = ", ".join(f"{name} {probability:.0%}" for name, probability in read.stance.items())
    words = f"{STANCE_WORDS[stance]} {read.stance[stance]:.0%}"
    return chip(words, hint=f"The model's reading: {odds}", tint=STANCE_COLOURS[stance])
