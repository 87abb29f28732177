"""A thread model's finished encoder, which no training changes any more, with its cached states."""

import warnings
from collections.abc import Sequence
from functools import cached_property, partial

import torch
from torch import Tensor, nn

from chtrumor_core.errors import ChtrumorWarning, DownloadError
from chtrumor_core.models.encoders.chains import ChainLimits
from chtrumor_core.models.encoders.encoded import TextEncoder
from chtrumor_core.models.encoders.hardware import best_device
from chtrumor_core.models.encoders.loading import load_encoder
from chtrumor_core.models.encoders.pool import shared_encoder
from chtrumor_core.models.encoders.settings import EncoderSpec
from chtrumor_core.models.text.language import cant_judge, is_foreign
from chtrumor_core.models.threads.context import SOURCE_TOKENS, prepared_chains, with_context
from chtrumor_core.models.threads.local import (
    LocalStates,
    Subthread,
    encode_subthreads,
    local_context_encoding,
)
from chtrumor_core.models.threads.memory import Memory
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Post, Thread
from chtrumor_core.records.predictions import CantJudge


class LocalEncoder:
    """`other_languages` is a second encoder, which reads a post if it or its source is not in English.

    Its states take further dimensions after those of the first, so the same layers can read both.
    """

    def __init__(
        self,
        settings: ThreadSettings,
        spec: EncoderSpec,
        other_languages: EncoderSpec | None = None,
        progress: Progress = silent,
        most_tokens: int | None = None,
    ) -> None:
        self.settings, self.spec, self.other_languages = settings, spec, other_languages
        self._progress, self._most_tokens = progress, most_tokens
        self.memory = self._memory(spec)
        self.width = self.memory([("a first post",)])[0][0].shape[1]

    def _memory(self, spec: EncoderSpec) -> Memory:
        """Subthreads of several posts need PyTorch. The others are read by the pool's encoder."""
        if self.settings.posts_per_subthread > 1:
            encoder = load_encoder(spec, self._progress).to(best_device())
            return Memory(partial(encode_subthreads, encoder, self.settings), self._most_tokens)
        return Memory(
            partial(_own_states, shared_encoder(spec, self._progress), self.settings), self._most_tokens
        )

    @cached_property
    def other_memory(self) -> Memory | None:
        """Loaded for the first post that is not in English, so that English needs only one download."""
        try:
            return self._memory(self.other_languages) if self.other_languages else None
        except DownloadError as error:
            warnings.warn(f"Posts in other languages can't be judged. {error}", ChtrumorWarning, stacklevel=2)
            return None

    def _needs_other(self, post: Post) -> bool:
        return bool(self.other_languages and is_foreign(post) and self.other_memory)

    def cant_judge(self, post: Post) -> CantJudge | None:
        """Only its language rules a post out, since a bare link or emoji is an ordinary reply."""
        if not self.settings.reads_context:
            return None
        spec = self.other_languages if self.other_languages and self._needs_other(post) else self.spec
        reason = cant_judge(post, spec.settings.languages)
        return reason if reason in (CantJudge.NOT_ENGLISH, CantJudge.UNKNOWN_LANGUAGE) else None

    def read(self, thread: Thread, settings: ThreadSettings | None = None) -> LocalStates:
        """`settings` may differ from the encoder's own in whatever lies above the encoder."""
        settings = settings or self.settings
        if settings.reads_context:
            local = LocalStates.of(self._in_context(thread), settings, thread)
        else:
            local = local_context_encoding(self.memory, settings, thread)
        return local.to(best_device(), torch.float16)

    def _in_context(self, thread: Thread) -> list[Tensor]:
        is_foreign_thread = self._needs_other(thread.source)
        is_other = [is_foreign_thread or self._needs_other(post) for post in thread.posts]
        subthreads = list(zip(with_context(thread), is_other, strict=True))
        english = [texts for texts, other in subthreads if not other]
        others = [texts for texts, other in subthreads if other]
        states = [post for (post,) in self.memory(english)] if english else []
        if not others or not self.other_memory:
            return states
        theirs = [nn.functional.pad(post, (self.width, 0)) for (post,) in self.other_memory(others)]
        ours = (nn.functional.pad(post, (0, theirs[0].shape[1] - self.width)) for post in states)
        by_kind = ours, iter(theirs)
        return [next(by_kind[other]) for other in is_other]


def _own_states(
    encoder: TextEncoder, settings: ThreadSettings, subthreads: Sequence[Subthread]
) -> list[list[Tensor]]:
    """The states of each subthread's last post, without those of its context."""
    tokens = settings.tokens_per_post
    limits = ChainLimits(SOURCE_TOKENS if settings.reads_context else tokens, tokens)
    found = encoder.encode_chains(prepared_chains(settings.preprocessing, subthreads), limits)
    return [[torch.from_numpy(states)] for states in found]
