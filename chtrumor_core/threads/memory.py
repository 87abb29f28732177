"""Keeps a frozen encoder's states, so that a new reply or a left-out one costs only the global layers."""

import hashlib
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from chtrumor_core.encoders.encoder import Encoder
from chtrumor_core.encoders.hardware import best_device, training_precision
from chtrumor_core.encoders.runtime import open_encoder
from chtrumor_core.posts import Thread
from chtrumor_core.progress import Progress, silent
from chtrumor_core.threads.local import (
    LocalStates,
    Subthread,
    SubthreadEncoder,
    encode_subthreads,
    local_context_encoding,
    prepared,
)
from chtrumor_core.threads.settings import ThreadSettings

# Bounds what is held in single precision at one time.
_POSTS_PER_STEP = 256


class Memory:
    """A `SubthreadEncoder`. Past `most_tokens` it forgets the oldest, but never those last asked for."""

    def __init__(self, encode: SubthreadEncoder, most_tokens: int | None = None) -> None:
        self._encode = encode
        self._most_tokens = most_tokens
        self._tokens = 0
        self.states: dict[Subthread, list[Tensor]] = {}

    @torch.no_grad()
    def __call__(self, subthreads: Sequence[Subthread]) -> list[list[Tensor]]:
        asked = dict.fromkeys(subthreads)
        new = [subthread for subthread in asked if subthread not in self.states]
        size = max(1, _POSTS_PER_STEP // len(subthreads[0]))
        for start in range(0, len(new), size):
            step = new[start : start + size]
            for subthread, posts in zip(step, self._encode(step), strict=True):
                self.states[subthread] = [post.to("cpu", torch.float16) for post in posts]
                self._tokens += sum(map(len, posts))
        for subthread in asked:
            self.states[subthread] = self.states.pop(subthread)
        while self._most_tokens and self._tokens > self._most_tokens and len(self.states) > len(asked):
            self._tokens -= sum(map(len, self.states.pop(next(iter(self.states)))))
        return [self.states[subthread] for subthread in subthreads]


class FrozenEncoder:
    """Shared by the seeds and folds of a training run, so that each post is encoded once."""

    def __init__(self, settings: ThreadSettings, progress: Progress = silent) -> None:
        self._settings = settings
        self.encoder = Encoder(settings.encoder, settings.added_tokens, progress)
        self.memory = Memory(
            fast_encoder(settings, self.encoder.fingerprint, lambda: self.encoder, progress)
            if settings.reads_posts_alone
            else self._encode
        )

    def _encode(self, subthreads: Sequence[Subthread]) -> list[list[Tensor]]:
        with training_precision(best_device()):
            return encode_subthreads(self.encoder.to(best_device()).eval(), self._settings, subthreads)

    def read(self, settings: ThreadSettings, thread: Thread) -> LocalStates:
        """`settings` may differ from the encoder's own in whatever lies above it."""
        return local_context_encoding(self.memory, settings, thread).to(best_device(), torch.float16)


def fast_encoder(
    settings: ThreadSettings, fingerprint: str, load: Callable[[], Encoder], progress: Progress
) -> SubthreadEncoder:
    """For settings that read posts alone. `load` is called only if the runtime needs PyTorch's encoder."""
    identity = hashlib.sha256(repr((settings.encoder, settings.added_tokens, fingerprint)).encode())
    encoder = open_encoder(settings.encoder.name, identity.digest(), load, progress)

    def encode(subthreads: Sequence[Subthread]) -> list[list[Tensor]]:
        texts = [prepared(settings, text) for (text,) in subthreads]
        return [[torch.from_numpy(one.states)] for one in encoder.encode(texts, settings.tokens_per_post)]

    return encode
