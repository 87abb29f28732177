"""Encoder token states -> parallel convolutions -> max over real tokens -> sigmoid (section 4.2)."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from chtrumor_core.models.encoders.substitutes import make_encoder
from chtrumor_core.models.ranker.settings import RankerSettings
from chtrumor_core.models.text.ngrams import BUCKETS
from chtrumor_core.progress import Progress, silent

Stretch = tuple[int, int, int]  # a text's place in its batch, and the start and end of some of its tokens


class NGramFeatures(nn.Module):
    def __init__(self, width: int, windows: Sequence[int], filters: int) -> None:
        super().__init__()
        self.windows = tuple(windows)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, filters, window) for window in windows)

    def forward(self, states: Sequence[Tensor], stretches: Sequence[Stretch] = ()) -> Tensor:
        """`states`: (tokens, width) for each text. Returns (stretches, windows x filters).

        By default each whole text is one stretch.
        """
        padded = pad_sequence(list(states), batch_first=True).transpose(1, 2)  # (texts, width, tokens)
        padded = nn.functional.pad(padded, (0, max(self.windows) - 1))
        wanted = stretches or [(place, 0, len(text)) for place, text in enumerate(states)]
        texts, starts, ends = torch.tensor(wanted, device=padded.device).T
        features = []
        for window, convolution in zip(self.windows, self.convolutions, strict=True):
            activations = convolution(padded).relu()[texts]  # (stretches, filters, starts)
            # Windows that reach into padding are left out, or a score would depend on its batch.
            # A text shorter than the window keeps its first, filled up with zeros.
            places = torch.arange(activations.shape[2], device=padded.device)
            outside = (places < starts[:, None]) | (places > torch.maximum(ends - window, starts)[:, None])
            features.append(activations.masked_fill(outside[:, None], 0).amax(dim=2))
        return torch.cat(features, dim=1)


class RankerNetwork(nn.Module):
    """The ranker in PyTorch, for training. `head.py` scores with its saved weights."""

    calibration: Tensor
    idf: Tensor
    ngrams: Tensor

    def __init__(self, settings: RankerSettings, progress: Progress = silent) -> None:
        super().__init__()
        self.settings = settings
        self.encoder = make_encoder(settings.encoder, settings.preprocessing.added_tokens, progress)
        self.features = NGramFeatures(self.encoder.width, settings.windows, settings.filters)
        self.dropout = nn.Dropout(settings.dropout)
        self.output = nn.Linear(len(settings.windows) * settings.filters, settings.columns)
        self.register_buffer("calibration", torch.tensor([1.0, 0.0]))  # slope and intercept
        if settings.ngram_vote:
            self.register_buffer("idf", torch.zeros(BUCKETS))
            self.register_buffer("ngrams", torch.zeros(BUCKETS, settings.columns))

    def token_ids(self, texts: Sequence[str]) -> list[list[int]]:
        prepared = [self.settings.preprocessing.apply(text) for text in texts]
        return self.encoder.token_ids(prepared, self.settings.max_tokens)

    def forward(self, states: Sequence[Tensor], stretches: Sequence[Stretch] = ()) -> Tensor:
        """`states`: the encoder's, (tokens, width) for each text. Returns logits, less the n-grams' part."""
        return self.output(self.dropout(self.features([text.float() for text in states], stretches)))
