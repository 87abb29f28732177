"""The Coupled Hierarchical Transformer (section 3.3), and the paper's lesser models as settings of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor, nn

from chtrumor_core.encoders.encoder import Encoder
from chtrumor_core.posts import Stance, Thread, Veracity
from chtrumor_core.progress import Progress, silent
from chtrumor_core.threads.cues import CUE_COUNT, MORE_CUE_COUNT
from chtrumor_core.threads.layers import PostLevelAttention, Sizes, TransformerLayer
from chtrumor_core.threads.local import LocalStates, encode_subthreads, local_context_encoding
from chtrumor_core.threads.settings import ThreadSettings
from chtrumor_core.threads.vote import ReplyVote


@dataclass(frozen=True, slots=True)
class ThreadOutput:
    """A part is empty where the model lacks its module."""

    stance_logits: Tensor  # (posts, 4), ordered as Stance
    veracity_logits: Tensor  # (3,), ordered as Veracity
    attention: Tensor  # (posts,)


class GlobalLayers(nn.Module):
    """Everything above the encoder. Threads of a batch lie end to end, so nothing is padded."""

    veracity_temperature: Tensor

    def __init__(self, settings: ThreadSettings, encoder_width: int) -> None:
        super().__init__()
        self.settings = settings
        width = settings.width or encoder_width
        layer = partial(TransformerLayer, width, settings.heads, settings.dropout)
        self.narrow = nn.Linear(encoder_width, width) if settings.width else nn.Identity()
        cues = MORE_CUE_COUNT if settings.more_cues else CUE_COUNT
        self.cue_embedding = nn.Linear(cues, width, bias=False) if settings.cues else None
        if settings.tasks != "veracity":
            self.stance_transformer = layer()
            self.stance_output = nn.Linear(width, len(Stance))
        if settings.tasks != "stance":
            if settings.global_layers:
                self.cross_task_transformer = layer()
            summary = width + len(Stance) if settings.post_attention else 0
            if summary:
                self.post_level_attention = PostLevelAttention(summary)
            self.veracity_output = nn.Linear(width + summary, len(Veracity))
        self.reply_vote = ReplyVote(cues) if settings.reply_vote else None
        self.dropout = nn.Dropout(settings.dropout)
        self.register_buffer("veracity_temperature", torch.tensor(1.0))

    def forward(self, local: LocalStates) -> ThreadOutput:
        return self.read_batch([local])[0]

    @torch.no_grad()
    def answer(self, local: LocalStates) -> ThreadOutput:
        """For users, who are shown a weight for each post whatever the variant."""
        output = self(local)
        if self.settings.tasks == "both" and not self.settings.post_attention:
            # Without the post-level layer, the verdict comes from what the source attends to.
            return replace(output, attention=self.attention_between_posts(local, [0]).mean(dim=0)[0])
        return output

    def read_batch(self, batch: Sequence[LocalStates], *, stances_only: bool = False) -> list[ThreadOutput]:
        settings = self.settings
        tokens, slots = self.global_inputs(*batch)
        counts = [len(local.lengths) for local in batch]
        sizes: Sizes = counts, [len(local.tokens) for local in batch]
        posts = stance_specific = tokens[slots]
        stance_logits = posts.new_zeros(len(posts), 0)
        veracity_logits = posts.new_zeros(len(batch), 0)
        attention = [posts.new_zeros(0)] * len(batch)
        if settings.tasks != "veracity":
            stance_specific = self.stance_transformer(posts, tokens, sizes)  # P: equations 2 and 3
            stance_logits = self.stance_output(self.dropout(stance_specific))  # equation 4
        if settings.tasks != "stance" and not stances_only:
            hybrid = posts
            if settings.global_layers:
                queries = stance_specific if settings.cross_task else posts
                hybrid = self.cross_task_transformer(queries, tokens, sizes)  # V: equations 6 to 8
            summary = torch.stack([thread[0] for thread in hybrid.split(counts)])  # equation 5
            if settings.post_attention:
                with_stances = torch.cat([hybrid, stance_logits.softmax(dim=1)], dim=1)
                pooled, attention = self.post_level_attention(with_stances, counts)  # U: equations 9 to 11
                summary = torch.cat([summary, pooled], dim=1)  # equation 12
            veracity_logits = self.veracity_output(self.dropout(summary))
            if self.reply_vote:
                veracity_logits = veracity_logits + self.reply_vote([local.cues for local in batch])
            veracity_logits = veracity_logits / self.veracity_temperature
        return list(map(ThreadOutput, stance_logits.split(counts), veracity_logits, attention))

    def global_inputs(self, *batch: LocalStates) -> tuple[Tensor, Tensor]:
        """h, (tokens, width), and the row of each post's [CLS] in it, (posts,)."""
        lengths = torch.cat([local.lengths for local in batch])
        tokens = self.narrow(torch.cat([self._thinned(local.tokens.float()) for local in batch]))
        slots = lengths.cumsum(dim=0) - lengths
        post_of_token = torch.repeat_interleave(lengths)
        if self.settings.post_slot == "mean":
            sums = tokens.new_zeros(len(slots), tokens.shape[1]).index_add(0, post_of_token, tokens)
            tokens = tokens.index_copy(0, slots, sums / lengths[:, None])
        if self.cue_embedding:
            cues = self.cue_embedding(torch.cat([local.cues for local in batch]))
            tokens = tokens + cues.index_select(0, post_of_token)
        return tokens, slots

    def _thinned(self, tokens: Tensor) -> Tensor:
        """One dropout mask for a whole thread: drawing one for each token would cost more than the layers."""
        return tokens * self.dropout(torch.ones_like(tokens[0])) if self.training else tokens

    def attention_between_posts(self, local: LocalStates, asking: Sequence[int]) -> Tensor:
        """The veracity layer's attention, summed over each post's tokens: (heads, asking, all posts)."""
        tokens, slots = self.global_inputs(local)
        queries = tokens[slots[list(asking)]]
        if self.settings.cross_task:
            queries = self.stance_transformer(queries, tokens)
        weights = self.cross_task_transformer.weights(queries, tokens)
        by_post = weights.new_zeros(*weights.shape[:2], len(slots))
        return by_post.index_add(2, torch.repeat_interleave(local.lengths), weights)


class CoupledHierarchicalTransformer(GlobalLayers):
    def __init__(
        self, settings: ThreadSettings, progress: Progress = silent, encoder: Encoder | None = None
    ) -> None:
        encoder = encoder or Encoder(settings.encoder, settings.added_tokens, progress)
        super().__init__(settings, encoder.width)
        self.encoder = encoder

    def encode(self, thread: Thread) -> LocalStates:
        encode = partial(encode_subthreads, self.encoder, self.settings)
        return local_context_encoding(encode, self.settings, thread)
