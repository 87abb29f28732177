"""A trained thread model, ready to read conversations and to be questioned about them."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
import safetensors.torch
import torch

from chtrumor_core.encoders.hardware import best_device
from chtrumor_core.learning.weights import restore_weights
from chtrumor_core.models.folder import ModelFolder
from chtrumor_core.posts import Post, Thread
from chtrumor_core.predictions import ThreadReading
from chtrumor_core.progress import Progress, silent
from chtrumor_core.studies import HeadAttention, Outcome, ThreadStudy
from chtrumor_core.threads.local import (
    LocalStates,
    SubthreadEncoder,
    encode_subthreads,
    local_context_encoding,
)
from chtrumor_core.threads.memory import Memory, fast_encoder
from chtrumor_core.threads.network import CoupledHierarchicalTransformer, GlobalLayers, ThreadOutput
from chtrumor_core.threads.readings import as_outcome, as_reading
from chtrumor_core.threads.settings import MAX_POSTS, ThreadSettings

_REMEMBERED_TOKENS = 100_000  # 150 MB at a width of 768
_REPLIES_LEFT_OUT, _MOMENTS, _POSTS_BY_HEAD = 10, 25, 40
# Each part of a study costs posts x tokens, so a longer thread gets half as many.
_LONG_THREAD = 1000


class ThreadModel:
    def __init__(self, folder: ModelFolder, progress: Progress = silent) -> None:
        self.folder = folder
        self.settings = folder.read_settings(ThreadSettings.from_record)
        self._seen = folder.seen_posts()
        self.layers, encode = _load(folder, self.settings, progress)
        self.memory = Memory(encode, _REMEMBERED_TOKENS)

    def encode(self, thread: Thread) -> LocalStates:
        local = local_context_encoding(self.memory, self.settings, Thread(thread.posts[:MAX_POSTS]))
        return local.to(best_device(), torch.float16)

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
        """For measuring. A single-task model gives half a reading, which no page can show."""
        readings = []
        for done, thread in enumerate(threads):
            progress("Reading threads", done, len(threads))
            output = self.output(thread)
            readings.append(as_reading(self.settings, thread, output, trained_on=self.has_seen(thread)))
        return readings

    def without(self, thread: Thread, reply_ids: Collection[str]) -> Outcome:
        """The verdict had those replies never been posted. Answers to them stay."""
        gone = set(reply_ids)
        return self._outcome(
            thread.source, [post for post in thread.posts[1:MAX_POSTS] if post.id not in gone]
        )

    @torch.no_grad()
    def study(self, thread: Thread) -> ThreadStudy:
        read = self.read(thread).posts
        most_attended = sorted(range(1, len(read)), key=lambda place: -read[place].attention)
        thinning = 2 if len(read) > _LONG_THREAD else 1
        tested = [read[place].id for place in most_attended[: _REPLIES_LEFT_OUT // thinning]]
        # Closer together at the start, where one reply moves the verdict most.
        counts = np.linspace(0, (len(read) - 1) ** 0.5, _MOMENTS // thinning) ** 2
        moments = range(len(read)) if len(read) <= _MOMENTS else sorted({round(count) for count in counts})
        return ThreadStudy(
            {reply_id: self.without(thread, [reply_id]) for reply_id in tested},
            tuple(self._outcome(thread.source, thread.replies[:count]) for count in reversed(moments))[::-1],
            self._heads(thread, [0, *sorted(most_attended[: _POSTS_BY_HEAD - 1])]),
        )

    def _outcome(self, source: Post, replies: Sequence[Post]) -> Outcome:
        return as_outcome(
            self.settings, len(replies), self.output(Thread((source, *replies))).veracity_logits
        )

    def _heads(self, thread: Thread, places: list[int]) -> HeadAttention | None:
        if not self.settings.cross_task:
            return None
        weights = self.layers.attention_between_posts(self.encode(thread), places)[:, :, places].tolist()
        rounded = tuple(tuple(tuple(round(cell, 5) for cell in row) for row in head) for head in weights)
        return HeadAttention(tuple(thread.posts[place].id for place in places), rounded)


def _load(
    folder: ModelFolder, settings: ThreadSettings, progress: Progress
) -> tuple[GlobalLayers, SubthreadEncoder]:
    def whole() -> CoupledHierarchicalTransformer:
        network = CoupledHierarchicalTransformer(settings, progress)
        restore_weights(network, network.encoder, folder)
        return network.eval()

    if not settings.reads_posts_alone:
        network = whole().to(best_device())
        return network, partial(encode_subthreads, network.encoder, settings)
    weights = safetensors.torch.load(folder.weights())
    encode = fast_encoder(settings, folder.encoder_fingerprint, lambda: whole().encoder, progress)
    layers = GlobalLayers(settings, encode([("a first post",)])[0][0].shape[1])
    try:
        layers.load_state_dict(
            {name: rows for name, rows in weights.items() if not name.startswith("encoder.")}
        )
    except RuntimeError as error:
        raise folder.misfit() from error
    return layers.to(best_device()).eval(), encode
