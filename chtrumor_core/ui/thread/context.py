"""What every part of the Thread page needs."""

from dataclasses import dataclass
from functools import cached_property

from chtrumor_core.desk.annotating import current_labels
from chtrumor_core.desk.conversation import Conversation
from chtrumor_core.labels import Label
from chtrumor_core.models.folder import ModelFolder
from chtrumor_core.posts import Post, Question
from chtrumor_core.predictions import PostReading
from chtrumor_core.store import Store
from chtrumor_core.store.streams import Stream
from chtrumor_core.ui.markup import chip
from chtrumor_core.ui.palette import STANCE_COLOURS, STANCE_WORDS


@dataclass(frozen=True)
class OpenThread:
    store: Store
    stream: Stream | None  # whose files' labels apply; None takes the latest file's
    conversation: Conversation
    ranker: ModelFolder
    model: ModelFolder

    @cached_property
    def readings(self) -> dict[str, PostReading]:
        reading = self.conversation.reading
        return {post.id: post for post in reading.posts} if reading else {}

    def label(self, post: Post, question: Question) -> Label:
        return current_labels(self.store, [post.id], self.stream).of(post.id, question)


def stance_chip(read: PostReading) -> str:
    stance = read.likeliest_stance
    odds = ", ".join(f"{name} {probability:.0%}" for name, probability in read.stance.items())
    words = f"{STANCE_WORDS[stance]} {read.stance[stance]:.0%}"
    return chip(words, hint=f"The model's reading: {odds}", tint=STANCE_COLOURS[stance])
