"""A trained thread model, ready to read conversations and to be questioned about them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import torch

from chtrumor_core.models.catalog.folder import ModelFolder
from chtrumor_core.models.threads.local import LocalStates
from chtrumor_core.models.threads.network import ThreadOutput
from chtrumor_core.models.threads.readings import as_outcome, as_reading
from chtrumor_core.models.threads.saving import load_thread_model
from chtrumor_core.models.threads.settings import MAX_POSTS, ThreadSettings
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import CantJudge, ThreadReading
from chtrumor_core.records.studies import HeadAttention, Outcome, ThreadStudy

_REMEMBERED_TOKENS = 100_000  # 150 MB at a width of 768
_REPLIES_LEFT_OUT, _MOMENTS, _POSTS_BY_HEAD = 10, 25, 40
# Each part of a study costs posts x tokens, so a longer thread gets half as many.
_LONG_THREAD = 1000


class ThreadModel:
    def __init__(self, folder: ModelFolder, progress: Progress = silent) -> None:
        self.folder = folder
        self.settings = folder.read_settings(ThreadSettings.from_record)
        self._seen = folder.seen_posts()
        self.layers, self.encoder = load_thread_model(folder, self.settings, progress, _REMEMBERED_TOKENS)

    def unjudged(self, thread: Thread) -> dict[str, CantJudge]:
        """Says by post id why the model can't judge. If it can't judge the source, it can judge no reply."""
        of_source = self.encoder.cant_judge(thread.source)
        reasons = ((post.id, of_source or self.encoder.cant_judge(post)) for post in thread.posts[:MAX_POSTS])
        return {post_id: reason for post_id, reason in reasons if reason}

    def judged(self, thread: Thread) -> Thread:
        """What the network reads: the source, and the replies that it can judge, up to its limit."""
        return _without(thread, self.unjudged(thread))

    def encode(self, thread: Thread) -> LocalStates:
        return self.encoder.read(self.judged(thread))

    def output(self, thread: Thread) -> ThreadOutput:
        return self.layers.answer(self.encode(thread))

    def has_seen(self, thread: Thread) -> bool:
        return thread.source in self._seen

    def read(self, thread: Thread) -> ThreadReading:
        return self.read_all([thread])[0]

    def read_all(self, threads: Sequence[Thread], progress: Progress = silent) -> list[ThreadReading]:
        self.folder.require_both_tasks()
        return self.answers(threads, progress)

    def answers(self, threads: Sequence[Thread], progress: Progress = silent) -> list[ThreadReading]:
        """Reads threads for measuring. Unlike `read_all`, it accepts a model of a single task."""
        readings = []
        for done, thread in enumerate(threads):
            progress("Reading threads", done, len(threads))
            seen, unjudged = self.has_seen(thread), self.unjudged(thread)
            output = self.layers.answer(self.encoder.read(_without(thread, unjudged)))
            readings.append(as_reading(self.settings, thread, output, trained_on=seen, unjudged=unjudged))
        return readings

    def without(self, thread: Thread, reply_ids: Collection[str]) -> Outcome:
        """Returns the verdict as if those replies had never been posted. Answers to them stay."""
        return self._outcome(thread.source, _without(thread, set(reply_ids)).replies)

    @torch.no_grad()
    def study(self, thread: Thread) -> ThreadStudy:
        read = self.read(thread).posts
        judged = [read[0], *(reply for reply in read[1:] if not reply.cant_judge)]
        most_attended = sorted(range(1, len(judged)), key=lambda place: -judged[place].attention)
        thinning = 2 if len(read) > _LONG_THREAD else 1
        tested = [judged[place].id for place in most_attended[: _REPLIES_LEFT_OUT // thinning]]
        # Closer together at the start, where one reply moves the verdict most.
        counts = np.linspace(0, (len(read) - 1) ** 0.5, _MOMENTS // thinning) ** 2
        moments = range(len(read)) if len(read) <= _MOMENTS else sorted({round(count) for count in counts})
        return ThreadStudy(
            {reply_id: self.without(thread, [reply_id]) for reply_id in tested},
            tuple(self._outcome(thread.source, thread.replies[:count]) for count in reversed(moments))[::-1],
            self._heads(self.judged(thread), [0, *sorted(most_attended[: _POSTS_BY_HEAD - 1])]),
        )

    def _outcome(self, source: Post, replies: Sequence[Post]) -> Outcome:
        output = self.output(Thread((source, *replies)))
        outcome = as_outcome(self.settings, len(output.stance_logits) - 1, output.veracity_logits)
        return replace(outcome, replies=len(replies))

    def _heads(self, thread: Thread, places: list[int]) -> HeadAttention | None:
        if not self.settings.cross_task:
            return None
        weights = self.layers.attention_between_posts(self.encode(thread), places)[:, :, places].tolist()
        rounded = tuple(tuple(tuple(round(cell, 5) for cell in row) for row in head) for head in weights)
        return HeadAttention(tuple(thread.posts[place].id for place in places), rounded)


def _without(thread: Thread, reply_ids: Collection[str]) -> Thread:
    """Returns the thread up to the model's limit, without those replies."""
    return Thread((thread.source, *(one for one in thread.posts[1:MAX_POSTS] if one.id not in reply_ids)))
