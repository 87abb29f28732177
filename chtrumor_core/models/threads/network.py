"""The Coupled Hierarchical Transformer (section 3.3), and the paper's lesser models as settings of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import torch
from torch import Tensor, nn

from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.threads.cues import CUE_COUNT, MORE_CUE_COUNT
from chtrumor_core.models.threads.layers import PostLevelAttention, Sizes, StandardScores, TransformerLayer
from chtrumor_core.models.threads.local import LocalStates, encode_subthreads, local_context_encoding
from chtrumor_core.models.threads.resampling import TELLS
from chtrumor_core.models.threads.settings import ThreadSettings
from chtrumor_core.models.threads.vote import ReplyVote
from chtrumor_core.progress import Progress, silent
from chtrumor_core.records.posts import Stance, Thread, Veracity

# Where stances alone are pooled, these set how fast each part of the verdict's output learns.
# Saved models depend on them.
_STANCE_GAIN, _SOURCE_GAIN = 16.0, 0.5
_FIRST_PULL = 2.0  # the logit that a verdict gets, before training, when every post tells it


@dataclass(frozen=True, slots=True)
class ThreadOutput:
    """A part is empty where the model lacks its module."""

    stance_logits: Tensor  # (posts, 4), ordered as Stance
    veracity_logits: Tensor  # (3,), ordered as Veracity
    attention: Tensor  # (posts,)


class GlobalLayers(nn.Module):
    """Everything above the encoder. Threads of a batch lie end to end, so nothing is padded."""

    veracity_temperature: Tensor
    local_stance: Tensor  # (4, encoder width): the output with which the encoder was tuned

    def __init__(self, settings: ThreadSettings, encoder_width: int) -> None:
        super().__init__()
        self.settings = settings
        encoder_width += settings.other_languages.width if settings.other_languages else 0
        width = settings.width or encoder_width
        layer = partial(TransformerLayer, width, settings.heads, settings.dropout)
        self.narrow = nn.Linear(encoder_width, width) if settings.width else None
        cues = MORE_CUE_COUNT if settings.more_cues else CUE_COUNT
        self.cue_embedding = nn.Linear(cues, width, bias=False) if settings.cues else None
        if settings.tasks != "veracity":
            self.stance_transformer = layer()
            self.stance_output = nn.Linear(width, len(Stance))
        if settings.reads_context:  # the global stance layer starts as a correction of zero
            self.register_buffer("local_stance", torch.zeros(len(Stance), encoder_width))
            nn.init.zeros_(self.stance_output.weight)
            nn.init.zeros_(self.stance_output.bias)
        if settings.tasks != "stance":
            if settings.global_layers:
                self.cross_task_transformer = layer()
            summary = width + len(Stance) if settings.post_attention else 0
            if summary:
                self.post_level_attention = PostLevelAttention(summary)
            if settings.pooled == "stances":
                self.veracity_output = nn.Linear(encoder_width + len(Stance), len(Veracity))
                self.source_scores = StandardScores(encoder_width)
                self._start_by_following_replies()
            else:
                self.veracity_output = nn.Linear(width + summary, len(Veracity))
        self.reply_vote = ReplyVote(cues) if settings.reply_vote else None
        self.dropout = nn.Dropout(settings.dropout)
        self.register_buffer("veracity_temperature", torch.tensor(1.0))

    @torch.no_grad()
    def _start_by_following_replies(self) -> None:
        """Starts with even attention, a source that tells nothing, and each stance telling its verdict."""
        for weight in (self.post_level_attention.importance.weight, *self.veracity_output.parameters()):
            weight.zero_()
        for verdict, stance in TELLS.items():
            place = list(Veracity).index(verdict), list(Stance).index(stance) - len(Stance)
            self.veracity_output.weight[place] = _FIRST_PULL / _STANCE_GAIN

    def forward(self, local: LocalStates) -> ThreadOutput:
        return self.read_batch([local])[0]

    @torch.no_grad()
    def answer(self, local: LocalStates) -> ThreadOutput:
        """Reads a thread for a user. Each post gets a weight, even in a variant without post attention."""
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
            if settings.reads_context:
                stance_logits = stance_logits + self.local_stance_logits(*batch)
        if settings.tasks != "stance" and not stances_only:
            hybrid = posts
            if settings.global_layers:
                queries = stance_specific if settings.cross_task else posts
                hybrid = self.cross_task_transformer(queries, tokens, sizes)  # V: equations 6 to 8
            summary = torch.stack([thread[0] for thread in hybrid.split(counts)])  # equation 5
            if settings.post_attention:
                with_stances = torch.cat([hybrid, stance_logits.softmax(dim=1)], dim=1)
                pooled, attention = self.post_level_attention(with_stances, counts)  # U: equations 9 to 11
                if settings.pooled == "stances":  # they are then the only way from a reply to the verdict
                    sources = self.dropout(self.source_scores(list(map(self.source_slot, batch))))
                    summary = torch.cat([_SOURCE_GAIN * sources, _STANCE_GAIN * pooled[:, -len(Stance) :]], 1)
                else:
                    summary = self.dropout(torch.cat([summary, pooled], dim=1))  # equation 12
            else:
                summary = self.dropout(summary)
            veracity_logits = self.veracity_output(summary)
            if self.reply_vote:
                veracity_logits = veracity_logits + self.reply_vote([local.cues for local in batch])
            veracity_logits = veracity_logits / self.veracity_temperature
        return list(map(ThreadOutput, stance_logits.split(counts), veracity_logits, attention))

    def global_inputs(self, *batch: LocalStates) -> tuple[Tensor, Tensor]:
        """h, (tokens, width), and the row of each post's [CLS] in it, (posts,)."""
        lengths = torch.cat([local.lengths for local in batch])
        if self.narrow:  # thinning the weight's columns equals thinning the states, and costs less
            weight, bias = self.narrow.weight, self.narrow.bias
            threads = [_projected(local.tokens.float(), self._thinned(weight)) + bias for local in batch]
        else:
            threads = [self._thinned(local.tokens.float()) for local in batch]
        tokens, slots = torch.cat(threads), lengths.cumsum(dim=0) - lengths
        if self.settings.post_slot != "cls":
            tokens = tokens.index_copy(0, slots, self._posts(tokens, lengths))
        if self.cue_embedding:
            cues = self.cue_embedding(torch.cat([local.cues for local in batch]))
            tokens = tokens + cues.repeat_interleave(lengths, dim=0)
        return tokens, slots

    def local_stance_logits(self, *batch: LocalStates) -> Tensor:
        """(posts, 4): what the encoder makes of each post, before the thread is seen as a whole."""
        by_token = torch.cat([_projected(local.tokens.float(), self.local_stance) for local in batch])
        return self._posts(by_token, torch.cat([local.lengths for local in batch]))

    def source_slot(self, local: LocalStates) -> Tensor:
        """The source as the encoder gave it, before it met any reply."""
        return self._posts(local.tokens[: local.lengths[0]].float(), local.lengths[:1])[0]

    def _posts(self, tokens: Tensor, lengths: Tensor) -> Tensor:
        """The row that stands for each post, where that is not its [CLS] alone."""
        sums = tokens.new_zeros(len(lengths), tokens.shape[1])
        means = sums.index_add(0, torch.repeat_interleave(lengths), tokens) / lengths[:, None]
        return (
            means if self.settings.post_slot == "mean" else (means + tokens[lengths.cumsum(0) - lengths]) / 2
        )

    def _thinned(self, rows: Tensor) -> Tensor:
        """One dropout mask for a whole thread: drawing one for each token would cost more than the layers."""
        return rows * self.dropout(torch.ones_like(rows[0])) if self.training else rows

    def attention_between_posts(self, local: LocalStates, asking: Sequence[int]) -> Tensor:
        """The veracity layer's attention, summed over each post's tokens: (heads, asking, all posts)."""
        tokens, slots = self.global_inputs(local)
        queries = tokens[slots[list(asking)]]
        if self.settings.cross_task:
            queries = self.stance_transformer(queries, tokens)
        weights = self.cross_task_transformer.weights(queries, tokens)
        by_post = weights.new_zeros(*weights.shape[:2], len(slots))
        return by_post.index_add(2, torch.repeat_interleave(local.lengths), weights)


def _projected(tokens: Tensor, weight: Tensor) -> Tensor:
    """A thread that is all in English lacks the second encoder's dimensions."""
    return nn.functional.linear(tokens, weight[:, : tokens.shape[1]])


class CoupledHierarchicalTransformer(GlobalLayers):
    """With its encoder, for training both at once as the paper does."""

    def __init__(self, settings: ThreadSettings, progress: Progress = silent) -> None:
        encoder = Encoder(settings.encoder, settings.added_tokens, progress)
        super().__init__(settings, encoder.width)
        self.encoder = encoder

    def encode(self, thread: Thread) -> LocalStates:
        encode = partial(encode_subthreads, self.encoder, self.settings)
        return local_context_encoding(encode, self.settings, thread)
