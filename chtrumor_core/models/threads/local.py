"""Input thread transformation and local context encoding (section 3.2)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import torch
from torch import Tensor

from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.threads.context import prepared
from chtrumor_core.models.threads.cues import thread_cues
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.records.posts import Thread


@dataclass(frozen=True, slots=True)
class LocalStates:
    """A thread as the global layers read it: all its subthreads' real tokens, end to end."""

    tokens: Tensor  # h: (tokens, encoder width)
    lengths: Tensor  # (posts,): each post's tokens, its [CLS] first
    cues: Tensor  # (posts, cues)

    @classmethod
    def of(cls, posts: Sequence[Tensor], settings: ThreadSettings, thread: Thread) -> Self:
        """`posts`: the states of each of the thread's posts."""
        device = posts[0].device
        cues = thread_cues(thread, more=settings.more_cues) if settings.cues else [[] for _ in posts]
        lengths = torch.tensor([len(post) for post in posts], device=device)
        return cls(torch.cat(list(posts)), lengths, torch.tensor(cues, device=device))

    def only(self, places: Sequence[int]) -> Self:
        """The thread that is made of the posts at those places."""
        posts, at = self.tokens.split(self.lengths.tolist()), list(places)
        return type(self)(torch.cat([posts[place] for place in at]), self.lengths[at], self.cues[at])

    def to(self, device: torch.device | str, dtype: torch.dtype) -> Self:
        return replace(
            self,
            tokens=self.tokens.to(device, dtype),
            lengths=self.lengths.to(device),
            cues=self.cues.to(device),
        )


Subthread = tuple[str, ...]  # its posts' texts, or a post and its context
# Gives the states of each post, (tokens, width), of each subthread.
SubthreadEncoder = Callable[[Sequence[Subthread]], list[list[Tensor]]]


def local_context_encoding(encode: SubthreadEncoder, settings: ThreadSettings, thread: Thread) -> LocalStates:
    """Equation 1: h_l = BERT(B_l) for each subthread B_l, and h = h_1 ⊕ ... ⊕ h_k."""
    size = settings.posts_per_subthread
    read = thread if settings.global_layers else Thread(thread.posts[:size])
    texts = [post.text for post in read.posts]
    subthreads = [tuple(texts[start : start + size]) for start in range(0, len(texts), size)]
    return LocalStates.of([post for subthread in encode(subthreads) for post in subthread], settings, read)


def encode_subthreads(
    encoder: Encoder, settings: ThreadSettings, subthreads: Sequence[Subthread]
) -> list[list[Tensor]]:
    per_post = min(settings.tokens_per_post, encoder.max_tokens // settings.posts_per_subthread)
    runs = [
        encoder.token_ids([prepared(settings.preprocessing, text) for text in texts], per_post)
        for texts in subthreads
    ]
    slots = runs
    if not settings.pack_posts:
        slots = [[post + [encoder.padding_id] * (per_post - len(post)) for post in run] for run in runs]
    ids = [[token for post in run for token in post] for run in slots]
    segments = [[place % 2 for place, post in enumerate(run) for _ in post] for run in slots]
    return [
        [rows[: len(post)] for rows, post in zip(states.split(list(map(len, padded))), run, strict=True)]
        for states, padded, run in zip(encoder(ids, segments), slots, runs, strict=True)
    ]
