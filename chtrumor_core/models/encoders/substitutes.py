"""The ranker paper's models 4 and 7, which have no transformer. They borrow an encoder's vocabulary."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

from chtrumor_core.models.encoders.encoder import Encoder
from chtrumor_core.models.encoders.settings import EncoderSettings
from chtrumor_core.progress import Progress, silent

_WIDTH = 128


class _Substitute(Encoder):
    def unfreeze(self) -> None:
        """Only the substitute's own weights are trained."""


class TrainedEmbeddings(_Substitute):
    """Word-piece embeddings learned from the training posts alone."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.width = _WIDTH
        self.own = nn.Embedding(len(self.tokenizer), _WIDTH)
        nn.init.normal_(self.own.weight, std=0.05)

    def forward(
        self, sequences: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] | None = None
    ) -> list[Tensor]:
        ids = torch.tensor([token for row in sequences for token in row], device=self.transformer.device)
        return list(self.own(ids).split([len(row) for row in sequences]))


class Recurrent(_Substitute):
    """A bidirectional LSTM over the encoder's frozen word embeddings, in place of the archived ELMo."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.own = nn.LSTM(self.width, _WIDTH // 2, bidirectional=True)
        self.width = _WIDTH

    def forward(
        self, sequences: Sequence[Sequence[int]], segments: Sequence[Sequence[int]] | None = None
    ) -> list[Tensor]:
        embed = self.transformer.get_input_embeddings()
        words = [embed(torch.tensor(row, device=self.transformer.device)) for row in sequences]
        words = [nn.functional.layer_norm(row, row.shape[1:]) for row in words]
        return unpack_sequence(self.own(pack_sequence(words, enforce_sorted=False))[0])


def make_encoder(
    settings: EncoderSettings,
    added_tokens: Sequence[str],
    progress: Progress = silent,
    revision: str | None = None,
) -> Encoder:
    kind = {None: Encoder, "trained embeddings": TrainedEmbeddings, "lstm": Recurrent}[settings.substitute]
    return kind(settings, added_tokens, progress, revision)
