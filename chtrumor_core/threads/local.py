"""Input thread transformation and local context encoding (section 3.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from chtrumor_core.encoders.encoder import Encoder
from chtrumor_core.posts import Thread
from chtrumor_core.threads.cues import LEADING_HANDLES, thread_cues
from chtrumor_core.threads.settings import ThreadSettings


@dataclass(frozen=True, slots=True)
class LocalStates:
    """A thread as the global layers read it: all its subthreads' real tokens, end to end."""

    tokens: Tensor  # h: (tokens, encoder width)
    lengths: Tensor  # (posts,): each post's tokens, its [CLS] first
    cues: Tensor  # (posts, cues)

    def to(self, device: torch.device | str, dtype: torch.dtype) -> Self:
        return replace(
            self,
            tokens=self.tokens.to(device, dtype),
            lengths=self.lengths.to(device),
            cues=self.cues.to(device),
        )


Subthread = tuple[str, ...]  # its posts' texts
# Gives the states of each post, (tokens, width), of each subthread.
SubthreadEncoder = Callable[[Sequence[Subthread]], list[list[Tensor]]]


def local_context_encoding(encode: SubthreadEncoder, settings: ThreadSettings, thread: Thread) -> LocalStates:
    """Equation 1: h_l = BERT(B_l) for each subthread B_l, and h = h_1 ⊕ ... ⊕ h_k."""
    size = settings.posts_per_subthread
    read = thread if settings.global_layers else Thread(thread.posts[:size])
    texts = [post.text for post in read.posts]
    subthreads = [tuple(texts[start : start + size]) for start in range(0, len(texts), size)]
    posts = [post for subthread in encode(subthreads) for post in subthread]
    return LocalStates(
        tokens=torch.cat(posts),
        lengths=torch.tensor([len(post) for post in posts], device=posts[0].device),
        cues=torch.tensor(thread_cues(read, more=settings.more_cues), device=posts[0].device),
    )


def prepared(settings: ThreadSettings, text: str) -> str:
    # The handles that open a reply are addressing, and would crowd out its words.
    return settings.preprocessing.apply(LEADING_HANDLES.sub("", text)) if settings.preprocessing else text


def encode_subthreads(
    encoder: Encoder, settings: ThreadSettings, subthreads: Sequence[Subthread]
) -> list[list[Tensor]]:
    per_post = min(settings.tokens_per_post, encoder.max_tokens // settings.posts_per_subthread)
    runs = [encoder.token_ids([prepared(settings, text) for text in texts], per_post) for texts in subthreads]
    slots = runs
    if not settings.pack_posts:
        slots = [[post + [encoder.padding_id] * (per_post - len(post)) for post in run] for run in runs]
    ids = [[token for post in run for token in post] for run in slots]
    segments = [[place % 2 for place, post in enumerate(run) for _ in post] for run in slots]
    return [
        [rows[: len(post)] for rows, post in zip(states.split(list(map(len, padded))), run, strict=True)]
        for states, padded, run in zip(encoder(ids, segments), slots, runs, strict=True)
    ]
