"""Caches an encoder's states, so that a new reply costs only its own encoding and the global layers."""

from collections.abc import Sequence

import torch
from torch import Tensor

from chtrumor_core.models.threads.local import Subthread, SubthreadEncoder

# Bounds what is held in single precision at one time. Each parent holds its source's keys and values too.
_POSTS_PER_STEP = 64


class Memory:
    """Wraps a `SubthreadEncoder`. Past `most_tokens` it drops the oldest states, but not the last call's."""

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
